package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
)

// A dialect is all that differs between the SQL databases.
type dialect struct {
	goose      goose.Dialect
	key, bytes string // the types that migrations call $KEY and $BYTES
	numbered   bool   // placeholders are $1, $2 and so on
	orNothing  string // ends an INSERT that does nothing if the key is taken; $COLUMN is any column
	forUpdate  string // ends a SELECT whose rows the transaction will change
	remedy     func(error) string
}

func (d dialect) unlessTaken(column string) string {
	return strings.ReplaceAll(d.orNothing, "$COLUMN", column)
}

// A database is the part of a store that SQLite, PostgreSQL and MySQL have in common.
type database struct {
	dialect
	db        *sql.DB
	name      string        // for errors, so without a password
	workspace string        // a digest
	checkout  string        // a digest
	project   func() string // a digest
	patience  time.Duration
	format    int64 // the number of the last migration

	prepare func(context.Context) error // if set, it comes before each call
}

// A session runs the statements of one call. After the first failure they do nothing.
type session struct {
	ctx context.Context
	on  interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	}
	numbered bool
	heard    func() // puts the deadline off
	err      error
}

// call runs work on the tables.
func (d *database) call(ctx context.Context, work func(*session)) error {
	if d.prepare != nil {
		if err := d.prepare(ctx); err != nil {
			return err
		}
	}
	return d.converse(ctx, work)
}

// converse runs work, and gives up when the database has been silent for too long.
func (d *database) converse(ctx context.Context, work func(*session)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(d.patience, func() { cancel(fmt.Errorf("no answer in %s", d.patience)) })
	defer deadline.Stop()
	s := &session{ctx: ctx, on: d.db, numbered: d.numbered, heard: func() { deadline.Reset(d.patience) }}
	if work(s); s.err != nil && ctx.Err() != nil {
		s.err = context.Cause(ctx)
	}
	return explain(d.name, s.err, d.remedy)
}

// transact is call for work that writes, all or none.
func (d *database) transact(ctx context.Context, work func(*session)) error {
	return d.call(ctx, func(s *session) {
		// At MySQL's default level, gap locks would let unrelated conversations deadlock.
		tx, err := d.db.BeginTx(s.ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
		if s.fail(err); err != nil {
			return
		}
		defer tx.Rollback() //nolint:errcheck // does nothing after a commit
		s.on = tx
		// A newer daemon may have migrated the database since this one opened it.
		var stored int64
		if s.each([]any{&stored}, func() {}, `SELECT MAX(version_id) FROM `+versionTable); stored > d.format {
			s.fail(tooNew(stored, d.format))
		}
		if work(s); s.err == nil {
			s.fail(tx.Commit())
		}
	})
}

func (s *session) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// exec reports whether the statement changed a row.
func (s *session) exec(statement string, arguments ...any) bool {
	if s.err != nil {
		return false
	}
	result, err := s.on.ExecContext(s.ctx, s.spell(statement), binary(arguments)...)
	if s.fail(err); err != nil {
		return false
	}
	s.heard()
	changed, err := result.RowsAffected()
	s.fail(err)
	return changed > 0
}

// each scans every row of a query into columns, and calls visit after each.
func (s *session) each(columns []any, visit func(), query string, arguments ...any) {
	if s.err != nil {
		return
	}
	rows, err := s.on.QueryContext(s.ctx, s.spell(query), binary(arguments)...)
	if s.fail(err); err != nil {
		return
	}
	defer rows.Close() //nolint:errcheck // rows.Err has it
	for s.err == nil && rows.Next() {
		s.heard()
		if s.fail(rows.Scan(columns...)); s.err == nil {
			visit()
		}
	}
	s.fail(rows.Err())
}

func (s *session) spell(statement string) string {
	for n := 1; s.numbered && strings.Contains(statement, "?"); n++ {
		statement = strings.Replace(statement, "?", fmt.Sprint("$", n), 1)
	}
	return statement
}

// binary turns strings into bytes, as the columns are.
func binary(arguments []any) []any {
	return mapped(arguments, func(argument any) any {
		if text, ok := argument.(string); ok {
			return []byte(text)
		}
		return argument
	})
}

func (s *session) encode(value any) []byte {
	encoded, err := json.Marshal(value)
	s.fail(err)
	return encoded
}

// A decoded is a column of JSON.
type decoded[T any] struct{ value T }

// Scan implements sql.Scanner.
func (d *decoded[T]) Scan(column any) error {
	raw, _ := column.([]byte)
	*d = decoded[T]{}
	if err := json.Unmarshal(raw, &d.value); err != nil {
		return verdict{errors.New("a row is damaged (" + err.Error() + "); restore the store from a backup")}
	}
	return nil
}

// column returns the values of a query for one column of JSON.
func column[T any](s *session, query string, arguments ...any) (values []T) {
	var row decoded[T]
	s.each([]any{&row}, func() { values = append(values, row.value) }, query, arguments...)
	return values
}

// list is column as a call of its own.
func list[T any](ctx context.Context, d *database, query string, arguments ...any) (values []T, err error) {
	err = d.call(ctx, func(s *session) { values = column[T](s, query, arguments...) })
	return values, err
}
