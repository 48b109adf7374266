package store

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"
	"time"

	"github.com/pressly/goose/v3"
	versions "github.com/pressly/goose/v3/database"
)

//go:embed migrations
var migrations embed.FS

const versionTable = "jarvis_migrations"

// maxMigration bounds a migration, together with the wait for another daemon's.
const maxMigration = 2 * time.Minute

// lockPoll is how often a daemon that waits to migrate tries the lock.
const lockPoll = 50 * time.Millisecond

// migrate brings the schema up to date. The caller keeps other daemons from doing so at the same time.
func (d *database) migrate(ctx context.Context) error {
	files, err := d.migrations()
	if err != nil {
		return err
	}
	applied, err := versions.NewStore(d.goose, versionTable)
	if err != nil {
		return err
	}
	migrator, err := goose.NewProvider(goose.DialectCustom, d.db, files, goose.WithStore(applied))
	if err != nil {
		return err
	}
	// On MySQL a kill can fall between the making of goose's table and its first row, and goose refuses an empty one.
	if _, err := applied.GetLatestVersion(ctx, d.db); errors.Is(err, versions.ErrVersionNotFound) {
		if err := applied.Insert(ctx, d.db, versions.InsertRequest{Version: 0}); err != nil {
			return err
		}
	}
	stored, known, err := migrator.GetVersions(ctx)
	if err != nil {
		return err
	}
	if d.format = known; stored > known {
		return tooNew(stored, known)
	}
	_, err = migrator.Up(ctx)
	return err
}

// migrations returns the numbered files with the dialect's types filled in.
func (d dialect) migrations() (fs.FS, error) {
	types, files := strings.NewReplacer("$KEY", d.key, "$BYTES", d.bytes), fstest.MapFS{}
	return files, fs.WalkDir(migrations, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := migrations.ReadFile(name)
		files[path.Base(name)] = &fstest.MapFile{Data: []byte(types.Replace(string(text)))}
		return err
	})
}
