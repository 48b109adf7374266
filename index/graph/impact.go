package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// An Impact is what a change can affect, nearest first.
type Impact struct {
	Files []string // that depend on it
	Tests []string // that cover it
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
func (g *Graph) dependents() map[string][]edge {
	return memo(g, memoKey{"dependents", "", ""}, func() map[string][]edge {
		dependents := map[string][]edge{}
		for _, f := range g.source.Sources() {
			if f.Language.Family == "go" && IsTestData(f.Path) {
				continue // the go command does not build it
			}
			for _, e := range g.edges(f) {
				dependents[e.to] = append(dependents[e.to], edge{f.Path, e.tie})
			}
			// Those who import a package do not depend on its tests.
			if f.Language.Family == "go" && !IsTest(f.Path) {
				dependents[f.Path] = append(dependents[f.Path], edge{packageNode(folderOf(f.Path)), uses})
			}
		}
		return dependents
	})
}

// spread goes outwards from the seeds, one step of dependence at a time. The changed file is listed only as a test.
func (g *Graph) spread(seeds []string, changed string) Impact {
	dependents := g.dependents()
	var impact Impact
	var wave []edge
	for _, seed := range seeds {
		wave = append(wave, edge{seed, uses})
	}
	for listed, crossed := map[string]bool{}, map[string]bool{}; len(wave) > 0; {
		var next []edge
		for _, at := range wave {
			if !listed[at.to] {
				listed[at.to] = true
				impact.add(g.source.File(at.to), changed)
			}
			if at.tie != handsOn && !crossed[at.to] {
				crossed[at.to] = true
				next = append(next, filter(dependents[at.to], func(e edge) bool { return e.tie == uses || at.to == changed })...)
			}
		}
		// Of those equally far, the neighbours come first.
		away := func(e edge) string {
			if folderOf(e.to) == folderOf(seeds[0]) {
				return ""
			}
			return e.to
		}
		slices.SortFunc(next, func(a, b edge) int { return cmp.Or(strings.Compare(away(a), away(b)), strings.Compare(a.to, b.to)) })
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
