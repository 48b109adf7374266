//go:build e2e

package store_test

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"jarvis/agent"
	"jarvis/agent/event"
	"jarvis/agent/learn"
	"jarvis/daemon/store"
	"jarvis/daemon/store/storetest"
	. "jarvis/index/testkit"
)

func TestE2EPostgres(t *testing.T) {
	server := storetest.Postgres(t)
	serverSuite(t, server)
	t.Run("PG variables are ignored", func(t *testing.T) {
		o, _ := newDatabase(t, server)
		t.Setenv("PGSSLMODE", "require")
		t.Setenv("PGSERVICE", "missing")
		t.Setenv("PGOPTIONS", "-c default_transaction_read_only=on")
		open(t, o).add("c", say(1, "x"))
		Equal(t, os.Getenv("PGSERVICE"), "missing")
	})
}

func TestE2EMySQL(t *testing.T) {
	server := storetest.MySQL(t)
	serverSuite(t, server)
	t.Run("an event is too large", func(t *testing.T) {
		s := open(t, checkout(t, server.URL))
		Fails(t, s.try("c", say(1, strings.Repeat("x", 17<<20))), "raise the server's max_allowed_packet")
		s.add("c", land(1, "x"))
		s.holds(landed(1, "x"))
	})
	t.Run("a migration was killed", func(t *testing.T) {
		for _, kept := range []string{"version_id = 0", "false"} {
			o, db := newDatabase(t, server)
			Check(t, open(t, o).Close())
			must(db.Exec(`DROP TABLE jarvis_todos, jarvis_steps`))(t)
			must(db.Exec(`DELETE FROM jarvis_migrations WHERE NOT (` + kept + `)`))(t)
			s := open(t, o)
			s.add("c", land(1, "x"))
			s.holds(landed(1, "x"))
		}
	})
}

// This is too slow under the race detector for the suite.
func TestE2ELocalStoresTakeALargeEvent(t *testing.T) { eachLocal(t, eventIsLarge) }

func eventIsLarge(t *testing.T, o store.Options) {
	s, text := open(t, o), strings.Repeat("x", 5<<20)
	s.add("c", land(1, text))
	s.holds(landed(1, text))
}

// checkout returns the options of a new checkout of the workspace w.
func checkout(t *testing.T, address string) store.Options {
	return store.Options{URL: address, Workspace: "w", DataDir: t.TempDir()}
}

func newDatabase(t *testing.T, server *storetest.Server) (store.Options, *sql.DB) {
	address, db := server.NewDatabase(t)
	return checkout(t, address), db
}

func serverSuite(t *testing.T, server *storetest.Server) {
	fresh := func(t *testing.T) store.Options {
		o, _ := newDatabase(t, server)
		return o
	}
	suite(t, fresh)
	t.Run("an event is large", func(t *testing.T) { eventIsLarge(t, fresh(t)) })
	t.Run("a claim is its database's", func(t *testing.T) {
		defer must(open(t, fresh(t)).Claim(t.Context(), "c"))(t)()
		must(open(t, fresh(t)).Claim(t.Context(), "c"))(t)()
	})
	for name, test := range map[string]func(*testing.T, *storetest.Server){
		"two checkouts share":       twoCheckoutsShare,
		"a daemon dies or vanishes": daemonDiesOrVanishes,
		"the server restarts":       serverRestarts,
		"a newer Jarvis migrates":   newerJarvisMigrates,
		"rows keep their keys":      rowsKeepTheirKeys,
		"the password is wrong":     passwordIsWrong,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

// The keys are spelt out, since a release that made others would not find what is stored.
func rowsKeepTheirKeys(t *testing.T, server *storetest.Server) {
	o, db := newDatabase(t, server)
	o.Root, o.Workspace = Dir(t, "-- a --\n"), ""
	Commit(t, o.Root)
	Write(t, o.DataDir, "checkout", "mine\n")
	s := open(t, o)
	s.add("c", land(1, "x"))
	Check(t, s.ChangeMemory(t.Context(), "m", func(m *learn.Memory) { m.ID = "m" }))
	digest := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:32] }
	first := string(must(exec.Command("git", "-C", o.Root, "rev-parse", "HEAD").Output())(t))
	for query, want := range map[string]string{
		"SELECT workspace FROM jarvis_steps":  digest(o.Root),
		"SELECT checkout FROM jarvis_steps":   digest(digest(o.Root) + "mine"),
		"SELECT project FROM jarvis_memories": digest(first + "false\n\n"),
	} {
		var key string
		Check(t, db.QueryRow(query).Scan(&key))
		Equal(t, key, want)
	}
}

