package graph

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"jarvis/index/syntax"
)

// An Impact is what a change can affect, nearest first.
type Impact struct {
	Files []string // that depend on it
	Tests []string // that cover it
}

// An Edge is a file's dependence on another file or, in Go, on a package.
type Edge struct {
	To  string
	Tie Tie
}

// A Tie says how far a change travels along an edge.
type Tie int

// The ties, weakest first. The first two carry only a change to that very file,
// and not one to what it depends on, or an index of re-exports would tie everything together.
const (
	HandsOn Tie = iota + 1 // it imports a name only for others to import, so the change stops there
	Through                // it takes from there a name that is defined elsewhere
	Uses                   // it uses something that is defined there
)

// packageNode names a Go package among the paths of files.
func packageNode(dir string) string { return dir + "/" }

// Edges returns what a file depends on. A Go package is its folder, with a final slash.
func (g *Graph) Edges(f File) []Edge {
	ties := map[string]Tie{}
	add := func(to string, tie Tie) {
		if to != f.Path && to != "" {
			ties[to] = max(ties[to], tie)
		}
	}
	if f.Language.Family == "go" {
		add(packageNode(folderOf(f.Path)), Uses)
	} else {
		for _, d := range g.Uses(f) {
			add(d.File.Path, map[bool]Tie{true: Through, false: Uses}[d.Kind == syntax.Module])
		}
	}
	for _, imported := range g.imports(f) {
		if imported.Module == "" {
			continue
		}
		opened, brought := systemOf(f).open(g, f, imported), g.imported(f, imported)
		tie := tieOf(f, imported)
		for _, m := range []meaning{opened, brought} {
			if m.module != nil && !m.foreign && f.Language.Family == "go" {
				add(packageNode(m.module.place), Uses)
			} else if m.module != nil {
				add(m.module.file.Path, tie)
			}
			for _, d := range m.definitions {
				add(d.File.Path, min(tie, Through))
			}
		}
	}
	if f.Language.Family == "python" && IsTest(f.Path) {
		for dir := f.Path; dir != ""; {
			if dir = folderOf(dir); g.source.Has(join(dir, "conftest.py")) {
				add(join(dir, "conftest.py"), Uses)
			}
		}
	}
	if f.Language.Family == "rust" && IsTest(f.Path) {
		for _, program := range g.programsTestedBy(f.Path) {
			add(program, Uses)
		}
	}
	edges := make([]Edge, 0, len(ties))
	for _, to := range slices.Sorted(maps.Keys(ties)) {
		edges = append(edges, Edge{to, ties[to]})
	}
	return edges
}

// tieOf returns how an import ties a file to the module that it names, apart from what it uses there.
func tieOf(f File, imported syntax.Import) Tie {
	switch bound := cmp.Or(imported.As, imported.Name); {
	case f.Language.Family == "c": // a header's macros can change anything
		return Uses
	case bound == "" && !imported.All && f.Language.Family == "ecmascript": // imported for its effects
		return Uses
	case bound != "" && len(f.Using(syntax.NewName(bound))) == 0, imported.All && f.Language.Family == "ecmascript":
		return HandsOn
	}
	return Through
}

// ImpactOfFile returns what a change to a file can affect.
func (g *Graph) ImpactOfFile(file string) Impact {
	seeds := []string{file}
	if g.source.File(file).Facts == nil || IsTestData(file) {
		seeds = append(seeds, g.readersOf(file)...)
	}
	return g.spread(seeds, file)
}

