package check_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"jarvis/agent/internal/check"
	. "jarvis/index/testkit"
)

// An archive's comment is a command, and its last two files are what that
// really printed, with $ROOT and $ESC put in, and the failures to find there.
func TestFailures(t *testing.T) {
	eachArchive(t, "failures", func(t *testing.T, archive *txtar.Archive) {
		last := len(archive.Files) - 1
		snapshot := snapshotOf(t, string(txtar.Format(&txtar.Archive{Files: archive.Files[:last-1]})))
		output := strings.NewReplacer("$ROOT", snapshot.Root(), "$ESC", "\x1b").Replace(string(archive.Files[last-1].Data))
		// A custom command is read in every format, and none may mistake another's output.
		for _, c := range append(check.Project(snapshot), check.Custom(string(archive.Comment))) {
			var got strings.Builder
			for _, f := range c.Failures(snapshot, output) {
				fmt.Fprintf(&got, "%s:%d [%s] %s\n", f.Path, f.Line, f.Test, strings.ReplaceAll(f.Message, "\n", "\n\t"))
			}
			Equal(t, got.String(), string(archive.Files[last].Data))
			Equal(t, c.CannotRun(1, output), "")
		}
	})
}

func TestFailuresAreBounded(t *testing.T) {
	var output strings.Builder
	for line := 1; output.Len() < 1<<20; line++ {
		fmt.Fprintf(&output, "a line of some test's log\ncart.c:%d:1: error: wrong\n", line)
	}
	Equal(t, len(check.Custom("make").Failures(snapshotOf(t, "-- cart.c --\n"), output.String())), 200)
}

func TestKeysSurviveMovedLines(t *testing.T) {
	key := func(line int, test, message string) string {
		return check.Failure{Path: "a.go", Line: line, Test: test, Message: message}.Key()
	}
	Equal(t, key(1, "TestA", "took 3ms"), key(9, "TestA", "took 4ms"))
	Equal(t, key(1, "", "x redeclared at a.go:3:6"), key(9, "", "x redeclared at a.go:11:6"))
	Equal(t, key(1, "TestA", "") == key(1, "TestB", ""), false)
	Equal(t, key(1, "", "undefined: x1") == key(1, "", "undefined: x2"), false)
}

func TestCannotRun(t *testing.T) {
	for output, want := range map[string]string{
		"bash: line 1: go: command not found":                                                              "go is not installed",
		"> jest\n\nsh: 1: jest: not found":                                                                 "jest is not installed",
		"make: cc: No such file or directory":                                                              "cc is not installed",
		"/usr/bin/python3: No module named pytest":                                                         "pytest is not installed",
		"a.go:3:8: module lookup disabled by GOPROXY=off":                                                  "go mod download",
		`a.go:3:8: example.com/m@v1.0.0: Get "https://example.com/m/@v/v1.0.0.zip": dial tcp: no route`:    "go mod download",
		"error: no matching package named `x` found\nAs a reminder, you're using offline mode (--offline)": "cargo fetch",
		"[ERROR] Plugin x could not be resolved: Cannot access central in offline mode":                    "mvn test",
	} {
		Contains(t, check.Custom("x").CannotRun(1, output), want)
	}
	for _, output := range []string{
		"E   ModuleNotFoundError: No module named 'cart'",
		"sh: 1: helper: not found\n--- FAIL: TestHelper (0.00s)",
		"a.go:3:8: no required module provides package example.com/typo",
	} {
		Equal(t, check.Custom("x").CannotRun(1, output), "")
	}
}

func TestFoundNoTests(t *testing.T) {
	pytest := check.Custom("cd api && .venv/bin/python -m pytest")
	Equal(t, []bool{pytest.FoundNoTests(5), pytest.FoundNoTests(1), check.Custom("npm test").FoundNoTests(5)}, []bool{true, false, false})
}

func TestAnUnnamedSubtestIsKnownByItsMessage(t *testing.T) {
	key := func(test, message string) string {
		return check.Failure{Path: "a_test.go", Test: test, Message: message}.Key()
	}
	Equal(t, key("TestRun/#12", "wrong for x"), key("TestRun/#15", "wrong for x"))
	Equal(t, key("TestRun/#12", "wrong for x") == key("TestRun/#12", "wrong for y"), false)
}
