package check_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/tools/txtar"
	"mvdan.cc/sh/v3/syntax"

	"jarvis/agent/internal/check"
	"jarvis/index"
	. "jarvis/index/testkit"
)

func archivesIn(f *testing.F, folder string) (archives []*txtar.Archive) {
	names, err := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	Check(f, err)
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		Check(f, err)
		archives = append(archives, archive)
	}
	return archives
}

// Each failure can be shown as a diagnostic, and CRLF makes no difference.
func FuzzFailures(f *testing.F) {
	covers, empty := map[string]index.Cover{}, snapshotOf(f, "")
	for _, archive := range archivesIn(f, "failures") {
		output := len(archive.Files) - 2
		for _, file := range archive.Files[:output] {
			covers[file.Name] = index.Cover{Text: string(file.Data)}
		}
		f.Add(strings.NewReplacer("$ROOT/", "", "$ESC", "\x1b").Replace(string(archive.Files[output].Data)))
	}
	snapshot, c := empty.With(covers), check.Custom("make")
	f.Fuzz(func(t *testing.T, output string) {
		failures := c.Failures(snapshot, output)
		for _, failure := range failures {
			if _, known := covers[failure.Path]; !known && failure.Path != "" || failure.Line < 0 || failure.Line > 1<<30 ||
				failure.Message == "" || strings.Count(failure.Message, "\n") > 7 || !utf8.ValidString(failure.Test+failure.Message) {
				t.Fatalf("%+v cannot be shown", failure)
			}
		}
		crlf := strings.ReplaceAll(output, "\n", "\r\n")
		Equal(t, c.Failures(snapshot, crlf), failures)
		Equal(t, c.CannotRun(1, crlf), c.CannotRun(1, output))
	})
}

// Whatever a manifest says and a folder is called, a check is one chain of plain calls, and CRLF and blank lines make no difference.
func FuzzManifest(f *testing.F) {
	names := []string{"go.mod", "package.json", "pom.xml", "Makefile", "Cargo.toml", "pyproject.toml", "pytest.ini"}
	for _, archive := range archivesIn(f, "select") {
		for _, file := range archive.Files {
			if kind := slices.Index(names, filepath.Base(file.Name)); kind >= 0 {
				f.Add(uint8(kind), "it's $(a) -b", string(file.Data))
			}
		}
	}
	empty := snapshotOf(f, "")
	f.Fuzz(func(t *testing.T, kind uint8, folder, content string) {
		if !filepath.IsLocal(folder) || folder != filepath.Clean(folder) || strings.ContainsRune(folder, 0) || strings.Contains(content, "\r") {
			t.Skip("no such folder or file")
		}
		test := filepath.Join(folder, "tests/test_a.py")
		commands := func(content string) (all []string) {
			snapshot := empty.With(map[string]index.Cover{filepath.Join(folder, names[int(kind)%len(names)]): {Text: content}, test: {Text: "def test_a(): pass"}})
			selected, err := check.Select(t.Context(), empty, snapshot, []string{test})
			Check(t, err)
			for _, c := range slices.Concat(check.Project(snapshot), check.Suggest(snapshot), selected) {
				all = append(all, c.Command)
			}
			return all
		}
		plain := commands(content)
		for _, command := range plain {
			file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
			Check(t, err)
			for node := range syntax.Preorder(file) {
				switch node.(type) {
				case *syntax.CmdSubst, *syntax.ParamExp, *syntax.Redirect, *syntax.Subshell, *syntax.ProcSubst, *syntax.ArithmExp:
					t.Fatalf("%s has a %T", command, node)
				}
			}
			Equal(t, len(file.Stmts), 1)
		}
		Equal(t, commands(strings.ReplaceAll(content, "\n", "\r\n")), plain)
		Equal(t, commands(strings.ReplaceAll(content, "\n", "\n\n")), plain)
	})
}

// Being the same goes both ways, and a command that cannot fail covers nothing.
func FuzzCoveredBy(f *testing.F) {
	f.Add("go test ./a", "cd . && go test -v -count 1 ./... 2>&1")
	f.Add("cd api && python3 -m pytest tests/test_a.py", "cd ./api && python3 -m pytest -q ./tests/test_a.py")
	f.Add("mvn -B -o test -pl a -Dtest=ATest", "CI=1 npm run test -- {a,b}.test.js")
	f.Fuzz(func(t *testing.T, one, other string) {
		covered, same := check.Custom(one).CoveredBy(other)
		_, back := check.Custom(other).CoveredBy(one)
		if same && !covered || same != back {
			t.Fatalf("covered %t, the same %t, and the other way %t", covered, same, back)
		}
		if covered, _ := check.Custom("go test ./a").CoveredBy("go test ./a " + other + "\ntrue"); covered && !strings.Contains(other, "&&") && !strings.HasSuffix(other, `\`) {
			t.Fatal("a command that ends in true covers a check")
		}
	})
}
