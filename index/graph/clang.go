package graph

import (
	"path"
	"slices"
	"strings"

	"jarvis/index/syntax"
)

// In C and C++ a file sees what it includes, at any depth, and the linker joins a prototype to its definition.
type clang struct{ basic }

// Include paths are set by builds that cannot be read. The nearest header whose path ends right stands in for them.
func (clang) open(g *Graph, from File, imported syntax.Import) meaning {
	dir := folderOf(from.Path)
	return memo(g, memoKey{"include", dir, imported.Module}, func() meaning {
		if f := g.source.File(join(dir, imported.Module)); f.Facts != nil {
			return moduleOf(f)
		}
		base, best := path.Base(imported.Module), ""
		for _, candidate := range memo(g, memoKey{"named", base, ""}, func() []string { return g.source.Named(base) }) {
			if strings.HasSuffix("/"+candidate, "/"+strings.TrimLeft(imported.Module, "./")) && (best == "" || closer(candidate, best, from.Path)) {
				best = candidate
			}
		}
		if best == "" {
			return dependency
		}
		return moduleOf(g.source.File(best))
	})
}

func closer(a, b, to string) bool {
	shared := func(name string) int {
		n := 0
		for n < len(name) && n < len(to) && name[n] == to[n] {
			n++
		}
		return strings.Count(name[:n], "/")
	}
	return shared(a) > shared(b) || shared(a) == shared(b) && strings.Count(a, "/") < strings.Count(b, "/")
}

// included returns a file and all that it includes.
func (s clang) included(g *Graph, from File) map[*syntax.Facts]bool {
	return memo(g, memoKey{"included", from.Path, ""}, func() map[*syntax.Facts]bool {
		seen := map[*syntax.Facts]bool{from.Facts: true}
		for queue := []File{from}; len(queue) > 0; queue = queue[1:] {
			for _, imported := range g.imports(queue[0]) {
				if m := s.open(g, queue[0], imported).module; m != nil && m.file.Facts != nil && !seen[m.file.Facts] {
					seen[m.file.Facts], queue = true, append(queue, m.file)
				}
			}
		}
		return seen
	})
}

func (s clang) nearby(g *Graph, from File, _ int, name string) meaning {
	return memo(g, memoKey{"c nearby", from.Path, name}, func() meaning {
		included := s.included(g, from)
		return defined(filter(g.everywhere(name, "c"), func(d Definition) bool { return included[d.File.Facts] && g.isGlobal(d) }))
	})
}

// linked adds to prototypes the definitions that they declare.
func (g *Graph) linked(definitions []Definition) []Definition {
	if len(definitions) == 0 || definitions[0].File.Language.Family != "c" || slices.ContainsFunc(definitions, func(d Definition) bool { return !d.Declares }) {
		return definitions
	}
	prototype := definitions[0]
	return append(slices.Clip(definitions), filter(g.everywhere(prototype.Name, "c"), func(d Definition) bool {
		return !d.Declares && !d.Local && d.Kind != syntax.Macro && lastPart(d.Container) == lastPart(prototype.Container)
	})...)
}
