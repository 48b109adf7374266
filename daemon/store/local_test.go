package store_test

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"jarvis/agent"
	"jarvis/daemon/store"
	. "jarvis/index/testkit"
)

func TestALocalWorkspaceHasOneDaemon(t *testing.T) {
	eachLocal(t, func(t *testing.T, o store.Options) {
		s := open(t, o)
		Equal(t, s.Shared(), false)
		refused(t, o, `another daemon keeps the workspace "w"`, "[persistence].workspace")
	})
}

func TestALocalStoreIsPrivate(t *testing.T) {
	eachLocal(t, func(t *testing.T, o store.Options) {
		open(t, o).add("c", land(1, "x"))
		Check(t, filepath.Walk(find(t, o, ""), func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s has the mode %s", path, info.Mode())
			}
			return err
		}))
	})
}

func TestTheDefaultIsSQLiteUnderTheRootsName(t *testing.T) {
	data := t.TempDir()
	open(t, store.Options{Root: "/w", DataDir: data}).add("c", land(1, "x"))
	refused(t, store.Options{URL: "sqlite://" + data + "/store.db", Workspace: "/w"}, "another daemon")
}

func TestABadAddressIsRefusedWithoutItsPassword(t *testing.T) {
	for _, address := range []string{
		"oracle://u:secret@127.0.0.1/db", "json://", "mysql://u:secret@127.0.0.1:1", "mysql://u:secret@127.0.0.1:1/db?tls=maybe",
		"postgres://u:secret%zz@127.0.0.1:1/db", "postgres://u:1/secret@127.0.0.1:1/db", "mysql://u:1?secret@127.0.0.1:1/db",
		"mysql://u:1#secret@127.0.0.1:1/db", "postgresql://127.0.0.1:1/db?password=secret&sslmode=maybe",
	} {
		refused(t, store.Options{URL: address, DataDir: t.TempDir()}, "JARVIS_DB_URL")
	}
}

func TestAServerThatHangsUpFailsEachCall(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer func() { Check(t, listener.Close()) }()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	for _, scheme := range []string{"postgres", "mysql"} {
		o := store.Options{URL: fmt.Sprintf("%s://u:secret@%s/db", scheme, listener.Addr()), DataDir: t.TempDir()}
		err := open(t, o).try("c", say(1, "x"))
		Fails(t, err, listener.Addr().String(), "server is running")
		Lacks(t, err.Error(), "secret")
	}
}

func TestAPathThatWouldBeMisreadIsRefused(t *testing.T) {
	eachLocal(t, func(t *testing.T, o store.Options) {
		scheme, _, _ := strings.Cut(o.URL, ":")
		for path, remedy := range map[string]string{"~/j.db": "whole path", "s.db?mode=rwc": "remove the ?"} {
			o.URL = scheme + "://" + path
			refused(t, o, remedy, "JARVIS_DB_URL")
		}
	})
}

// makeFirstFormat leaves a closed SQLite store that holds landed(1, "x"), and has had only its first migration.
func makeFirstFormat(t *testing.T, o store.Options) {
	old := open(t, o)
	old.add("c", land(1, "x"))
	Check(t, old.Close())
	db := must(sql.Open("sqlite", (&url.URL{Scheme: "file", Path: find(t, o, "store")}).String()))(t)
	must(db.Exec(`DROP TABLE jarvis_memories; DROP TABLE jarvis_memory_clock; DELETE FROM jarvis_migrations WHERE version_id > 1`))(t)
	Check(t, db.Close())
}

func TestSQLiteOfTheFirstFormatIsBroughtUpToDate(t *testing.T) {
	o := local(t, "sqlite")
	makeFirstFormat(t, o)
	s := open(t, o)
	s.goesOn(1, "x")
	memories(t, s)
}

func TestSQLiteFromANewerJarvisIsLeftAlone(t *testing.T) {
	o := local(t, "sqlite")
	Check(t, open(t, o).Close())
	path := find(t, o, "store")
	db := must(sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path}).String()))(t)
	must(db.Exec(newerFormat + "; PRAGMA journal_mode = DELETE"))(t)
	Check(t, db.Close())
	before := Survey(t, o.Root)
	refused(t, o, "a newer Jarvis", "upgrade")
	Equal(t, Survey(t, o.Root), before)

	Write(t, "", path, strings.Repeat("not a database", 100))
	refused(t, o, path, "damaged")
}

const newerFormat = `INSERT INTO jarvis_migrations (version_id, is_applied) VALUES (999, true)`

// The limit is the whole process's, so this test must not be parallel.
func TestAFullDiskLosesNothing(t *testing.T) {
	eachLocal(t, func(t *testing.T, o store.Options) {
		var room syscall.Rlimit
		Check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &room))
		s, text := open(t, o), strings.Repeat("x", 30_000)
		Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 250_000, Max: room.Max}))
		var seq int64
		var err error
		for err == nil && seq < 100 {
			seq++
			err = s.try("c", land(seq, text))
		}
		Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &room))
		Fails(t, err, o.Root, "free some space")
		s.goesOn(seq-1, text)
	})
}

const writerVariable = "STORE_TEST_WRITER"

// writeForEver prints the number of each event once it is stored.
func writeForEver(address string) {
	ctx := context.Background()
	s, err := store.Open(ctx, store.Options{URL: address, Root: ".", Workspace: "w"})
	for seq := int64(1); err == nil; seq++ {
		if err = s.Append(ctx, agent.Record{ID: "c", Seq: seq}, land(seq, "x")); err == nil {
			fmt.Println(seq)
		}
	}
	panic(err)
}

func TestAKillLosesNothingThatWasStored(t *testing.T) {
	t.Parallel()
	eachLocal(t, func(t *testing.T, o store.Options) {
		writer := exec.CommandContext(t.Context(), must(os.Executable())(t))
		writer.Dir, writer.Env, writer.Stderr = o.Root, append(os.Environ(), writerVariable+"="+o.URL), os.Stderr
		lines := bufio.NewScanner(must(writer.StdoutPipe())(t))
		Check(t, writer.Start())
		var announced int64
		for lines.Scan() {
			if announced++; announced == 20 {
				Check(t, writer.Process.Kill())
			}
		}
		Fails(t, writer.Wait(), "killed")
		s := open(t, o)
		s.goesOn(max(s.contents().Records[0].Seq, announced), "x")
	})
}
