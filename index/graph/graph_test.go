package graph_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"jarvis/index"
	. "jarvis/index/testkit"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

// Each fixture is a workspace. Above it are questions and their answers, one a line:
//
//	refs NAME = path:line ...   with ? after a candidate
//	imports NAME = path:line ...   those of its refs that only import it
//	impact SUBJECT = files ... | tests ...
func TestFixtures(t *testing.T) {
	fixtures, err := filepath.Glob("testdata/*.txtar")
	Check(t, err)
	for _, fixture := range fixtures {
		archive := Read(t, "", fixture)
		snapshot := open(t, archive)
		for line := range strings.Lines(string(txtar.Parse([]byte(archive)).Comment)) {
			if question, want, ok := strings.Cut(line, " ="); ok && line[0] != '#' {
				t.Run(filepath.Base(fixture)+" "+question, func(t *testing.T) { Equal(t, answer(t, snapshot, question), strings.Fields(want)) })
			}
		}
	}
}

// Past some hundreds of symbols, a file is searched in another way.
func TestALargeFileResolvesLikeASmallOne(t *testing.T) {
	var source strings.Builder
	for i := range 300 {
		fmt.Fprintf(&source, "class C%d {\n  int F() { return 0; }\n  int G() { return F(); }\n}\n", i)
	}
	snapshot := open(t, "-- a.cs --\n"+source.String())
	for _, class := range []int{0, 31, 32, 299} {
		Equal(t, answer(t, snapshot, fmt.Sprintf("refs C%d.F", class)), []string{fmt.Sprint("a.cs:", 4*class+3)})
	}
}

func open(t *testing.T, archive string) *index.Snapshot {
	w, err := index.Open(Dir(t, archive), index.Options{StateDir: t.TempDir(), Limits: index.DefaultLimits})
	Check(t, err)
	t.Cleanup(w.Close)
	snapshot, err := w.Sync(t.Context())
	Check(t, err)
	return snapshot
}

func answer(t *testing.T, snapshot *index.Snapshot, question string) []string {
	kind, subject, _ := strings.Cut(question, " ")
	if kind == "impact" {
		impact, err := snapshot.Impact(t.Context(), subject)
		Check(t, err)
		return append(append(impact.Files, "|"), impact.Tests...)
	}
	references, err := snapshot.References(t.Context(), subject)
	Check(t, err)
	var places []string
	for _, r := range references {
		if kind == "refs" || r.Import {
			places = append(places, fmt.Sprintf("%s:%d%s", r.Path, r.Line, map[bool]string{false: "?"}[r.Certain]))
		}
	}
	return places
}
