package syntax_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"jarvis/index/syntax"
	. "jarvis/index/testkit"
)

var update = flag.Bool("update", false, "rewrite the facts in the fixtures, for you to read and commit")

// describe writes all facts of a source. A reference is written with what gives its object's type, as in Cart.items.
func describe(t *testing.T, name string, source []byte) string {
	language := syntax.For(name)
	facts, cause := language.Parse(source)
	Equal(t, cause, 0)
	var path func(i int) string
	path = func(i int) string {
		if i == syntax.None {
			return "?"
		}
		r := facts.Reference(i)
		if r.Form == syntax.Plain {
			return r.Name
		}
		return path(r.Object) + "." + r.Name
	}
	var out strings.Builder
	if facts.Package() != "" {
		fmt.Fprintf(&out, "package %s\n", facts.Package())
	}
	for _, i := range facts.Imports() {
		fmt.Fprintln(&out, strings.Join(strings.Fields(fmt.Sprintf("%d import %q %s %s %s", i.Line, i.Module, i.Name,
			map[bool]string{true: "as " + i.As}[i.As != ""], map[bool]string{true: "*"}[i.All])), " "))
	}
	for i, s := range facts.Symbols() {
		fmt.Fprintf(&out, "%d-%d %s%s%s %s", s.Line, s.LastLine, map[bool]string{true: "local "}[s.Local], map[bool]string{true: "declared "}[s.Declares], s.Kind, s.Qualified())
		if s.Type != syntax.None {
			fmt.Fprintf(&out, " -> %s", path(s.Type))
		}
		for _, base := range facts.Bases(i) {
			fmt.Fprintf(&out, " < %s", path(base))
		}
		fmt.Fprintf(&out, " | %s", syntax.Signature(source, s))
		if doc := language.Doc(source, s); doc != "" {
			fmt.Fprintf(&out, " | %q", doc)
		}
		out.WriteString("\n")
	}
	line := 0
	for i, r := range facts.References() {
		if r.Line != line {
			fmt.Fprintf(&out, "\n%d uses", r.Line)
			line = r.Line
		}
		out.WriteString(" " + path(i))
	}
	return out.String() + "\n"
}

// Each fixture is pairs of files: a source, then the facts that it must give, with either line ending.
func TestFixtures(t *testing.T) {
	fixtures, err := filepath.Glob("testdata/*.txtar")
	Check(t, err)
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			archive, err := txtar.ParseFile(fixture)
			Check(t, err)
			for i := 0; i < len(archive.Files); i += 2 {
				source, want := archive.Files[i], &archive.Files[i+1]
				got := describe(t, source.Name, source.Data)
				if *update {
					want.Data = []byte(got)
					Check(t, os.WriteFile(fixture, txtar.Format(archive), 0o666))
				}
				Equal(t, got, string(want.Data))
				Equal(t, describe(t, source.Name, []byte(strings.ReplaceAll(string(source.Data), "\n", "\r\n"))), got)
				// Half-typed code must not break the reader.
				for end := 0; end < len(source.Data); end += 7 {
					describe(t, source.Name, source.Data[:end])
				}
			}
		})
	}
}
