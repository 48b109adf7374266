package graph

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"

	"jarvis/index/syntax"
)

// Declared types can lead in circles. Real chains are far shorter than this.
const maxDepth = 24

// resolve returns what one reference of a file means.
func (g *Graph) resolve(f File, index int) meaning {
	if g.depth >= maxDepth {
		return meaning{}
	}
	g.depth++
	defer func() { g.depth-- }()
	r := f.Reference(index)
	if r.Form == syntax.Plain {
		return g.plain(f, r.Line, r.Name)
	}
	var m meaning
	if r.Object != syntax.None {
		m = g.memberOfReference(f, r.Object, r.Name)
	}
	if !m.known() && r.Object == index-1 && index > 0 { // as in HashMap::new, where the type is a dependency's
		object := f.Reference(r.Object)
		m.foreign = object.Form == syntax.Plain && object.Line == r.Line && token.IsExported(object.Name) && g.plain(f, r.Line, object.Name).foreign
	}
	if r.Form == syntax.Key && len(m.definitions) == 0 { // it may be the key of a map
		if key := g.plain(f, r.Line, r.Name); len(key.definitions) > 0 && (key.definitions[0].Kind == syntax.Constant || key.definitions[0].Kind == syntax.Variable) {
			return key
		}
	}
	if !m.known() && f.Language.Family == "go" {
		return onlyUnexportedMember(g, f, r.Name)
	}
	return m
}

// plain returns what a name on its own means at a line.
func (g *Graph) plain(f File, line int, name string) meaning {
	if slices.Contains(f.Language.Self, name) {
		return g.self(f, line)
	}
	if own := g.namesakes(f, name); f.Language.ImplicitSelf || own.nested() {
		if m := g.enclosed(f, line, name, own); m.known() {
			return m
		}
	}
	if m := g.visible(f, name); m.known() {
		return m
	}
	if m := systemOf(f).nearby(g, f, line, name); m.known() {
		return m
	}
	return systemOf(f).otherwise(g, f, name)
}

// enclosed looks for a name in the symbols around a line, from the inside out.
func (g *Graph) enclosed(f File, line int, name string, own namesakes) meaning {
	inFunction := false
	for _, i := range slices.Backward(g.around(f, line)) {
		outer := f.definition(i)
		isFunction := outer.Kind == syntax.Function || outer.Kind == syntax.Method
		var m meaning
		switch {
		case isFunction, outer.Kind == syntax.Module, outer.Kind == syntax.Class && !inFunction && f.Language.Family == "python":
			m = defined(filter(own.in(outer.Qualified()), func(d Definition) bool {
				return !isFunction || d.Kind != syntax.Field && d.Kind != syntax.Method
			}))
		case outer.Kind.IsType() && f.Language.ImplicitSelf:
			m = g.member(outer, name)
		}
		if !m.known() && outer.Kind == syntax.Method && f.Language.ImplicitSelf && lastPart(outer.Container) != name {
			m = g.memberOf(g.ownerOf(outer), name) // which need not enclose it
		}
		// A constructor has its type's name, but that name means the type.
		if m.definitions = filter(m.definitions, func(d Definition) bool { return lastPart(d.Container) != name }); len(m.definitions) > 0 {
			return m
		}
		inFunction = inFunction || isFunction
	}
	return meaning{}
}

// visible returns what a file defines at its top level, or imports, under a name.
func (g *Graph) visible(f File, name string) meaning {
	return memo(g, memoKey{"visible", f.Path, name}, func() meaning {
		if own := g.namesakes(f, name).in(""); len(own) > 0 {
			return defined(own)
		}
		imports := g.imports(f)
		for _, imported := range imports {
			var m meaning
			if bound := cmp.Or(imported.As, imported.Name); bound == name {
				m = g.imported(f, imported)
			} else if bound == "" && !imported.All {
				m = systemOf(f).bare(g, f, imported, name)
			}
			if m.known() {
				return m
			}
		}
		if f.Language.Family == "c" || f.Language.Family == "jvm" {
			return meaning{} // their systems rank what is nearby against whole imports
		}
		return g.fromWholeImports(f, name)
	})
}

func (g *Graph) fromWholeImports(f File, name string) meaning {
	for _, imported := range g.imports(f) {
		if imported.All {
			if m := g.through(f, systemOf(f).open(g, f, imported), name); m.known() && !m.foreign {
				return m
			}
		}
	}
	return meaning{}
}

