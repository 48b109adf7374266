// Package store implements agent.Store on SQLite, PostgreSQL, MySQL and a folder of JSON.
//
// An event is stored with all that it changes, or not at all. Formats move only
// forward, and a store that a newer Jarvis wrote is refused. docs/stores.md is the manual.
package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"jarvis/agent"
)

// A Store is an agent.Store that its opener must close.
type Store interface {
	agent.Store
	io.Closer
}

// Options say which store to open, and for whom.
type Options struct {
	URL       string // "" is SQLite in DataDir
	Root      string // where a relative path starts
	Workspace string // the name that conversations and todos are kept under; "" is Root
	DataDir   string // this checkout's own

	patience time.Duration // how long a database may be silent
}

// Open opens a store, making it or bringing its format up to date if need be.
// Of a server that cannot be reached, that waits for the first call that finds it back.
func Open(ctx context.Context, o Options) (Store, error) {
	o.Workspace, o.patience = cmp.Or(o.Workspace, o.Root), cmp.Or(o.patience, 20*time.Second)
	s, err := o.open(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot open the store: %w", err)
	}
	return canonical{s}, nil
}

func (o Options) open(ctx context.Context) (Store, error) {
	scheme, path, _ := strings.Cut(o.URL, "://")
	isLocal := scheme == "sqlite" || scheme == "json"
	switch {
	case o.URL == "":
		return openSQLite(ctx, o, o.Path())
	case o.URL == "sqlite::memory:":
		return openMemory(ctx, o)
	case isLocal && strings.HasPrefix(path, "~"):
		return nil, errors.New("a ~ in its address is not expanded; give the whole path in " + setting + ", as in " + scheme + ":///home/NAME/PATH")
	case isLocal && regexp.MustCompile(`\?\w`).MatchString(path):
		return nil, errors.New("a " + scheme + " address takes no options; remove the ? and what follows from " + setting)
	case scheme == "sqlite" && path != "":
		return openSQLite(ctx, o, o.Path())
	case scheme == "json" && path != "":
		return openFolder(o, o.Path())
	case scheme == "postgres", scheme == "postgresql":
		return openPostgres(ctx, o)
	case scheme == "mysql":
		return openMySQL(ctx, o)
	}
	return nil, errors.New("its address is not one that Jarvis knows; set " + setting + " to sqlite://PATH, sqlite::memory:, json://PATH, postgres://… or mysql://…")
}

const setting = "JARVIS_DB_URL or [persistence].url"

// Path returns the file or folder of a store on this machine's disk, or "".
func (o Options) Path() string {
	switch scheme, path, _ := strings.Cut(o.URL, "://"); {
	case o.URL == "":
		return filepath.Join(o.DataDir, "store.db")
	case scheme != "sqlite" && scheme != "json":
		return ""
	case filepath.IsAbs(path):
		return path
	default:
		return filepath.Join(o.Root, path)
	}
}

// digest stands for a text of any length and content in a key or a file's name.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:16])
}
