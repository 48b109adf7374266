package graph

import (
	"maps"
	"path"
	"slices"
	"strings"

	"jarvis/index/syntax"
)

// In JavaScript and TypeScript a file is a module. It is named by a relative
// path, by the paths of a tsconfig.json, or as a package of the workspace.
type ecmascript struct{ basic }

func (s ecmascript) open(g *Graph, from File, imported syntax.Import) meaning {
	dir, name := folderOf(from.Path), imported.Module
	m := memo(g, memoKey{"ecmascript import", dir, name}, func() meaning {
		if name == "." || name == ".." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
			return moduleOf(s.at(g, join(dir, name)))
		}
		for _, place := range slices.Concat(s.settings(g, g.above(dir, "tsconfig.json", "jsconfig.json")).places(name), s.inPackages(g, name)) {
			if f := s.at(g, place); f.Facts != nil {
				return moduleOf(f)
			}
		}
		if s.mayBeAlias(g, name) {
			return meaning{}
		}
		return dependency
	})
	if imported.Name == "" && imported.As != "" && m.module != nil && !m.foreign {
		m.definitions = g.visible(m.module.file, "default").definitions // what require() gives may be called
	}
	return m
}

// mayBeAlias reports whether a name that leads to no file could still be the workspace's
// own, through a bundler's settings or a manifest that does not parse.
func (s ecmascript) mayBeAlias(g *Graph, name string) bool {
	if name == "" || strings.ContainsAny(name[:1], "~#$/") {
		return true
	}
	parts := strings.Split(name, "/")
	if len(parts) == 1 && name[0] != '@' || strings.Contains(name, ":") {
		return false
	}
	pkg := parts[0]
	if name[0] == '@' && len(parts) > 1 {
		pkg += "/" + parts[1]
	}
	return !slices.ContainsFunc(s.packages(g), func(p nodePackage) bool {
		return p.Dependencies[pkg] != nil || p.DevDependencies[pkg] != nil || p.PeerDependencies[pkg] != nil
	})
}

func (ecmascript) at(g *Graph, place string) File {
	candidates := []string{place}
	stems := []string{place, join(place, "index")}
	if extension := path.Ext(place); strings.Contains(extension, "js") { // TypeScript is imported by the name of its output
		stem := strings.TrimSuffix(place, extension)
		candidates, stems = []string{stem + strings.Replace(extension, "js", "ts", 1), place}, append(stems, stem)
	}
	for _, stem := range stems {
		for _, extension := range []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".d.ts"} {
			candidates = append(candidates, stem+extension)
		}
	}
	return g.firstFile(candidates...)
}

type tsconfig struct {
	Extends         any
	References      []struct{ Path string }
	CompilerOptions struct {
		BaseURL *string
		Paths   map[string][]string
	}
}

// compilerPaths are what a tsconfig.json says of names that are not relative.
type compilerPaths struct {
	base      []string // baseUrl, if it is set
	paths     map[string][]string
	pathsFrom string
}

func (s ecmascript) settings(g *Graph, manifest string) compilerPaths {
	return memo(g, memoKey{"tsconfig", manifest, ""}, func() (settings compilerPaths) {
		file := readManifest(g, manifest, fromJSON[tsconfig])
		dir, inherited := folderOf(manifest), texts(file.Extends)
		for _, reference := range file.References {
			inherited = slices.Insert(inherited, 0, reference.Path) // where a project splits its settings in two
		}
		for _, other := range inherited {
			parent := s.settings(g, strings.TrimSuffix(join(dir, other), ".json")+".json")
			if parent.base != nil {
				settings.base = parent.base
			}
			if parent.paths != nil {
				settings.paths, settings.pathsFrom = parent.paths, parent.pathsFrom
			}
		}
		if options := file.CompilerOptions; options.BaseURL != nil {
			settings.base = []string{join(dir, *options.BaseURL)}
		}
		if options := file.CompilerOptions; options.Paths != nil {
			settings.paths, settings.pathsFrom = options.Paths, dir
		}
		return settings
	})
}

func (c compilerPaths) places(name string) []string {
	from := append(slices.Clip(c.base), c.pathsFrom)[0]
	var places []string
	// Longest first, so that the most exact pattern wins.
	for _, pattern := range slices.SortedFunc(maps.Keys(c.paths), func(a, b string) int { return strings.Compare(b, a) }) {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		middle, starts := strings.CutPrefix(name, prefix)
		middle, ends := strings.CutSuffix(middle, suffix)
		if starts && ends && (wild || middle == "") {
			for _, target := range c.paths[pattern] {
				places = append(places, join(from, strings.Replace(target, "*", middle, 1)))
			}
		}
	}
	for _, base := range c.base {
		places = append(places, join(base, name))
	}
	return places
}

type nodePackage struct {
	Name                                 string
	Source, Exports, Module, Main, Types any
	dir                                  string

	Dependencies, DevDependencies, PeerDependencies map[string]any
}

func (ecmascript) packages(g *Graph) []nodePackage {
	return memo(g, memoKey{"package.json files", "", ""}, func() (all []nodePackage) {
		for _, manifest := range g.source.Named("package.json") {
			if !InFolder(manifest, "node_modules") {
				p := readManifest(g, manifest, fromJSON[nodePackage])
				p.dir = folderOf(manifest)
				all = append(all, p)
			}
		}
		return all
	})
}

// inPackages returns where a name may be among the workspace's own packages.
func (s ecmascript) inPackages(g *Graph, name string) []string {
	var places []string
	for _, p := range s.packages(g) {
		rest, ok := strings.CutPrefix(name+"/", p.Name+"/")
		if !ok || p.Name == "" {
			continue
		}
		// A manifest often names only built files, so the usual places of sources come too.
		entries := []string{join("src", rest), rest}
		if exports, byPath := p.Exports.(map[string]any); byPath && exports[strings.TrimSuffix("./"+rest, "/")] != nil {
			entries = append(texts(exports[strings.TrimSuffix("./"+rest, "/")]), entries...)
		} else if rest == "" {
			entries = append(texts([]any{p.Source, p.Exports, p.Module, p.Main, p.Types}), entries...)
		}
		for _, entry := range entries {
			places = append(places, join(p.dir, entry))
		}
	}
	return places
}

// texts returns the strings anywhere in a JSON value.
func texts(value any) []string {
	var all []string
	switch value := value.(type) {
	case string:
		all = append(all, value)
	case []any:
		for _, item := range value {
			all = append(all, texts(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = append(all, texts(value[key])...)
		}
	}
	return all
}

// A file with no imports may be a script, whose names are shared with other scripts.
func (s ecmascript) otherwise(g *Graph, from File, name string) meaning {
	if len(g.imports(from)) > 0 {
		return meaning{}
	}
	m := s.basic.otherwise(g, from, name)
	m.definitions = filter(m.definitions, func(d Definition) bool { return len(g.imports(d.File)) == 0 })
	return m
}

func (ecmascript) scattered(*Graph, Definition, string) []Definition { return nil }
