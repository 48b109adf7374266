// Package graph works out what names mean across files: which definition a
// reference is to, and what depends on what.
//
// It follows scopes, imports and declared types, and checks no types. Where
// those do not settle a reference it says so, and never guesses silently.
package graph

import (
	"path"
	"strings"

	"jarvis/index/syntax"
)

// A File is a parsed source file. Files are comparable, and the zero File is none.
type File struct {
	Path     string
	Language *syntax.Language
	*syntax.Facts
}

// A Definition is one symbol of a file.
type Definition struct {
	File  File
	Index int
	syntax.Symbol
}

func (f File) definition(index int) Definition { return Definition{f, index, f.Symbol(index)} }

// Definitions returns the file's symbols with a name.
func (f File) Definitions(name syntax.Name) []Definition {
	var found []Definition
	for _, index := range f.Defining(name) {
		found = append(found, f.definition(index))
	}
	return found
}

// Where returns the file's symbols that pass a test.
func (f File) Where(test func(syntax.Symbol) bool) []Definition {
	var found []Definition
	for index, symbol := range f.Symbols() {
		if test(symbol) {
			found = append(found, Definition{f, index, symbol})
		}
	}
	return found
}

// ID identifies a definition within a snapshot.
type ID struct {
	Facts *syntax.Facts
	Index int
}

// ID returns the definition's identity.
func (d Definition) ID() ID { return ID{d.File.Facts, d.Index} }

// A Source is the snapshot that a Graph reads. Its lists are in path order.
type Source interface {
	// File parses a listed source file, or returns the zero File.
	File(path string) File
	Has(path string) bool
	Read(path string) (string, error)
	// Gist returns what derive says of a file. Unless that is "", it is asked once for each version of the file.
	Gist(path string, derive func() string) string
	// Folder returns the files directly in a folder, and whether the folder exists.
	Folder(dir string) ([]string, bool)
	// Named returns the files with a base name.
	Named(base string) []string
	// Defining returns the files that define a name; DefiningIn, only those directly in a folder.
	Defining(name syntax.Name) []File
	DefiningIn(dir string, name syntax.Name) []File
	Mentioning(name syntax.Name) []File
	Sources() []File
}

// A Graph answers questions about one snapshot. It remembers what it has worked
// out, is meant for one query, and is not safe for concurrent use.
type Graph struct {
	source   Source
	memos    map[memoKey]any
	broken   map[string]error // by manifest
	depth    int
	searches int
	byName   map[string][]Definition // complete, once it is not nil
}

// New returns the graph of a snapshot.
func New(source Source) *Graph {
	return &Graph{source: source, memos: map[memoKey]any{}, broken: map[string]error{}}
}

type memoKey struct {
	question       string
	subject, about string
}

// memo answers a question once. While it is being answered, as in an import cycle, the answer is the zero value.
func memo[T any](g *Graph, key memoKey, answer func() T) T {
	if known, ok := g.memos[key]; ok {
		value, _ := known.(T)
		return value
	}
	g.memos[key] = nil
	value := answer()
	g.memos[key] = value
	return value
}

// everywhere returns all definitions of a name that a family of languages has.
func (g *Graph) everywhere(name, family string) []Definition {
	// Each search passes over every file. After many, one pass for all names is cheaper.
	const maxSearches = 100
	return memo(g, memoKey{"everywhere", name, family}, func() (found []Definition) {
		if g.searches++; g.searches == maxSearches {
			g.byName = map[string][]Definition{}
			for _, f := range g.source.Sources() {
				for i := 0; i < f.SymbolCount() && f.Language.Family != "go"; i++ { // Go looks only in packages
					d := f.definition(i)
					g.byName[d.Name] = append(g.byName[d.Name], d)
				}
			}
		}
		all := g.byName[name]
		if g.byName == nil {
			key := syntax.NewName(name)
			all = definitionsIn(g.source.Defining(key), key)
		}
		return filter(all, func(d Definition) bool { return d.File.Language.Family == family })
	})
}

func definitionsIn(files []File, name syntax.Name) []Definition {
	var found []Definition
	for _, f := range files {
		found = append(found, f.Definitions(name)...)
	}
	return found
}

func (g *Graph) imports(f File) []syntax.Import {
	return memo(g, memoKey{"imports", f.Path, ""}, f.Imports)
}

// firstFile returns the first of the paths that is a source file.
func (g *Graph) firstFile(paths ...string) File {
	for _, candidate := range paths {
		if f := g.source.File(candidate); f.Facts != nil {
			return f
		}
	}
	return File{}
}

// above returns the nearest file with one of the names, in dir or a folder above it.
func (g *Graph) above(dir string, names ...string) string {
	for ; ; dir = folderOf(dir) {
		for _, name := range names {
			if candidate := path.Join(dir, name); g.source.Has(candidate) {
				return candidate
			}
		}
		if dir == "" {
			return ""
		}
	}
}

// folderOf is path.Dir, with "" for the root.
func folderOf(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// join is path.Join, with "" for the root.
func join(parts ...string) string {
	if joined := path.Join(parts...); joined != "." {
		return joined
	}
	return ""
}

func lastPart(qualified string) string { return qualified[strings.LastIndexByte(qualified, '.')+1:] }

func outerPart(qualified string) string {
	return qualified[:max(strings.LastIndexByte(qualified, '.'), 0)]
}

// filter returns a new list of the items that pass.
func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
