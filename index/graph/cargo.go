package graph

import (
	"cmp"
	"strings"
)

type cargoTarget struct{ Name, Path string }

type cargoManifest struct {
	Package, Lib cargoTarget
	Bin          []cargoTarget
}

func (g *Graph) cargoAt(manifest string) cargoManifest {
	return memo(g, memoKey{"Cargo.toml", manifest, ""}, func() cargoManifest { return readManifest(g, manifest, fromTOML[cargoManifest]) })
}

// crates returns the root file of each library in the workspace, by the name that code uses.
func (g *Graph) crates() map[string]string {
	return memo(g, memoKey{"crates", "", ""}, func() map[string]string {
		crates := map[string]string{}
		for _, manifest := range g.source.Named("Cargo.toml") {
			if file := g.cargoAt(manifest); file.Package.Name != "" {
				name := strings.ReplaceAll(cmp.Or(file.Lib.Name, file.Package.Name), "-", "_")
				crates[name] = join(folderOf(manifest), cmp.Or(file.Lib.Path, "src/lib.rs"))
			}
		}
		return crates
	})
}

// programsTestedBy returns, for an integration test, the root files of its package's programs.
// Cargo builds them for it to run, which takes no import.
func (g *Graph) programsTestedBy(test string) []string {
	manifest := g.above(folderOf(test), "Cargo.toml")
	dir := folderOf(manifest)
	if manifest == "" || !strings.HasPrefix(test, join(dir, "tests")+"/") {
		return nil
	}
	extra, _ := g.source.Folder(join(dir, "src/bin"))
	roots := append([]string{join(dir, "src/main.rs")}, extra...)
	for _, program := range g.cargoAt(manifest).Bin {
		roots = append(roots, join(dir, program.Path))
	}
	return filter(roots, g.source.Has)
}
