package graph

import (
	"go/token"
	"path"
	"strings"

	"jarvis/index/syntax"
)

// In Go, a folder is a package, and go.mod files give folders their import paths.
type golang struct{}

type goModule struct{ dir, path string }

func (g *Graph) goModuleAt(manifest string) goModule {
	return memo(g, memoKey{"go.mod", manifest, ""}, func() goModule {
		return goModule{folderOf(manifest), g.source.Gist(manifest, func() string { return readManifest(g, manifest, fromGoMod) })}
	})
}

// folder returns where the module would have a package.
func (m goModule) folder(importPath string) (string, bool) {
	if m.path == "std" { // the one module whose packages have no prefix
		return join(m.dir, importPath), true
	}
	rest, ok := strings.CutPrefix(importPath+"/", m.path+"/")
	return join(m.dir, rest), ok && m.path != ""
}

func (golang) open(g *Graph, from File, imported syntax.Import) meaning {
	dir := folderOf(from.Path)
	manifest := memo(g, memoKey{"nearest go.mod", dir, ""}, func() string { return g.above(dir, "go.mod") })
	return memo(g, memoKey{"go import", manifest, imported.Module}, func() meaning {
		own := g.goModuleAt(manifest)
		places := []string{join(own.dir, "vendor", imported.Module)}
		if dir, ok := own.folder(imported.Module); ok {
			places = append(places, dir)
		}
		if m := g.goPackage(places); m.known() {
			return m
		}
		// A go.work file or a replace line can only point at a module that is here, so all of them count.
		for _, other := range memo(g, memoKey{"go.mod files", "", ""}, func() []string { return g.source.Named("go.mod") }) {
			if strings.Contains(other, "testdata/") {
				continue
			}
			if dir, ok := g.goModuleAt(other).folder(imported.Module); ok {
				places = append(places, dir)
			}
		}
		if m := g.goPackage(places); m.known() || own.path == "" && strings.Contains(imported.Module, ".") {
			return m // with no module path, there is no telling whose it is
		}
		return dependency
	})
}

func (g *Graph) goPackage(places []string) meaning {
	for _, dir := range places {
		if _, exists := g.source.Folder(dir); exists {
			return meaning{module: &module{place: dir}}
		}
	}
	return meaning{}
}

func (s golang) bare(g *Graph, from File, imported syntax.Import, name string) meaning {
	// A package is named for the end of its path, give or take a version and a prefix such as go-.
	base := path.Base(imported.Module)
	if len(base) > 1 && base[0] == 'v' && strings.Trim(base[1:], "0123456789") == "" && base != name {
		base = path.Base(path.Dir(imported.Module))
	}
	if base == name {
		return s.open(g, from, imported)
	}
	if !strings.Contains(strings.ReplaceAll(base, "-", ""), name) {
		return meaning{}
	}
	opened := s.open(g, from, imported)
	if opened.module != nil && !opened.foreign {
		if files, _ := g.source.Folder(opened.module.place); hasPackage(g, files, name) {
			return opened
		}
	} else if strings.ContainsAny(base, "-.") && !s.nearby(g, from, 0, name).known() {
		return opened
	}
	return meaning{}
}

func hasPackage(g *Graph, files []string, name string) bool {
	for _, file := range files {
		if f := g.source.File(file); f.Facts != nil && f.Package() != "" && f.Package() != "main" && !IsTest(file) {
			return f.Package() == name
		}
	}
	return false
}

func (g *Graph) inFolder(dir, name string) []Definition {
	return memo(g, memoKey{"in folder", dir, name}, func() []Definition {
		key := syntax.NewName(name)
		return filter(definitionsIn(g.source.DefiningIn(dir, key), key), func(d Definition) bool { return d.File.Language.Family == "go" })
	})
}

func (g *Graph) inPackage(f File, container, name string) []Definition {
	return filter(g.inFolder(folderOf(f.Path), name), func(d Definition) bool {
		return d.Container == container && !d.Local && d.File.Package() == f.Package()
	})
}

func (golang) nearby(g *Graph, from File, _ int, name string) meaning {
	return defined(g.inPackage(from, "", name))
}

// What is left is predeclared, or the name of a package that could not be found.
func (golang) otherwise(_ *Graph, _ File, name string) meaning {
	return meaning{foreign: !token.IsExported(name)}
}

func (golang) inside(g *Graph, m module, name string) meaning {
	return defined(filter(g.inFolder(m.place, name), func(d Definition) bool {
		return d.Container == "" && !d.Local && d.File.Package() != "main" && !strings.HasSuffix(d.File.Package(), "_test")
	}))
}

func (golang) scattered(g *Graph, owner Definition, name string) []Definition {
	return g.inPackage(owner.File, owner.Qualified(), name)
}

// onlyUnexportedMember settles x.name without x's type: only this package can have that member, and it has one.
func onlyUnexportedMember(g *Graph, from File, name string) meaning {
	if token.IsExported(name) {
		return meaning{}
	}
	return memo(g, memoKey{"only member", from.Path, name}, func() meaning {
		members := filter(g.inFolder(folderOf(from.Path), name), func(d Definition) bool {
			return (d.Kind == syntax.Field || d.Kind == syntax.Method) && d.File.Package() == from.Package() &&
				(d.File == from || !d.Local && (IsTest(from.Path) || !IsTest(d.File.Path)))
		})
		for _, d := range members {
			if d.Container != members[0].Container {
				return meaning{}
			}
		}
		return defined(members)
	})
}
