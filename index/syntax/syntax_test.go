package syntax_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"jarvis/index/syntax"
	. "jarvis/index/testkit"
)

// Each fixture is pairs of files: a source, then the outline that it must give.
func TestOutlines(t *testing.T) {
	fixtures, err := filepath.Glob("testdata/*.txtar")
	Check(t, err)
	for _, fixture := range fixtures {
		archive, err := txtar.ParseFile(fixture)
		Check(t, err)
		for i := 0; i < len(archive.Files); i += 2 {
			source, want := archive.Files[i], archive.Files[i+1]
			for _, ending := range []string{"\n", "\r\n"} {
				t.Run(source.Name, func(t *testing.T) {
					symbols, err := syntax.For(source.Name).Symbols([]byte(strings.ReplaceAll(string(source.Data), "\n", ending)))
					Check(t, err)
					var outline strings.Builder
					for _, s := range symbols {
						fmt.Fprintf(&outline, "%d-%d %s %s | %s\n", s.Line, s.LastLine, s.Kind, s.Qualified(), s.Signature)
					}
					Equal(t, outline.String(), string(want.Data))
				})
			}
		}
	}
}