// imported returns what an import brings in.
func (g *Graph) imported(f File, imported syntax.Import) meaning {
	if imported.Module == "" && imported.Name != "" {
		return g.plain(f, imported.Line, imported.Name)
	}
	opened := systemOf(f).open(g, f, imported)
	if imported.Name == "" {
		return opened
	}
	m := g.through(f, opened, imported.Name)
	if !m.known() && imported.Name == "default" {
		return opened // a module with no default export stands for itself
	}
	return m
}

// through returns a member of what an import opened.
func (g *Graph) through(from File, opened meaning, name string) meaning {
	switch m := opened.module; {
	case opened.foreign:
		return foreign
	case m == nil:
		return g.memberOf(opened, name)
	case m.container != "":
		if own := g.namesakes(m.file, name).in(m.container); len(own) > 0 {
			return defined(own)
		}
		fallthrough // its imports are recorded as the file's
	case m.file.Facts != nil:
		if found := g.visible(m.file, name); found.known() && !slices.ContainsFunc(found.definitions, func(d Definition) bool { return d.Local }) {
			return found
		}
	}
	if found := systemOf(from).inside(g, *opened.module, name); found.known() {
		return found
	}
	return g.memberOf(defined(opened.definitions), name)
}

// self returns the type whose code is at a line.
func (g *Graph) self(f File, line int) meaning {
	for _, i := range slices.Backward(g.around(f, line)) {
		switch d := f.definition(i); {
		case d.Kind == syntax.Method && d.Container != "":
			return g.ownerOf(d)
		case d.Kind.IsType() && d.Kind != syntax.Type:
			return defined([]Definition{d})
		}
	}
	return systemOf(f).nearby(g, f, line, "self")
}

// ownerOf returns the type that a member belongs to.
func (g *Graph) ownerOf(member Definition) meaning {
	return memo(g, memoKey{"owner", member.File.Path, member.Container}, func() meaning {
		name := lastPart(member.Container)
		if own := g.namesakes(member.File, name).in(outerPart(member.Container)); len(own) > 0 {
			return defined(own)
		}
		return g.plain(member.File, member.Line, name)
	})
}

// memberOfReference returns a member of what a reference names, or of that thing's type.
func (g *Graph) memberOfReference(f File, index int, name string) meaning {
	// Option, Result and Box count as what they hold, so the calls that open them change nothing.
	for r := f.Reference(index); f.Language.Family == "rust" && r.Object != syntax.None && slices.Contains(unwrappers, r.Name); r = f.Reference(index) {
		index = r.Object
	}
	switch object := g.resolve(f, index); {
	case object.module != nil:
		return g.through(f, object, name)
	case object.foreign && f.Reference(index).WholeType:
		return foreign
	default: // including a foreign function, which may be generic and return one of ours
		return g.memberOf(object, name)
	}
}

func (g *Graph) memberOf(object meaning, name string) meaning {
	// Several definitions are overloads, or variants for other platforms.
	const maxTried = 8
	for _, d := range object.definitions[:min(len(object.definitions), maxTried)] {
		if m := g.member(d, name); m.known() {
			m.guessed = m.guessed || object.guessed
			return m
		}
	}
	return meaning{}
}

// member returns a member of a type or namespace, or of a value's type or a function's result.
func (g *Graph) member(owner Definition, name string) meaning {
	return memo(g, memoKey{name, owner.File.Path, strconv.Itoa(owner.Index)}, func() meaning {
		f := owner.File
		if owner.Kind != syntax.Function && owner.Kind != syntax.Method {
			own := g.namesakes(f, name).in(owner.Qualified())
			if len(own) == 0 && !owner.Local && (owner.Kind.IsType() || owner.Kind == syntax.Module) {
				own = systemOf(f).scattered(g, owner, name)
			}
			if len(own) > 0 {
				return defined(own)
			}
		}
		if owner.Kind == syntax.Module && f.Language.Family == "rust" {
			return g.through(f, rust{}.enter(g, owner), name)
		}
		var found meaning
		for _, reference := range append(f.Bases(owner.Index), owner.Type) {
			if reference != syntax.None {
				m := g.memberOfReference(f, reference, name)
				if len(m.definitions) > 0 || m.module != nil {
					return m
				}
				found.foreign = found.foreign || m.foreign && (f.Language.Family == "go" || reference == owner.Type)
			}
		}
		if next := owner.Index + 1; owner.Type == syntax.None && next < f.SymbolCount() {
			// As in `typedef struct s {…} t`, the type is defined in place.
			if inner := f.definition(next); inner.Kind.IsType() && inner.Start < owner.Body && inner.Container == owner.Container {
				return g.member(inner, name)
			}
		}
		return found
	})
}
