package testkit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Surface compares what Jarvis offers with testdata/surface/NAME.txt, which has one thing on each line.
// Under `make surface` it adds what is new to that file. It never removes a line.
func Surface(t testing.TB, name string, offered []string) {
	t.Helper()
	root, err := os.Getwd()
	Check(t, err)
	for root != "/" && !exists(filepath.Join(root, "go.mod")) {
		root = filepath.Dir(root)
	}
	file := "testdata/surface/" + name + ".txt"
	content, _ := os.ReadFile(filepath.Join(root, file)) // if there is none, everything is new
	listed := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
	if gone := without(listed, offered); len(gone) > 0 {
		t.Errorf("these have gone, and users may rely on them. Offer them again, beside whatever replaces them; "+
			"only if they were never released, delete their lines from %s:\n%s", file, strings.Join(gone, "\n"))
	}
	if added := without(offered, listed); os.Getenv("ADD_TO_SURFACE") != "" {
		Write(t, root, file, strings.Join(without(slices.Concat(listed, added), nil), "\n")+"\n")
	} else if len(added) > 0 {
		t.Errorf("these are new. If they are meant to be kept for good, run `make surface`, or add these lines to %s:\n%s", file, strings.Join(added, "\n"))
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// without returns the lines that are not among the others, sorted, and each once.
func without(lines, others []string) []string {
	lines = slices.Compact(slices.Sorted(slices.Values(lines)))
	return slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(others, line) })
}
