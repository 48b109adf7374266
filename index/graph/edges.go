package graph

import (
	"cmp"
	"maps"
	"slices"

	"jarvis/index/syntax"
)

// An edge is a file's dependence on another file or, in Go, on a package.
type edge struct {
	to  string
	tie tie
}

// A tie says how far a change travels along an edge.
type tie int

// The ties, weakest first. The first two carry only a change to that very file,
// and not one to what it depends on, or an index of re-exports would tie everything together.
const (
	handsOn      tie = iota + 1 // it imports a name only for others to import, so the change stops there
	takesThrough                // it takes from there a name that is defined elsewhere
	uses                        // it uses something that is defined there
)

// packageNode names a Go package among the paths of files.
func packageNode(dir string) string { return dir + "/" }

// edges returns what a file depends on. A Go package is its folder, with a final slash.
func (g *Graph) edges(f File) []edge {
	ties := map[string]tie{}
	add := func(to string, strength tie) {
		if to != f.Path && to != "" {
			ties[to] = max(ties[to], strength)
		}
	}
	if f.Language.Family == "go" {
		add(packageNode(folderOf(f.Path)), uses)
	} else {
		for _, d := range g.Uses(f) {
			add(d.File.Path, map[bool]tie{true: takesThrough, false: uses}[d.Kind == syntax.Module])
		}
	}
	for _, imported := range g.imports(f) {
		if imported.Module == "" {
			continue
		}
		opened, brought := systemOf(f).open(g, f, imported), g.imported(f, imported)
		strength := tieOf(f, imported)
		for _, m := range []meaning{opened, brought} {
			if m.module != nil && !m.foreign && f.Language.Family == "go" {
				add(packageNode(m.module.place), uses)
			} else if m.module != nil {
				add(m.module.file.Path, strength)
			}
			for _, d := range m.definitions {
				add(d.File.Path, min(strength, takesThrough))
			}
		}
	}
	if f.Language.Family == "python" && IsTest(f.Path) {
		for dir := f.Path; dir != ""; {
			if dir = folderOf(dir); g.source.Has(join(dir, "conftest.py")) {
				add(join(dir, "conftest.py"), uses)
			}
		}
	}
	if f.Language.Family == "rust" && IsTest(f.Path) {
		for _, program := range g.programsTestedBy(f.Path) {
			add(program, uses)
		}
	}
	edges := make([]edge, 0, len(ties))
	for _, to := range slices.Sorted(maps.Keys(ties)) {
		edges = append(edges, edge{to, ties[to]})
	}
	return edges
}

// tieOf returns how an import ties a file to the module that it names, apart from what it uses there.
func tieOf(f File, imported syntax.Import) tie {
	switch bound := cmp.Or(imported.As, imported.Name); {
	case f.Language.Family == "c": // a header's macros can change anything
		return uses
	case bound == "" && !imported.All && f.Language.Family == "ecmascript": // imported for its effects
		return uses
	case bound != "" && len(f.Using(syntax.NewName(bound))) == 0, imported.All && f.Language.Family == "ecmascript":
		return handsOn
	}
	return takesThrough
}
