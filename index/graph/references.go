package graph

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"jarvis/index/syntax"
)

// A Reference is a line that uses a name.
type Reference struct {
	File File
	Line int
	Name string // as it is written there, which an import may have changed
	// Certain says that scope, imports and declared types show it to mean one of the definitions asked about.
	Certain bool
	Import  bool // the line only brings the name in, or passes it on
}

// References returns the lines that use, or may use, some definitions of a name, in
// path and line order. With no definitions, it returns every use of the name.
func (g *Graph) References(name string, targets []Definition) []Reference {
	var found []Reference
	wanted := map[ID]bool{}
	for _, target := range targets {
		wanted[target.ID()] = true
	}
	means := func(m meaning) bool {
		return slices.ContainsFunc(g.linked(m.definitions), func(d Definition) bool { return wanted[d.ID()] })
	}
	// The list grows with the other names that imports give it.
	for i, names := 0, []string{name}; i < len(names); i++ {
		key := syntax.NewName(names[i])
		consider := func(f File, r syntax.Reference, m meaning, isImport bool) {
			if sure := means(m); sure || key.Text == name && g.mayMean(f, r, m, targets) {
				found = append(found, Reference{f, r.Line, key.Text, sure && !m.guessed, isImport})
			}
		}
		for _, f := range g.source.Mentioning(key) {
			imports := g.imports(f)
			for _, index := range f.Using(key) {
				r := f.Reference(index)
				consider(f, r, g.resolve(f, index), slices.Contains(imports, syntax.Import{Name: r.Name, As: "default", Line: r.Line}))
			}
			for _, imported := range imports {
				if imported.Name != key.Text {
					continue
				}
				m := g.imported(f, imported)
				if imported.As != "default" || !slices.ContainsFunc(m.definitions, func(d Definition) bool { return d.File == f && d.Line == imported.Line }) {
					consider(f, syntax.Reference{Line: imported.Line, Form: syntax.Member, Object: syntax.None}, m, true)
				}
				if imported.As != "" && means(m) && !slices.Contains(names, imported.As) {
					names = append(names, imported.As)
				}
			}
		}
	}
	return byLine(found)
}

// byLine sorts references, and merges those of one line.
func byLine(references []Reference) (lines []Reference) {
	slices.SortStableFunc(references, func(a, b Reference) int { return cmp.Or(strings.Compare(a.File.Path, b.File.Path), a.Line-b.Line) })
	for _, r := range references {
		last := len(lines) - 1
		if last < 0 || lines[last].File != r.File || lines[last].Line != r.Line {
			lines = append(lines, r)
			continue
		}
		onlyImports := r.Import && lines[last].Import
		if r.Certain && !lines[last].Certain {
			lines[last] = r
		}
		lines[last].Import = onlyImports
	}
	return lines
}

// mayMean reports whether a reference that does not resolve to a target could still reach one.
func (g *Graph) mayMean(from File, r syntax.Reference, m meaning, targets []Definition) bool {
	return len(targets) == 0 || slices.ContainsFunc(targets, func(target Definition) bool {
		isMember := target.Kind == syntax.Method || target.Kind == syntax.Field
		family := from.Language.Family
		switch {
		case target.File.Language.Family != family, target.Local && target.File != from && !isMember:
			return false
		case family == "go" && !token.IsExported(target.Name) && folderOf(target.File.Path) != folderOf(from.Path):
			return false
		case m.known() && !m.guessed:
			return target.Kind == syntax.Method && len(m.definitions) > 0 && g.mayOverride(target, m.definitions[0])
		case r.Form == syntax.Plain:
			return !isMember || from.Language.ImplicitSelf
		case r.Object != syntax.None && from.Reference(r.Object).Name == target.File.Package(): // its import is missing, or leads nowhere
			return true
		}
		return isMember || r.Form == syntax.Key || family != "go" && family != "c" || target.Container != ""
	})
}

// mayOverride reports whether a call of called could run method instead.
func (g *Graph) mayOverride(method, called Definition) bool {
	base := g.ownerOf(called).definitions
	if called.Kind != syntax.Method || len(base) == 0 {
		return false
	}
	if base[0].Kind == syntax.Interface { // which some languages let a type meet without saying so
		return true
	}
	seen := map[ID]bool{}
	for queue := slices.Clone(g.ownerOf(method).definitions); len(queue) > 0 && method.File.Language.Family != "go"; queue = queue[1:] {
		if d := queue[0]; !seen[d.ID()] {
			seen[d.ID()] = true
			for _, reference := range d.File.Bases(d.Index) {
				queue = append(queue, g.resolve(d.File, reference).definitions...)
			}
		}
	}
	return seen[base[0].ID()]
}

// Targets returns the definitions that a name on a line means. It reports false if that is not settled.
func (g *Graph) Targets(f File, line int, name string) ([]Definition, bool) {
	key := syntax.NewName(name)
	if own := filter(f.Definitions(key), func(d Definition) bool { return d.Line == line }); len(own) > 0 {
		return g.linked(own), true
	}
	for _, index := range f.Using(key) {
		if f.Reference(index).Line == line {
			m := g.resolve(f, index)
			return g.linked(m.definitions), m.known()
		}
	}
	for _, imported := range g.imports(f) {
		if imported.Line == line && (imported.Name == name || imported.As == name) {
			m := g.imported(f, imported)
			return m.definitions, m.known()
		}
	}
	return nil, true // a local, or a word of a comment
}

// Uses returns the definitions in other files that a file refers to, or likely does, each once.
func (g *Graph) Uses(f File) []Definition {
	var used []Definition
	seen := map[ID]bool{}
	for index, r := range f.References() {
		m := g.resolve(f, index)
		// A macro's words take their meaning where it is expanded, so a guess would tie its header to strangers.
		if m.guessed && slices.ContainsFunc(g.around(f, r.Line), func(i int) bool { return f.Symbol(i).Kind == syntax.Macro }) {
			continue
		}
		for _, d := range g.linked(m.definitions) {
			if d.File != f && !seen[d.ID()] {
				seen[d.ID()], used = true, append(used, d)
			}
		}
	}
	return used
}
