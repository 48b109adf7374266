package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jarvis/agent/model/demo"
	. "jarvis/index/testkit"
)

func TestTheDemoMendsItsSampleAndLeavesNothingElse(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	scratch := Dir(t, "")
	s.Env = append(s.Env, "TMPDIR="+scratch, "JARVIS_APPROVAL_MODE=deny")
	s.Env = append(s.Env, "GOCACHE="+os.Getenv("GOCACHE"))
	shown := s.jarvis("demo")
	for _, next := range []string{"failed: go test", "TestReceipt", "[demo: not a model]", "+\t\ttotal += item.Price * item.Quantity", "passed: go test", "Accepted 1 hunk in cart.go"} {
		Contains(t, shown, next)
		_, shown, _ = strings.Cut(shown, next)
	}
	Equal(t, len(s.Model.Requests()), 0)
	left, err := filepath.Glob(scratch + "/*/*")
	Check(t, err)
	Equal(t, len(left), 1)
	home, err := os.ReadDir(s.Home)
	Check(t, err)
	Equal(t, len(home), 0)

	goTest := func(dir string) (string, int) {
		cmd := s.command("go", "test", "./...")
		cmd.Dir, cmd.Env = dir, os.Environ()
		out, err := cmd.CombinedOutput()
		return string(out), exitCode(err)
	}
	sample, err := demo.Sample()
	Check(t, err)
	Check(t, os.CopyFS(s.Root, sample))
	before, _ := goTest(s.Root)
	Contains(t, before, "--- FAIL: TestReceipt")
	if after, code := goTest(left[0]); code != 0 {
		t.Errorf("the test still fails after the demo:\n%s", after)
	}
}
