package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/pressly/goose/v3"
)

var mysqlDialect = dialect{
	goose: goose.DialectMySQL, key: "VARBINARY(255)", bytes: "LONGBLOB",
	orNothing: "ON DUPLICATE KEY UPDATE $COLUMN = $COLUMN", forUpdate: "FOR UPDATE", remedy: mysqlRemedy,
}

func openMySQL(ctx context.Context, o Options) (Store, error) {
	u, name, err := parseServer(o.URL)
	if err != nil {
		return nil, err
	}
	if len(u.Path) < 2 {
		return nil, errAddress
	}
	options := u.Query()
	options.Set("wait_timeout", fmt.Sprint(math.Ceil(o.lease().Seconds())))
	options.Set("default_storage_engine", "InnoDB")
	options.Set("autocommit", "1")
	config, err := mysql.ParseDSN("tcp(" + u.Host + ")/?" + options.Encode())
	if err != nil {
		return nil, fmt.Errorf("%s: %w; correct %s", name, err, setting)
	}
	config.User, config.DBName = u.User.Username(), strings.TrimPrefix(u.Path, "/")
	config.Passwd, _ = u.User.Password()
	config.ReadTimeout, config.WriteTimeout = o.lease(), o.lease() // a commit heeds no context
	config.MaxAllowedPacket = 0                                    // ask the server
	config.ClientFoundRows = false                                 // an insert that does nothing must count no row
	config.Logger = &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	const lock = `SHA2(CONCAT(DATABASE(), ?), 256)` // all of a server's databases have one set of locks
	s := &server{
		database: &database{dialect: mysqlDialect, db: sql.OpenDB(connector), name: name},
		tryLock:  `SELECT GET_LOCK(` + lock + `, 0)`, unlock: `SELECT RELEASE_LOCK(` + lock + `)`,
	}
	return s.open(ctx, o)
}

func mysqlRemedy(err error) string {
	failure, answered := errors.AsType[*mysql.MySQLError](err)
	switch {
	case errors.Is(err, mysql.ErrPktTooLarge), strings.Contains(err.Error(), "max_allowed_packet"):
		return "raise the server's max_allowed_packet, then try again"
	case !answered:
		return checkServer
	}
	switch failure.Number {
	case 1021, 1114: // the disk or a table is full
		return makeRoom
	case 1044, 1045, 1046, 1049, 1142: // the login, the database, a privilege
		return checkAccount
	}
	return readServerLog
}
