package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"jarvis/agent"
)

// A server is a database that daemons share.
type server struct {
	*database
	tryLock, unlock string // of the session's lock that a digest names; tryLock selects whether it was free

	life   context.Context // of the claims
	cancel context.CancelFunc
	claims sync.WaitGroup

	migrating sync.Mutex
	migrated  bool
}

// lease is how long a server keeps a silent connection, and so the claims and transactions of a machine that has vanished.
func (o Options) lease() time.Duration { return 3 * o.patience }

func (s *server) open(ctx context.Context, o Options) (Store, error) {
	s.life, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
	s.db.SetConnMaxIdleTime(o.patience) // within the lease
	id, err := checkoutID(o.DataDir)
	if err != nil {
		return nil, errors.Join(explain(o.DataDir, err, diskRemedy), s.Close())
	}
	s.workspace, s.patience = digest(o.Workspace), o.patience
	s.checkout, s.project = digest(s.workspace+id), o.project(ctx)
	s.prepare = s.migrateOnce
	probe, cancel := context.WithTimeout(ctx, firstAnswer)
	defer cancel()
	if err := s.db.PingContext(probe); err != nil && s.remedy(err) == checkServer {
		return s, nil // the index needs no store, and each call tries again
	}
	if err := s.migrateOnce(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// firstAnswer is how long a daemon's start waits for a silent server.
const firstAnswer = 2 * time.Second

func (s *server) migrateOnce(ctx context.Context) error {
	s.migrating.Lock()
	defer s.migrating.Unlock()
	if s.migrated {
		return nil
	}
	err := s.migrateAlone(ctx)
	s.migrated = err == nil
	return err
}

func (s *server) migrateAlone(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, maxMigration)
	defer cancel()
	for {
		release, err := s.hold(ctx, digest(versionTable))
		if err == nil {
			defer release()
			return explain(s.name, s.migrate(ctx), s.remedy)
		}
		if !errors.Is(err, agent.ErrClaimed) {
			return err
		}
		select {
		case <-time.After(lockPoll):
		case <-ctx.Done():
			return fmt.Errorf("%s: another daemon is upgrading it; try again when that is done", s.name)
		}
	}
}

func (s *server) Shared() bool { return true }

func (s *server) Close() error {
	s.cancel()
	s.claims.Wait()
	return s.db.Close()
}

// checkoutID returns what tells this checkout from the others, which may have the same path on other machines.
func checkoutID(dataDir string) (string, error) {
	file := filepath.Join(dataDir, "checkout")
	id, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		id = []byte(rand.Text() + "\n")
		if err = os.MkdirAll(dataDir, 0o700); err == nil {
			err = renameio.WriteFile(file, id, 0o600)
		}
	}
	return strings.TrimSpace(string(id)), err
}

// errAddress quotes nothing, since any part of a malformed address may be the password.
var errAddress = errors.New("its address is malformed; set " + setting + " to SCHEME://USER:PASSWORD@HOST:PORT/DATABASE?OPTIONS, and percent-encode any of @ / ? # % in the parts")

// parseServer reads an address, and returns a name for it that errors may show.
func parseServer(address string) (_ *url.URL, name string, _ error) {
	u, err := url.Parse(address)
	// A later @ means that part of the password was taken for the host or the database.
	if err != nil || strings.Contains(u.EscapedPath()+u.RawQuery, "@") || strings.Contains(address, "#") {
		return nil, "", errAddress
	}
	return u, u.Scheme + "://" + u.Host + u.Path, nil
}

const (
	checkServer   = "check that the database server is running and can be reached, then try again"
	checkAccount  = "check the user, password and database in " + setting + ", and that the user may create and write tables there"
	readServerLog = "try again, and read the database server's log if it happens again"
)
