// Package store keeps conversations, pending drafts and the history of landings in SQLite.
//
// Each event is one transaction, together with all that it changes.
// The schema moves only forward, through the numbered files in migrations.
package store

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/event"
)

//go:embed migrations
var migrations embed.FS

// A Store implements agent.Store for one workspace. Several may share a database.
type Store struct {
	db        *sql.DB
	workspace string
}

// Open opens sqlite://PATH or sqlite::memory:, and brings its schema up to date.
// A relative path starts at the workspace.
func Open(ctx context.Context, address, workspace string) (*Store, error) {
	source, err := dataSource(address, workspace)
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // SQLite has one writer, and a database in memory has one connection
	if err := migrate(ctx, db); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the store %s: %w", address, err), db.Close())
	}
	return &Store{db, workspace}, nil
}

func dataSource(address, workspace string) (string, error) {
	// With WAL, NORMAL loses nothing when the daemon is killed, and spares a disk flush for each event.
	const options = "?_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(1)&_txlock=immediate"
	if address == "sqlite::memory:" {
		return ":memory:" + options, nil
	}
	path, ok := strings.CutPrefix(address, "sqlite://")
	if !ok || path == "" {
		return "", errors.New("the store's address is not one that Jarvis knows; set JARVIS_DB_URL or [persistence].url to sqlite::memory: or sqlite://PATH")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(workspace, path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", fmt.Errorf("cannot make the store's folder: %w; check XDG_DATA_HOME and JARVIS_DB_URL", err)
	}
	return (&url.URL{Scheme: "file", Path: path}).String() + options, nil
}

func migrate(ctx context.Context, db *sql.DB) error {
	steps, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	migrator, err := goose.NewProvider(goose.DialectSQLite3, db, steps)
	if err != nil {
		return err
	}
	stored, known, err := migrator.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("%w; if the file is damaged, move it away to start a new store", err)
	}
	if stored > known {
		return fmt.Errorf("a newer Jarvis wrote it (format %d; this one knows %d); upgrade Jarvis", stored, known)
	}
	_, err = migrator.Up(ctx)
	return err
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Append implements agent.Store.
func (s *Store) Append(ctx context.Context, r agent.Record, u agent.Update) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after a commit
	// After the first failure, these do nothing.
	exec := func(statement string, arguments ...any) {
		if err == nil {
			_, err = tx.ExecContext(ctx, statement, arguments...)
		}
	}
	encode := func(value any) string {
		encoded, failure := json.Marshal(value)
		err = errors.Join(err, failure)
		return string(encoded)
	}

	exec(`INSERT INTO conversations (id, workspace, title, origin_path, origin_line, prompted, drafted, branch, checks) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET origin_path = excluded.origin_path, origin_line = excluded.origin_line,
			prompted = excluded.prompted, drafted = excluded.drafted, branch = excluded.branch, checks = excluded.checks`,
		r.ID, s.workspace, r.Title, r.Origin.Path, r.Origin.Line, nanoseconds(r.Prompted), nanoseconds(r.Drafted), r.Branch, encode(r.Checks))
	exec(`INSERT INTO events (conversation, seq, event) VALUES (?, ?, ?)`, r.ID, u.Event.Seq, encode(u.Event))
	for _, f := range u.Files {
		exec(`DELETE FROM draft_files WHERE conversation = ? AND path = ?`, r.ID, f.Path)
		if len(f.Hunks) > 0 {
			exec(`INSERT INTO draft_files (conversation, path, file) VALUES (?, ?, ?)`, r.ID, f.Path, encode(f))
		}
	}
	if u.Step != nil {
		exec(`INSERT INTO steps (workspace, number, conversation, step, files) VALUES (?, ?, ?, ?, ?)`, s.workspace, u.Step.Number, r.ID, encode(u.Step), encode(u.StepFiles))
	}
	for _, grant := range u.Grants {
		exec(`INSERT INTO grants (workspace, covers) VALUES (?, ?) ON CONFLICT DO NOTHING`, s.workspace, grant)
	}
	for _, number := range u.Forget {
		exec(`DELETE FROM steps WHERE workspace = ? AND number = ?`, s.workspace, number)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

// Events implements agent.Store.
func (s *Store) Events(ctx context.Context, conversation string) ([]event.Event, error) {
	var events []event.Event
	var raw []byte
	err := s.each(ctx, `SELECT event FROM events WHERE conversation = ? ORDER BY seq`, conversation, []any{&raw}, func() error {
		events = append(events, event.Event{})
		return json.Unmarshal(raw, &events[len(events)-1])
	})
	return events, err
}

// Records implements agent.Store.
func (s *Store) Records(ctx context.Context) ([]agent.Record, error) {
	var records []agent.Record
	var r agent.Record
	var prompted, drafted int64
	var checks []byte
	err := s.each(ctx, `SELECT id, title, origin_path, origin_line, prompted, drafted, branch, checks FROM conversations WHERE workspace = ?`, s.workspace,
		[]any{&r.ID, &r.Title, &r.Origin.Path, &r.Origin.Line, &prompted, &drafted, &r.Branch, &checks}, func() error {
			r.Prompted, r.Drafted = moment(prompted), moment(drafted)
			records = append(records, r)
			return json.Unmarshal(checks, &records[len(records)-1].Checks)
		})
	return records, err
}

// Drafts implements agent.Store.
func (s *Store) Drafts(ctx context.Context) (map[string]draft.Draft, error) {
	drafts := map[string]draft.Draft{}
	var id string
	var raw []byte
	err := s.each(ctx, `SELECT conversation, file FROM draft_files JOIN conversations ON id = conversation WHERE workspace = ?`, s.workspace,
		[]any{&id, &raw}, func() error {
			var f draft.File
			err := json.Unmarshal(raw, &f)
			drafts[id] = append(drafts[id], f)
			return err
		})
	for id, files := range drafts {
		drafts[id] = draft.Draft{}.With(files...)
	}
	return drafts, err
}

// Steps implements agent.Store.
func (s *Store) Steps(ctx context.Context) ([]agent.Step, error) {
	var steps []agent.Step
	var raw []byte
	err := s.each(ctx, `SELECT step FROM steps WHERE workspace = ? ORDER BY number`, s.workspace, []any{&raw}, func() error {
		steps = append(steps, agent.Step{})
		return json.Unmarshal(raw, &steps[len(steps)-1])
	})
	return steps, err
}

// StepFiles implements agent.Store.
func (s *Store) StepFiles(ctx context.Context, number int64) (files draft.Draft, err error) {
	var raw []byte
	if err := s.db.QueryRowContext(ctx, `SELECT files FROM steps WHERE workspace = ? AND number = ?`, s.workspace, number).Scan(&raw); err != nil {
		return nil, fmt.Errorf("cannot read step %d of the history: %w", number, err)
	}
	err = json.Unmarshal(raw, &files)
	return files, err
}

// Grants implements agent.Store.
func (s *Store) Grants(ctx context.Context) (grants []string, err error) {
	var grant string
	err = s.each(ctx, `SELECT covers FROM grants WHERE workspace = ? ORDER BY covers`, s.workspace, []any{&grant}, func() error {
		grants = append(grants, grant)
		return nil
	})
	return grants, err
}

// ForgetGrants implements agent.Store.
func (s *Store) ForgetGrants(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM grants WHERE workspace = ?`, s.workspace)
	return err
}

// each scans every row of a query into columns, and calls visit after each.
func (s *Store) each(ctx context.Context, query string, argument any, columns []any, visit func() error) error {
	rows, err := s.db.QueryContext(ctx, query, argument)
	if err != nil {
		return err
	}
	defer rows.Close() //nolint:errcheck // rows.Err has it
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

func nanoseconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixNano()
}

func moment(nanoseconds int64) time.Time {
	if nanoseconds == 0 {
		return time.Time{}
	}
	return time.Unix(0, nanoseconds).UTC()
}
