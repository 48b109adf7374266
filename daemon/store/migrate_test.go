package store_test

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"jarvis/daemon/store"
	. "jarvis/index/testkit"
)

const migratorVariable = "STORE_TEST_MIGRATOR"

// migrateForEver upgrades one copy of a store after another, and prints the name of each before it opens it.
func migrateForEver(original string) {
	content, err := os.ReadFile(original)
	for n := 0; err == nil; n++ {
		name := fmt.Sprint(n, ".db")
		if err = os.WriteFile(name, content, 0o600); err == nil {
			fmt.Println(name)
			_, err = store.Open(context.Background(), store.Options{URL: "sqlite://" + filepath.Join(filepath.Dir(original), name), Workspace: "w"})
		}
	}
	panic(err)
}

func TestAKillLeavesAMigrationWholeOrUndone(t *testing.T) {
	t.Parallel()
	first := local(t, "sqlite")
	makeFirstFormat(t, first)
	tablesByFormat := map[int]int{0: 0, 1: 6, 2: 8}
	for name, content := range map[string]string{"new": "", "first format": Read(t, "", find(t, first, "store"))} {
		random := rand.New(rand.NewPCG(1, 2))
		for range 8 {
			dir := t.TempDir()
			Write(t, dir, "original", content)
			path := filepath.Join(dir, killMigrator(t, dir, random.Float64()))

			db := must(sql.Open("sqlite", path))(t)
			var format, tables int
			_ = db.QueryRow(`SELECT MAX(version_id) FROM jarvis_migrations`).Scan(&format) // it may not be there yet
			Check(t, db.QueryRow(`SELECT COUNT(*) FROM sqlite_schema WHERE type = 'table' AND name LIKE 'jarvis%' AND name != 'jarvis_migrations'`).Scan(&tables))
			Check(t, db.Close())
			t.Logf("%s: killed in format %d", name, format)
			Equal(t, tables, tablesByFormat[format])

			s := open(t, store.Options{URL: "sqlite://" + path, Workspace: "w"})
			if content == "" {
				s.add("c", land(1, "x"))
			}
			s.goesOn(1, "x")
		}
	}
}

// killMigrator times one upgrade, and kills the next when a share of that time has passed. It returns the last store's name.
func killMigrator(t *testing.T, dir string, share float64) (last string) {
	migrator := exec.CommandContext(t.Context(), must(os.Executable())(t))
	migrator.Dir, migrator.Env, migrator.Stderr = dir, append(os.Environ(), migratorVariable+"="+filepath.Join(dir, "original")), os.Stderr
	lines := bufio.NewScanner(must(migrator.StdoutPipe())(t))
	Check(t, migrator.Start())
	var began time.Time
	for lines.Scan() {
		switch last = lines.Text(); last {
		case "0.db":
			began = time.Now()
		case "1.db":
			time.AfterFunc(time.Duration(share*float64(time.Since(began))), func() { _ = migrator.Process.Kill() })
		}
	}
	Fails(t, migrator.Wait(), "killed")
	return last
}
