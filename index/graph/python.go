package graph

import (
	"slices"
	"strings"

	"jarvis/index/syntax"
)

// In Python, a file is a module and a folder a package, found under one of a few roots.
type python struct{ basic }

func (s python) open(g *Graph, from File, imported syntax.Import) meaning {
	dir := folderOf(from.Path)
	return memo(g, memoKey{"python import", dir, imported.Module}, func() meaning {
		name := strings.TrimLeft(imported.Module, ".")
		relative := strings.ReplaceAll(name, ".", "/")
		if dots := len(imported.Module) - len(name); dots > 0 {
			return s.at(g, join(dir, strings.Repeat("../", dots-1), relative))
		}
		var namespace meaning // a folder with no __init__.py loses to a real module under any root
		for _, root := range s.roots(g, dir) {
			m := s.at(g, join(root, relative))
			if m.known() && m.module.file.Facts != nil {
				return m
			} else if !namespace.known() {
				namespace = m
			}
		}
		if namespace.known() {
			return namespace
		}
		return dependency
	})
}

// roots returns the folders that may be on the path of code in dir, likeliest first.
func (python) roots(g *Graph, dir string) []string {
	var roots []string
	for ; ; dir = folderOf(dir) {
		if !g.source.Has(join(dir, "__init__.py")) || dir == "" {
			roots = append(roots, dir, join(dir, "src"), join(dir, "lib"))
		}
		if dir == "" {
			break
		}
	}
	return append(roots, memo(g, memoKey{"python projects", "", ""}, func() (projects []string) {
		for _, manifest := range slices.Concat(g.source.Named("pyproject.toml"), g.source.Named("setup.py")) {
			projects = append(projects, folderOf(manifest), join(folderOf(manifest), "src"))
		}
		return projects
	})...)
}

func (python) at(g *Graph, place string) meaning {
	if f := g.firstFile(join(place, "__init__.py"), join(place, "__init__.pyi")); f.Facts != nil {
		return meaning{module: &module{file: f, place: place}}
	}
	if f := g.firstFile(place+".py", place+".pyi"); f.Facts != nil {
		return meaning{module: &module{file: f, place: place}}
	}
	if _, exists := g.source.Folder(place); exists {
		return meaning{module: &module{place: place}}
	}
	return meaning{}
}

// `import a.b` binds a.
func (s python) bare(g *Graph, from File, imported syntax.Import, name string) meaning {
	if first, _, _ := strings.Cut(imported.Module, "."); first == name {
		return s.open(g, from, syntax.Import{Module: name})
	}
	return meaning{}
}

func (s python) inside(g *Graph, m module, name string) meaning { return s.at(g, join(m.place, name)) }

func (python) otherwise(g *Graph, from File, _ string) meaning {
	return meaning{foreign: !slices.ContainsFunc(g.imports(from), func(i syntax.Import) bool { return i.All })}
}

func (python) scattered(*Graph, Definition, string) []Definition { return nil }