// readersOf returns the code that a file of another kind belongs to: a manifest's project, or the Go package around it.
func (g *Graph) readersOf(file string) []string {
	family := map[string]string{
		"go.mod": "go", "go.sum": "go", "go.work": "go", "Cargo.toml": "rust", "Cargo.lock": "rust", "pom.xml": "jvm", "build.gradle": "jvm",
		"package.json": "ecmascript", "tsconfig.json": "ecmascript", "pyproject.toml": "python", "setup.cfg": "python",
	}[path.Base(file)]
	var readers []string
	if dir := folderOf(file); family != "" && !IsTestData(file) {
		for _, f := range g.source.Sources() {
			if f.Language.Family == family && (dir == "" || strings.HasPrefix(f.Path, dir+"/")) && !IsTestData(f.Path) {
				readers = append(readers, f.Path)
			}
		}
		return readers
	}
	for dir := file; dir != "" && len(readers) == 0 && path.Ext(file) != ".md"; {
		dir = folderOf(dir)
		files, _ := g.source.Folder(dir)
		readers = filter(files, func(name string) bool {
			return path.Ext(name) == ".go" && !IsTestData(name) && (IsTest(name) || !IsTestData(file))
		})
	}
	return readers
}

// ImpactOfSymbol returns what a change to some definitions of a name can affect.
func (g *Graph) ImpactOfSymbol(name string, targets []Definition) Impact {
	var owners, seeds []string
	for _, d := range targets {
		// A member is also reached with no reference to it: through an interface, an operator or reflection.
		if owners = append(owners, d.File.Path); d.Container != "" || IsTest(d.File.Path) {
			seeds = append(seeds, d.File.Path)
		}
	}
	// A candidate in a file that does not depend on the definition means something else.
	reach := g.spread(owners, "")
	for _, r := range g.References(name, targets) {
		if r.Certain || slices.Contains(reach.Files, r.File.Path) || slices.Contains(reach.Tests, r.File.Path) {
			seeds = append(seeds, r.File.Path)
		}
	}
	return g.spread(seeds, "")
}

// dependents returns, by file or package, the edges into it, each turned round.
func (g *Graph) dependents() map[string][]Edge {
	return memo(g, memoKey{"dependents", "", ""}, func() map[string][]Edge {
		dependents := map[string][]Edge{}
		for _, f := range g.source.Sources() {
			if f.Language.Family == "go" && IsTestData(f.Path) {
				continue // the go command does not build it
			}
			for _, edge := range g.Edges(f) {
				dependents[edge.To] = append(dependents[edge.To], Edge{f.Path, edge.Tie})
			}
			// Those who import a package do not depend on its tests.
			if f.Language.Family == "go" && !IsTest(f.Path) {
				dependents[f.Path] = append(dependents[f.Path], Edge{packageNode(folderOf(f.Path)), Uses})
			}
		}
		return dependents
	})
}

// spread goes outwards from the seeds, one step of dependence at a time. The changed file is listed only as a test.
func (g *Graph) spread(seeds []string, changed string) Impact {
	dependents := g.dependents()
	var impact Impact
	var wave []Edge
	for _, seed := range seeds {
		wave = append(wave, Edge{seed, Uses})
	}
	for listed, crossed := map[string]bool{}, map[string]bool{}; len(wave) > 0; {
		var next []Edge
		for _, at := range wave {
			if !listed[at.To] {
				listed[at.To] = true
				impact.add(g.source.File(at.To), changed)
			}
			if at.Tie != HandsOn && !crossed[at.To] {
				crossed[at.To] = true
				next = append(next, filter(dependents[at.To], func(e Edge) bool { return e.Tie == Uses || at.To == changed })...)
			}
		}
		// Of those equally far, the neighbours come first.
		away := func(e Edge) string {
			if folderOf(e.To) == folderOf(seeds[0]) {
				return ""
			}
			return e.To
		}
		slices.SortFunc(next, func(a, b Edge) int { return cmp.Or(strings.Compare(away(a), away(b)), strings.Compare(a.To, b.To)) })
		wave = next
	}
	return impact
}

func (i *Impact) add(f File, changed string) {
	if f.Facts == nil {
		return
	}
	if IsTest(f.Path) || hasInlineTests(f) {
		i.Tests = append(i.Tests, f.Path)
	}
	if !IsTest(f.Path) && f.Path != changed {
		i.Files = append(i.Files, f.Path)
	}
}
