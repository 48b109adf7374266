package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"jarvis/index/syntax"
)

// In Rust, `mod` lines make a tree of files, and Cargo.toml files name the roots of those trees.
type rust struct{ basic }

var unwrappers = []string{"unwrap", "expect", "clone", "as_ref", "as_mut"}

func (s rust) open(g *Graph, from File, imported syntax.Import) meaning {
	segments := strings.Split(imported.Module, "::")
	m := s.nearby(g, from, imported.Line, segments[0])
	if !m.known() {
		if m = g.plain(from, imported.Line, segments[0]); !m.known() {
			return dependency
		}
	}
	for _, segment := range segments[1:] {
		m = g.through(from, m, segment)
	}
	return m
}

func (s rust) nearby(g *Graph, from File, line int, name string) meaning {
	switch name {
	case "self", "super":
		here := module{file: from}
		for _, i := range g.around(from, line) {
			if outer := from.Symbol(i); outer.Kind == syntax.Module {
				here.container = outer.Qualified()
			}
		}
		if name == "super" {
			return s.inside(g, here, name)
		}
		return meaning{module: &here}
	case "crate":
		for range maxDepth {
			from = cmp.Or(s.parent(g, from), from)
		}
		return moduleOf(from)
	case "std", "core", "alloc":
		return dependency
	}
	return moduleOf(g.source.File(g.crates()[name]))
}

func (s rust) inside(g *Graph, m module, name string) meaning {
	switch {
	case name != "super":
		return meaning{}
	case m.container != "":
		return meaning{module: &module{file: m.file, container: outerPart(m.container)}}
	}
	return moduleOf(s.parent(g, m.file))
}

func (rust) otherwise(*Graph, File, string) meaning { return meaning{} }

// enter returns the module that a `mod` line declares or holds.
func (rust) enter(g *Graph, declared Definition) meaning {
	if declared.LastLine > declared.Line {
		return meaning{module: &module{file: declared.File, container: declared.Qualified()}}
	}
	var candidates []string
	for _, dir := range []string{strings.TrimSuffix(declared.File.Path, ".rs"), folderOf(declared.File.Path)} {
		place := join(dir, strings.ReplaceAll(declared.Qualified(), ".", "/"))
		candidates = append(candidates, place+".rs", place+"/mod.rs")
	}
	return moduleOf(g.firstFile(slices.DeleteFunc(candidates, func(c string) bool { return c == declared.File.Path })...))
}

// parent returns the file whose `mod` line declares a file, or none for the root of a crate.
func (rust) parent(g *Graph, f File) File {
	return memo(g, memoKey{"rust parent", f.Path, ""}, func() File {
		place := strings.TrimSuffix(strings.TrimSuffix(f.Path, ".rs"), "/mod")
		dir, name := folderOf(place), syntax.NewName(path.Base(place))
		usual := []File{g.source.File(dir + ".rs"), g.source.File(join(dir, "mod.rs")), g.source.File(join(dir, "lib.rs"))}
		for _, candidate := range append(usual, g.source.DefiningIn(dir, name)...) {
			if candidate.Facts != nil && candidate != f &&
				slices.ContainsFunc(candidate.Definitions(name), func(d Definition) bool { return d.Kind == syntax.Module && d.LastLine == d.Line }) {
				return candidate
			}
		}
		return File{}
	})
}
