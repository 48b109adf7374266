// Package storetest runs real database servers for tests, on loopback and in scratch folders.
// A server ends with its test.
package storetest

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql" // the driver
	_ "github.com/jackc/pgx/v5/stdlib" // the driver

	"jarvis/index/testkit"
)

// Password is that of every server's user. An address must encode most of it.
const Password = "hunter2@/:?#%"

// A Server is a running PostgreSQL or MySQL.
type Server struct {
	URL string // of an empty database

	t         testing.TB
	dir, port string
	scheme    string
	connect   func(database string) (*sql.DB, error) // "" is the one that is always there
	arguments []string
	crash     syscall.Signal
	process   *os.Process
	exited    chan struct{}
}

// Postgres starts a PostgreSQL server.
func Postgres(t testing.TB) *Server {
	s := newServer(t, "postgres", syscall.SIGQUIT) // unlike SIGKILL, this ends its children too
	testkit.Write(t, s.dir, "password", Password)
	s.prepare("initdb", "--pgdata=data", "--username=jarvis", "--pwfile=password", "--auth=scram-sha-256", "--no-locale", "--encoding=UTF8", "--no-sync")
	s.arguments = []string{"postgres", "-D", "data", "-h", "127.0.0.1", "-p", s.port, "-k", "", "-c", "fsync=off"}
	s.connect = func(database string) (*sql.DB, error) {
		return sql.Open("pgx", s.address(cmp.Or(database, "postgres")))
	}
	return s.begin()
}

// MySQL starts a MySQL server that takes packets of up to 16 MiB.
func MySQL(t testing.TB) *Server {
	s := newServer(t, "mysql", syscall.SIGKILL)
	testkit.Write(t, s.dir, "user.sql", "CREATE USER IF NOT EXISTS jarvis IDENTIFIED BY '"+Password+"';\nGRANT ALL ON *.* TO jarvis;\n")
	s.arguments = []string{"mysqld", "--no-defaults", "--datadir=" + filepath.Join(s.dir, "data"), "--skip-log-bin", "--performance-schema=OFF", "--innodb-redo-log-capacity=32M"}
	s.prepare(append(s.arguments, "--initialize-insecure")...)
	s.arguments = append(s.arguments, "--init-file="+filepath.Join(s.dir, "user.sql"),
		"--bind-address=127.0.0.1", "--port="+s.port, "--socket=", "--mysqlx=OFF", "--max-allowed-packet=16M")
	s.connect = func(database string) (*sql.DB, error) {
		return sql.Open("mysql", "jarvis:"+Password+"@tcp(127.0.0.1:"+s.port+")/"+database)
	}
	return s.begin()
}

func newServer(t testing.TB, scheme string, crash syscall.Signal) *Server {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	testkit.Check(t, free.Close())
	return &Server{t: t, dir: t.TempDir(), port: fmt.Sprint(free.Addr().(*net.TCPAddr).Port), scheme: scheme, crash: crash}
}

func (s *Server) command(arguments ...string) *exec.Cmd {
	cmd := exec.Command(arguments[0], arguments[1:]...)
	if cmd.Err != nil {
		testkit.Unavailable(s.t, arguments[0]+" is missing; .ci/tools installs it")
	}
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, []string{"HOME=" + s.dir, "TMPDIR=" + s.dir, "PATH=" + os.Getenv("PATH"), "LC_ALL=C"}, attributes()
	return cmd
}

func (s *Server) prepare(arguments ...string) {
	if out, err := s.command(arguments...).CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", arguments[0], err, out)
	}
}

func (s *Server) begin() *Server {
	s.t.Cleanup(s.Stop)
	s.Start()
	s.URL, _ = s.NewDatabase(s.t)
	return s
}

func (s *Server) address(database string) string {
	return (&url.URL{Scheme: s.scheme, User: url.UserPassword("jarvis", Password), Host: "127.0.0.1:" + s.port, Path: database}).String()
}

// Start starts a stopped server at the same address, and waits until it answers.
func (s *Server) Start() {
	var log strings.Builder
	cmd, exited := s.command(s.arguments...), make(chan struct{})
	cmd.Stderr = &log
	testkit.Check(s.t, cmd.Start())
	s.process, s.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait() // it ends by a signal
		close(exited)
	}()
	for late := time.After(2 * time.Minute); s.execute("SELECT 1") != nil; {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-late:
			s.Stop()
		case <-exited:
			s.t.Fatalf("%s did not start:\n%s", s.arguments[0], &log)
		}
	}
}

// Stop ends the server as a crash would, and waits until it is gone.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Signal(s.crash) // it may be stopped already
		<-s.exited
	}
}

// NewDatabase returns the address of another empty database, and a connection to it.
func (s *Server) NewDatabase(t testing.TB) (string, *sql.DB) {
	name := "test_" + strings.ToLower(rand.Text())
	testkit.Check(t, s.execute("CREATE DATABASE "+name))
	db, err := s.connect(name)
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, db.Close()) })
	return s.address(name), db
}

func (s *Server) execute(statement string) error {
	db, err := s.connect("")
	if err != nil {
		return err
	}
	_, err = db.Exec(statement)
	return errors.Join(err, db.Close())
}
