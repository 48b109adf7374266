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
	To string
	// Passing says that it imports from there, but uses nothing defined there: it
	// hands names on, or takes them from a file that does. A change to that file
	// can break it, but what the file itself depends on cannot.
	Passing bool
}

// packageNode names a Go package among the paths of files.
func packageNode(dir string) string { return dir + "/" }

// Edges returns what a file depends on. A Go package is its folder, with a final slash.
func (g *Graph) Edges(f File) []Edge {
	passing := map[string]bool{}
	add := func(to string, passes bool) {
		if was, known := passing[to]; to != f.Path && to != "" {
			passing[to] = passes && (was || !known)
		}
	}
	if f.Language.Family == "go" {
		add(packageNode(folderOf(f.Path)), false)
	} else {
		for _, d := range g.Uses(f) {
			add(d.File.Path, d.Kind == syntax.Module)
		}
	}
	for _, imported := range g.imports(f) {
		if imported.Module == "" {
			continue
		}
		opened, brought := systemOf(f).open(g, f, imported), g.imported(f, imported)
		// With nothing to name, it is imported for its effects; and a header's macros can change anything.
		whole := cmp.Or(imported.Name, imported.As) == "" && !imported.All && f.Language.Family == "ecmascript" || f.Language.Family == "c"
		for _, m := range []meaning{opened, brought} {
			if m.module != nil && !m.foreign && f.Language.Family == "go" {
				add(packageNode(m.module.place), false)
			} else if m.module != nil {
				add(m.module.file.Path, !whole)
			}
			for _, d := range m.definitions {
				add(d.File.Path, true)
			}
		}
	}
	if f.Language.Family == "python" && IsTest(f.Path) {
		for dir := f.Path; dir != ""; {
			if dir = folderOf(dir); g.source.Has(join(dir, "conftest.py")) {
				add(join(dir, "conftest.py"), false)
			}
		}
	}
	edges := make([]Edge, 0, len(passing))
	for _, to := range slices.Sorted(maps.Keys(passing)) {
		edges = append(edges, Edge{to, passing[to]})
	}
	return edges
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
				dependents[edge.To] = append(dependents[edge.To], Edge{f.Path, edge.Passing})
			}
			// Those who import a package do not depend on its tests.
			if f.Language.Family == "go" && !IsTest(f.Path) {
				dependents[f.Path] = append(dependents[f.Path], Edge{To: packageNode(folderOf(f.Path))})
			}
		}
		return dependents
	})
}

// spread goes outwards from the seeds, one step of dependence at a time. The changed file is listed only as a test.
func (g *Graph) spread(seeds []string, changed string) Impact {
	dependents := g.dependents()
	var impact Impact
	seen := map[string]bool{}
	for wave := seeds; len(wave) > 0; {
		var next []string
		for _, node := range wave {
			if seen[node] {
				continue
			}
			seen[node] = true
			for _, edge := range dependents[node] {
				if !edge.Passing || node == changed {
					next = append(next, edge.To)
				}
			}
			if f := g.source.File(node); f.Facts != nil {
				if IsTest(node) || hasInlineTests(f) {
					impact.Tests = append(impact.Tests, node)
				}
				if !IsTest(node) && node != changed {
					impact.Files = append(impact.Files, node)
				}
			}
		}
		// Of those equally far, a package's own files come first.
		home := folderOf(seeds[0])
		slices.SortFunc(next, func(a, b string) int {
			if (folderOf(a) == home) != (folderOf(b) == home) {
				return map[bool]int{true: -1, false: 1}[folderOf(a) == home]
			}
			return strings.Compare(a, b)
		})
		wave = next
	}
	return impact
}
