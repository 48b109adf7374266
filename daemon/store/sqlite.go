package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

var sqliteDialect = dialect{goose: goose.DialectSQLite3, key: "BLOB", bytes: "BLOB", orNothing: "ON CONFLICT DO NOTHING", remedy: sqliteRemedy}

type sqliteStore struct {
	*database
	sole
}

func (s *sqliteStore) Close() error { return errors.Join(s.db.Close(), s.sole.Close()) }

func openMemory(ctx context.Context, o Options) (Store, error) {
	return connectSQLite(o, "SQLite in memory", ":memory:", func(s *sqliteStore) error { return s.migrate(ctx) })
}

func openSQLite(ctx context.Context, o Options, path string) (Store, error) {
	return connectSQLite(o, path, (&url.URL{Scheme: "file", OmitHost: true, Path: filepath.Clean(path)}).String(), func(s *sqliteStore) error {
		file, err := createPrivate(path)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, maxMigration)
		defer cancel()
		migrating := flock.New(file + ".lock")
		if _, err := migrating.TryLockContext(ctx, lockPoll); err != nil {
			return err
		}
		defer migrating.Close() //nolint:errcheck // nothing was written to it
		if err := s.migrate(ctx); err != nil {
			return err
		}
		// This writes to the file, so it waits until the format is known to be ours.
		if _, err := s.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
			return err
		}
		s.sole, err = holdAlone(file+"."+s.workspace+".lock", o.Workspace)
		return err
	})
}

func connectSQLite(o Options, name, source string, prepare func(*sqliteStore) error) (Store, error) {
	// With WAL, NORMAL loses nothing when the daemon is killed, and spares a disk flush for each event.
	db, err := sql.Open("sqlite", source+"?_pragma=busy_timeout(10000)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(1)&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // SQLite has one writer, and a database in memory has one connection
	workspace := digest(o.Workspace)
	s := &sqliteStore{database: &database{dialect: sqliteDialect, db: db, name: name, workspace: workspace, checkout: workspace, patience: o.patience}}
	s.project = func() string { return workspace }
	if err := prepare(s); err != nil {
		return nil, errors.Join(explain(name, err, sqliteRemedy), s.Close())
	}
	return s, nil
}

// createPrivate makes a file if there is none, since SQLite would let everyone read it. It returns the real path.
func createPrivate(path string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func sqliteRemedy(err error) string {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff { // the rest is detail
		case codes.SQLITE_FULL, codes.SQLITE_IOERR:
			return makeRoom
		case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
			return "the file is damaged, so restore it, or move it away to start a new store"
		case codes.SQLITE_BUSY:
			return "close the program that has it locked, then try again"
		}
	}
	return diskRemedy(err)
}