func (s *opened) isKeptFrom(conversation string) bool {
	s.t.Helper()
	release, err := s.Claim(s.t.Context(), conversation)
	if errors.Is(err, agent.ErrClaimed) {
		return true
	}
	Check(s.t, err)
	release()
	return false
}

// await polls, since a server tells nobody that it has freed or given a lock.
func await(t *testing.T, condition func() bool) {
	t.Helper()
	for start := time.Now(); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("it did not happen in a minute")
		}
	}
}

func twoCheckoutsShare(t *testing.T, server *storetest.Server) {
	o, _ := newDatabase(t, server)
	a, b := open(t, o), open(t, checkout(t, o.URL))
	Equal(t, a.Shared(), true)
	release := must(a.Claim(t.Context(), "c"))(t)
	Equal(t, []bool{b.isKeptFrom("c"), b.isKeptFrom("d")}, []bool{true, false})
	a.add("c", land(1, "x"))
	release()
	Equal(t, b.isKeptFrom("c"), false)

	want := landed(1, "x")
	Equal(t, b.contents(), contents{Records: want.Records, Events: want.Events, Drafts: want.Drafts})
	b.add("c", land(2, "x")) // forgets its own step 1
	Check(t, b.ForgetGrants(t.Context()))
	is(t, a.try("c", say(2, "y")), agent.ErrBehind)
	want.Records, want.Events = landed(2, "x").Records, landed(2, "x").Events
	a.holds(want)

	Check(t, b.Delete(t.Context(), "c"))
	race(t, a, b)
}

func daemonDiesOrVanishes(t *testing.T, server *storetest.Server) {
	o, _ := newDatabase(t, server)
	rival, cut, silent := open(t, o), newRelay(t, o.URL), newRelay(t, o.URL)
	must(open(t, checkout(t, cut.URL)).Claim(t.Context(), "dies"))(t)
	Equal(t, rival.isKeptFrom("dies"), true)
	cut.close()
	await(t, func() bool { return !rival.isKeptFrom("dies") })

	must(open(t, o.WithPatience(time.Second)).Claim(t.Context(), "lives"))(t)
	vanishing := open(t, checkout(t, silent.URL).WithPatience(time.Second))
	must(vanishing.Claim(t.Context(), "vanishes"))(t)
	silent.muted.Store(true)
	Equal(t, rival.isKeptFrom("vanishes"), true)
	Fails(t, vanishing.try("c", say(1, "x")), "no answer in 1s", "check that the database server is running")
	await(t, func() bool {
		Equal(t, rival.isKeptFrom("lives"), true) // for longer than a lease, as it is the older claim
		return !rival.isKeptFrom("vanishes")
	})
	silent.close()
}

func serverRestarts(t *testing.T, server *storetest.Server) {
	o, _ := newDatabase(t, server)
	rival, s := open(t, checkout(t, o.URL)), open(t, o.WithPatience(2*time.Second))
	release := must(s.Claim(t.Context(), "c"))(t)
	s.add("c", land(1, "x"))
	empty, _ := newDatabase(t, server)
	server.Stop()
	late := open(t, empty)
	_, unclaimed := s.Claim(t.Context(), "d")
	for _, err := range []error{s.try("c", land(2, "y")), unclaimed, late.try("c", land(1, "x"))} {
		Fails(t, err, "127.0.0.1", "check that the database server is running")
		Lacks(t, err.Error(), "hunter2")
	}
	server.Start()
	late.add("c", land(1, "x"))
	late.holds(landed(1, "x"))
	s.add("c", land(2, "x"))
	await(t, func() bool { return rival.isKeptFrom("c") })
	release()
	Equal(t, rival.isKeptFrom("c"), false)
	s.holds(landed(2, "x"))
}

func newerJarvisMigrates(t *testing.T, server *storetest.Server) {
	o, db := newDatabase(t, server)
	running := open(t, o)
	running.add("c", land(1, "x"))
	must(db.Exec(newerFormat))(t)
	refused(t, o, "a newer Jarvis", "upgrade")
	Fails(t, running.try("c", land(2, "x")), "a newer Jarvis")
	Fails(t, running.AddTodo(t.Context(), event.Todo{ID: "t"}), "a newer Jarvis")
	Equal(t, running.contents(), landed(1, "x"))
}

func passwordIsWrong(t *testing.T, server *storetest.Server) {
	address := must(url.Parse(server.URL))(t)
	address.User = url.UserPassword("jarvis", "secret")
	refused(t, checkout(t, address.String()), "check the user, password and database")
}
