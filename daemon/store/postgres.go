package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

var postgresDialect = dialect{
	goose: goose.DialectPostgres, key: "BYTEA", bytes: "BYTEA", numbered: true,
	orNothing: "ON CONFLICT DO NOTHING", forUpdate: "FOR UPDATE", remedy: postgresRemedy,
}

func openPostgres(ctx context.Context, o Options) (Store, error) {
	_, name, err := parseServer(o.URL)
	if err != nil {
		return nil, err
	}
	config, err := parseWithoutEnvironment(o.URL)
	if failure, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		failure.ConnString = name // pgx does not promise to hide the password
	}
	if err != nil {
		return nil, fmt.Errorf("%w; correct %s", err, setting)
	}
	setLease := func(ctx context.Context, conn *pgx.Conn) error {
		// Through pg_settings, since servers before 14 lack the first.
		_, err := conn.Exec(ctx, `SELECT set_config(name, $1, false) FROM pg_settings WHERE name IN ('idle_session_timeout', 'idle_in_transaction_session_timeout')`,
			fmt.Sprint(o.lease().Milliseconds()))
		return err
	}
	// Otherwise a connection that a restart has just broken would fail a call.
	always := func(context.Context, stdlib.ShouldPingParams) bool { return true }
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(setLease), stdlib.OptionShouldPing(always))
	const number = `('x' || encode(?, 'escape'))::bit(64)::bigint` // the first half of a digest
	s := &server{
		database: &database{dialect: postgresDialect, db: db, name: name},
		tryLock:  `SELECT pg_try_advisory_lock(` + number + `)`, unlock: `SELECT pg_advisory_unlock(` + number + `)`,
	}
	return s.open(ctx, o)
}

var environment sync.Mutex

// parseWithoutEnvironment hides the PG* variables, which pgx cannot be told to ignore.
// They come from whichever client started the daemon, and are likely meant for the project's own database.
func parseWithoutEnvironment(address string) (*pgx.ConnConfig, error) {
	environment.Lock()
	defer environment.Unlock()
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") {
			_ = os.Unsetenv(name)
			defer os.Setenv(name, value) //nolint:errcheck // it was set before
		}
	}
	return pgx.ParseConfig(address)
}

func postgresRemedy(err error) string {
	failure, answered := errors.AsType[*pgconn.PgError](err)
	switch {
	case !answered, strings.HasPrefix(failure.Code, "57"): // the server is starting or stopping
		return checkServer
	case failure.Code == "53100": // disk_full
		return makeRoom
	case strings.HasPrefix(failure.Code, "28"), failure.Code == "3D000", failure.Code == "42501": // the login, the database, a privilege
		return checkAccount
	}
	return readServerLog
}
