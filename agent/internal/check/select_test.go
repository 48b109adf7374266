package check_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"jarvis/agent/internal/check"
	"jarvis/index"
	. "jarvis/index/testkit"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

func snapshotOf(t testing.TB, archive string) *index.Snapshot {
	t.Helper()
	w, err := index.Open(Dir(t, archive), index.Options{StateDir: t.TempDir(), Limits: index.DefaultLimits})
	Check(t, err)
	t.Cleanup(w.Close)
	snapshot, err := w.Sync(t.Context())
	Check(t, err)
	return snapshot
}

func eachArchive(t *testing.T, folder string, test func(t *testing.T, archive *txtar.Archive)) {
	names, err := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	Check(t, err)
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			Check(t, err)
			test(t, archive)
		})
	}
}

// An archive's comment lists changes: "edit", "create" or "delete" with paths, or
// "all" for Project. Indented below each are its commands and, where one
// differs on the snapshot from before the change, what it is there.
func TestSelection(t *testing.T) {
	eachArchive(t, "select", func(t *testing.T, archive *txtar.Archive) {
		Equal(t, selections(t, archive), string(archive.Comment))
	})
}

var manifestName = regexp.MustCompile(`(^|/)(go\.mod|package\.json|pom\.xml|Makefile|[^/]*\.(toml|ini|cfg))$`)

func TestManifestsAsPeopleSaveThem(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"with a mark": func(text string) string { return "\ufeff" + text },
		"with CRLF":   strings.NewReplacer("\n", "\r\n").Replace,
		"spaced out":  func(text string) string { return "\n" + strings.ReplaceAll(text, "\n", "\n\n") },
	} {
		t.Run(name, func(t *testing.T) {
			eachArchive(t, "select", func(t *testing.T, archive *txtar.Archive) {
				for i, f := range archive.Files {
					if manifestName.MatchString(f.Name) {
						archive.Files[i].Data = []byte(save(string(f.Data)))
					}
				}
				Equal(t, selections(t, archive), string(archive.Comment))
			})
		})
	}
}

func TestABrokenManifestIsNamedAmongTheSuggestions(t *testing.T) {
	suggested := check.Suggest(snapshotOf(t, "-- package.json --\n"+`{"scripts": {"test": "jest",}}`))
	Equal(t, len(suggested), 1)
	Contains(t, suggested[0].Why, "not valid JSON")
}

func selections(t *testing.T, archive *txtar.Archive) string {
	before := snapshotOf(t, string(txtar.Format(archive)))
	var got strings.Builder
	for line := range strings.Lines(string(archive.Comment)) {
		if strings.HasPrefix(line, "\t") {
			continue
		}
		got.WriteString(line)
		for _, c := range checksFor(t, before, strings.Fields(line)) {
			got.WriteString("\t" + c.Command + "\n")
			if without, left := c.On(before); !left {
				got.WriteString("\twithout: nothing\n")
			} else if without.Command != c.Command {
				got.WriteString("\twithout: " + without.Command + "\n")
			}
		}
	}
	return got.String()
}

func checksFor(t *testing.T, before *index.Snapshot, change []string) []check.Check {
	verb, paths := change[0], change[1:]
	if verb == "all" {
		return check.Project(before)
	}
	covers := map[string]index.Cover{}
	for _, path := range paths {
		text, _ := before.Read(path)
		covers[path] = index.Cover{Text: text + "\n", Deleted: verb == "delete"}
	}
	checks, err := check.Select(t.Context(), before, before.With(covers), paths)
	Check(t, err)
	return checks
}

func TestManyTargetsRunTheWholeProject(t *testing.T) {
	change := []string{"create"}
	for letter := 'a'; letter <= 'z'; letter++ {
		change = append(change, "test_"+string(letter)+".py")
	}
	Equal(t, checksFor(t, snapshotOf(t, ""), change)[0].Command, "python3 -m pytest")
}
