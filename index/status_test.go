package index_test

import (
	"strings"
	"testing"

	"jarvis/index"
	. "jarvis/index/testkit"
)

func problems(s *index.Snapshot) string { return strings.Join(s.Status().Problems, "\n") }

func TestAFileIsSetAsideUntilItChanges(t *testing.T) {
	crashing := "val needle = " + strings.Repeat(`"${`, 1100)
	dir := Dir(t, "-- good.kt --\nval kept = 1\n")
	Write(t, dir, "bad.kt", crashing)
	w := open(t, dir)
	w.EditBuffer("editor", "typed.kt", crashing+" ")
	s := complete(t, w)
	Contains(t, problems(s), "bad.kt is set aside, since it crashes the parser", "typed.kt is set aside")
	Equal(t, definitions(t, s, "kept"), []string{"good.kt:1"})
	Equal(t, s.Paths(""), []string{"bad.kt", "good.kt", "typed.kt"})
	Equal(t, read(t, w, "bad.kt"), crashing)
	matches, _, err := s.Grep(t.Context(), index.Search{Pattern: "needle"})
	Check(t, err)
	Equal(t, len(matches), 2)
	_, err = s.Outline("bad.kt")
	Fails(t, err, "bad.kt is set aside")

	draft := map[string]index.Cover{"new.kt": {Text: crashing + "  "}}
	Equal(t, s.With(draft).Faults("new.kt"), nil)
	Equal(t, len(s.With(draft).SetAside(s)), 1)

	Write(t, dir, "bad.kt", "val needle = 1\n")
	w.ReleaseBuffer("editor", "typed.kt")
	s = complete(t, w)
	Equal(t, definitions(t, s, "needle"), []string{"bad.kt:1"})
	Equal(t, problems(s), "")
}

func TestBrokenManifestsAreNamed(t *testing.T) {
	dir := Dir(t, `
-- bad/package.json --
{
  "name": "a"
  "main": "b"
}
-- bad/Cargo.toml --
[package]
name = a
-- bad/go.mod --
modul a
-- bad/jsconfig.json --
{"extends": ["./base", "./missing", "../../outside"]}
-- bad/base.json --
{"compilerOptions"}
-- good/tsconfig.json --
// nothing yet
-- good/package.json --
{"name": 1,}
-- good/go.mod --
-- testdata/package.json --
{
`)
	Write(t, dir, "bad/tsconfig.json", strings.Repeat("[", 8<<20))
	Write(t, dir, "classic/go.mod", "module a\r\rgo 1.22\r")
	Write(t, dir, "good/jsconfig.json", "\ufeff{}\r\n// the end")
	found := problems(sync(t, open(t, dir)))
	Contains(t, found, "bad/package.json does not parse (hujson: line 3", "bad/Cargo.toml does not parse (line 2", "bad/go.mod does not parse (go.mod:1", "bad/tsconfig.json", "bad/base.json", "classic/go.mod")
	Lacks(t, found, "good/", "testdata/", "missing", "outside")
}

func TestOnlyTextPastALimitIsNamed(t *testing.T) {
	w := openWith(t, Dir(t, "-- notes.txt --\na line that is over the limit\n"), index.Limits{Files: 10, ParsedBytes: 10, SearchedBytes: 20})
	Write(t, w.Root(), "film.mp4", strings.Repeat("a\x00", 20))
	w.EditBuffer("editor", "long.py", "a = 1234567890")
	w.EditBuffer("editor", "longer.py", "a = 12345678901234567890")
	s := complete(t, w)
	Contains(t, problems(s), "long.py; raise [limits].parsed_file_bytes", "longer.py and 1 more; raise [limits].searched_file_bytes")
	Lacks(t, problems(s), "film")
	Equal(t, s.Unparsed("a"), []string{"long.py"})
	Equal(t, s.Unparsed("b"), nil)
	_, skipped, err := s.Grep(t.Context(), index.Search{Pattern: "a"})
	Check(t, err)
	Equal(t, skipped, []string{"longer.py", "notes.txt"})
}

func TestASourceThatIsTakenForBinaryIsNamed(t *testing.T) {
	dir := Dir(t, "-- empty.js --\n")
	Write(t, dir, "a.js", "const separator = '\x00'\n")
	Write(t, dir, "a.png", "\x00")
	s := complete(t, open(t, dir))
	Contains(t, problems(s), "having a NUL byte: a.js;")
	_, err := s.Outline("a.js")
	Fails(t, err, "a.js", "NUL byte")
}
