//go:build e2e

package index_test

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jarvis/index"
	. "jarvis/index/testkit"
)

func goSource(t *testing.T) string {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	Check(t, err)
	source, err := filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(string(root)), "src"))
	Check(t, err)
	return source
}

// A line is a place where go/types saw a use.
type line struct {
	path   string
	number int
}

// trueReferences returns, for each package-level object, method and field of a
// package, where it is defined and the lines of the package that use it.
func trueReferences(t *testing.T, source, pkg string) (files []string, uses map[types.Object]map[line]bool, defined func(types.Object) line) {
	found, err := build.ImportDir(filepath.Join(source, pkg), 0)
	Check(t, err)
	positions := token.NewFileSet()
	var trees []*ast.File
	for _, name := range found.GoFiles {
		tree, err := parser.ParseFile(positions, filepath.Join(source, pkg, name), nil, 0)
		Check(t, err)
		files, trees = append(files, pkg+"/"+name), append(trees, tree)
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	checked, err := (&types.Config{Importer: importer.ForCompiler(positions, "source", nil)}).Check(pkg, positions, trees, info)
	Check(t, err)
	at := func(pos token.Pos) line {
		p := positions.PositionFor(pos, false)
		return line{strings.TrimPrefix(p.Filename, source+"/"), p.Line}
	}
	uses = map[types.Object]map[line]bool{}
	for identifier, object := range info.Uses {
		switch o := object.(type) {
		case *types.Func:
			object = o.Origin()
		case *types.Var:
			object = o.Origin()
		case *types.Label:
			continue
		}
		if object.Pkg() == checked && (object.Parent() == nil || object.Parent() == checked.Scope()) {
			if uses[object] == nil {
				uses[object] = map[line]bool{}
			}
			uses[object][at(identifier.Pos())] = true
		}
	}
	return files, uses, func(o types.Object) line { return at(o.Pos()) }
}

func TestE2EGoSourceAgainstPeers(t *testing.T) {
	source := goSource(t)
	build.Default.CgoEnabled = false
	w := open(t, source)
	snapshot := complete(t, w)
	for _, pkg := range []string{"net/http", "go/types", "crypto/tls", "encoding/json", "text/template/parse"} {
		files, uses, defined := trueReferences(t, source, pkg)
		var truths, found, certain, marked int
		for object, want := range uses {
			references, err := snapshot.ReferencesAt(t.Context(), defined(object).path, defined(object).number, object.Name())
			Check(t, err)
			truths += len(want)
			for _, r := range references {
				right := want[line{r.Path, r.Line}]
				if right {
					found++
				}
				if r.Certain && slices.Contains(files, r.Path) {
					if marked++; right {
						certain++
					}
				}
			}
		}
		share := func(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
		summary := fmt.Sprintf("%s: of %d true references, %.1f%% are found and %.1f%% are certain; %.1f%% of those marked certain are right",
			pkg, truths, share(found, truths), share(certain, truths), share(certain, marked))
		if t.Log(summary); share(found, truths) < 98 || share(certain, truths) < 70 || share(certain, marked) < 97 {
			t.Errorf("%s is below 98%%, 70%% and 97%%", pkg)
		}
	}

	t.Run("grep gives ripgrep's lines", func(t *testing.T) {
		for _, arguments := range [][]string{
			{"ErrServerClosed"}, {"-i", "errserverclosed"}, {"-F", "[]byte(\""}, {`\w{30}\(`}, {`^func \(\w+ \*Server\) [A-Z]`}, {"世界"}, {"-i", "σ"},
			{`\bnil\b.*\bnil\b.*\bnil\b`}, {"-i", "kelvin|ångström"}, {`[^\x00-\x7f]\w`}, {`\s+$`}, {`\d{40}`}, {`TODO\((rsc|gri)\)`},
		} {
			cmd := exec.Command("rg", append([]string{"--crlf", "--line-number", "--no-ignore-parent"}, append(arguments, ".")...)...)
			cmd.Dir = source
			out, err := cmd.Output()
			Check(t, err)
			var want, got []string
			for printed := range strings.Lines(string(out)) {
				if fields := strings.SplitN(strings.TrimPrefix(printed, "./"), ":", 3); len(fields) == 3 && !strings.Contains(printed, "WARNING: stopped searching binary") {
					want = append(want, fields[0]+":"+fields[1])
				}
			}
			matches, _, err := snapshot.Grep(t.Context(), index.Search{Pattern: arguments[len(arguments)-1], IgnoreCase: arguments[0] == "-i", Literal: arguments[0] == "-F"})
			Check(t, err)
			for _, m := range matches {
				got = append(got, fmt.Sprint(m.Path, ":", m.Line))
			}
			slices.Sort(want)
			slices.Sort(got)
			t.Run(strings.Join(arguments, " "), func(t *testing.T) { Equal(t, got, want) })
		}
	})

	t.Run("impact is what go list says depends on the package", func(t *testing.T) {
		const changed = "net/http/cgi"
		cmd := exec.Command("go", "list", "-e", "-test", "-f", `{{.ImportPath}}|{{join .Deps "|"}}|`, "std", "cmd")
		cmd.Dir = source
		out, err := cmd.Output()
		Check(t, err)
		var want, got []string
		for row := range strings.Lines(string(out)) {
			pkg, _, _ := strings.Cut(row, "|")
			if tested, ok := strings.CutSuffix(pkg, ".test"); ok && (strings.Contains(row, "|"+changed+"|") || strings.Contains(row, "|"+changed+" [")) {
				want = append(want, tested)
			}
		}
		impact, err := snapshot.Impact(t.Context(), changed+"/child.go")
		Check(t, err)
		for _, test := range impact.Tests {
			got = append(got, filepath.Dir(test))
		}
		Equal(t, got[0], changed)
		slices.Sort(want)
		slices.Sort(got)
		Equal(t, slices.Compact(got), want)
	})
}
