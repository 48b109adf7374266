package acp

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

// An editor is shown the two sides of a hunk as they were, under the file's name.
func FuzzDiffs(f *testing.F) {
	f.Add("cart.py", "return 0", "return 1")
	f.Add("a/价 \"x\".sql", "-- a comment\n@@ x", "++ i\n*** Add File: y")
	f.Add("a.sql", "-- a comment", "++ i")
	s := &session{root: "/shop"}
	f.Fuzz(func(t *testing.T, path, before, after string) {
		if before == after || !filepath.IsLocal(path) {
			t.Skip("it is no change to a file")
		}
		marked := func(mark, text string) string { return mark + strings.ReplaceAll(text, "\n", "\n"+mark) + "\n" }
		hunk := "@@ -1 +1 @@\n same\n" + marked("-", before) + marked("+", after)
		shown := s.sides(hunk, path)
		Equal(t, len(shown), 1)
		Equal(t, []string{*shown[0].Diff.OldText, shown[0].Diff.NewText}, []string{"same\n" + before + "\n", "same\n" + after + "\n"})
		for _, name := range []string{"b/" + strconv.Quote(path), strconv.Quote("b/" + path)} {
			Equal(t, s.diffs("--- /dev/null\n+++ " + name + "\n" + hunk)[0].Diff.Path, filepath.Join(s.root, path))
		}
	})
}
