package index_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"jarvis/index"
	. "jarvis/index/testkit"
)

// A churn makes random changes to a workspace, over few enough names that they collide.
type churn struct {
	*rand.Rand
	t       *testing.T
	live    *index.Workspace
	buffers map[string]string
}

func (c churn) folder() string {
	names := make([]string, c.IntN(3))
	for i := range names {
		names[i] = []string{"a", "a.b", "c"}[c.IntN(3)]
	}
	return filepath.Join(names...)
}

func (c churn) file() string { return filepath.Join(c.folder(), fmt.Sprintf("f%d.py", c.IntN(3))) }

// Many of these fail, as when a folder is moved into itself. That is one more thing that can happen.
func (c churn) step() {
	at := func(name string) string { return filepath.Join(c.live.Root(), name) }
	source := fmt.Sprintf("def name%06d(): pass\n", c.IntN(1e6))
	switch c.IntN(12) {
	case 0, 1, 2, 3:
		name := c.file()
		_ = os.MkdirAll(filepath.Dir(at(name)), 0o777)
		_ = os.WriteFile(at(name), []byte(source), 0o666)
	case 4:
		_ = os.Rename(at(c.file()), at(c.file()))
	case 5, 6:
		to := at(filepath.Join(c.folder(), "c"))
		_ = os.MkdirAll(filepath.Dir(to), 0o777)
		_ = os.Rename(at(filepath.Join(c.folder(), "a")), to)
	case 7:
		_ = os.Remove(at(c.file()))
	case 8:
		_ = os.RemoveAll(at(filepath.Join(c.folder(), "c")))
	case 9:
		_ = os.WriteFile(at(filepath.Join(c.folder(), ".gitignore")), []byte([]string{"", "a/\n", "f1.py\n", "!f1.py\n!a/\n"}[c.IntN(4)]), 0o666)
	case 10:
		name := c.file()
		c.buffers[name] = source
		c.live.EditBuffer("editor", name, source)
	case 11:
		name := c.file()
		delete(c.buffers, name)
		c.live.ReleaseBuffer("editor", name)
	}
}

// facts is all that a snapshot can be asked.
func facts(t *testing.T, s *index.Snapshot) []string {
	symbols, err := s.Symbols(t.Context(), "name", 0)
	Check(t, err)
	matches, _, err := s.Grep(t.Context(), index.Search{Pattern: "def name"})
	Check(t, err)
	var defined []string
	for _, symbol := range symbols {
		defined = append(defined, definitions(t, s, symbol.Name)...)
	}
	return []string{strings.Join(defined, " "), strings.Join(s.Paths(""), " "), fmt.Sprint(symbols), fmt.Sprint(matches), fmt.Sprint(s.Status().Watches)}
}

func TestTheLiveIndexEqualsAFreshScan(t *testing.T) {
	for seed := range uint64(6) {
		dir := Dir(t, "")
		c := churn{rand.New(rand.NewPCG(seed, 0)), t, open(t, dir), map[string]string{}}
		for round := range 40 {
			for range 1 + c.IntN(8) {
				c.step()
			}
			got := facts(t, sync(t, c.live))
			fresh, err := index.Open(dir, index.Options{StateDir: t.TempDir(), Limits: index.DefaultLimits})
			Check(t, err)
			for name, text := range c.buffers {
				fresh.EditBuffer("editor", name, text)
			}
			want := facts(t, sync(t, fresh))
			fresh.Close()
			if d := cmp.Diff(want, got); d != "" {
				t.Fatalf("seed %d, round %d: the live index differs from a fresh scan:\n%s", seed, round, d)
			}
		}
	}
}
