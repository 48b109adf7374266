package graph

import (
	"strings"

	"jarvis/index/syntax"
)

// In Java and Kotlin each file says which package it is in, so source roots need no finding.
type jvm struct{ basic }

func (s jvm) open(g *Graph, from File, imported syntax.Import) meaning {
	name := imported.Module
	// A path may go on into a class, for its static members and nested types.
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && (imported.Name == "" && !imported.All || name[dot+1:] != strings.ToLower(name[dot+1:])) {
		return g.through(from, s.open(g, from, syntax.Import{Module: name[:dot], All: true}), name[dot+1:])
	}
	return meaning{module: &module{place: name}}
}

func (s jvm) bare(g *Graph, from File, imported syntax.Import, name string) meaning {
	if lastPart(imported.Module) == name {
		return s.open(g, from, imported)
	}
	return meaning{}
}

func (jvm) inside(g *Graph, m module, name string) meaning {
	found := filter(g.everywhere(name, "jvm"), func(d Definition) bool { return d.Container == "" && !d.Local && d.File.Package() == m.place })
	return meaning{definitions: found, foreign: len(found) == 0}
}

func (s jvm) nearby(g *Graph, from File, _ int, name string) meaning {
	return memo(g, memoKey{"jvm nearby", from.Path, name}, func() meaning {
		if m := s.inside(g, module{place: from.Package()}, name); !m.foreign {
			return m
		}
		return g.fromWholeImports(from, name)
	})
}

func (jvm) otherwise(*Graph, File, string) meaning { return meaning{} }

// Only Kotlin has extensions.
func (s jvm) scattered(g *Graph, owner Definition, name string) []Definition {
	return filter(s.basic.scattered(g, owner, name), func(d Definition) bool { return d.File.Language.Name == "kotlin" })
}
