package graph

import (
	"slices"

	"jarvis/index/syntax"
)

// A meaning is what a name stands for. The zero meaning is unknown.
type meaning struct {
	definitions []Definition
	module      *module
	foreign     bool // it is outside the workspace: a builtin, or from a dependency
	guessed     bool // it rests on a name being unique, not on scope and imports
}

var foreign = meaning{foreign: true}

func defined(definitions []Definition) meaning { return meaning{definitions: definitions} }

func (m meaning) known() bool { return len(m.definitions) > 0 || m.module != nil || m.foreign }

// A module is something to import. A foreign meaning with a module is a dependency's.
type module struct {
	file      File   // if one file is the module
	container string // the part of that file, if not all
	place     string // the folder, or the name of the package
}

func moduleOf(f File) meaning {
	if f.Facts == nil {
		return meaning{}
	}
	return meaning{module: &module{file: f}}
}

var dependency = meaning{module: &module{}, foreign: true}

// A system is how the files of a family of languages reach each other's names.
// The methods of basic are those of a language whose imports are not resolved.
type system interface {
	// open returns the module that an import names.
	open(g *Graph, from File, imported syntax.Import) meaning
	// bare returns what name means by an import that neither names nor renames anything.
	bare(g *Graph, from File, imported syntax.Import, name string) meaning
	// nearby returns what a name means with no import.
	nearby(g *Graph, from File, line int, name string) meaning
	// otherwise returns what a name means that nothing else explains.
	otherwise(g *Graph, from File, name string) meaning
	// inside returns a module's member that its file, if any, neither defines nor imports.
	inside(g *Graph, m module, name string) meaning
	// scattered returns where else than in its own file a type's members with a name may be.
	scattered(g *Graph, owner Definition, name string) []Definition
}

func systemOf(f File) system {
	switch f.Language.Family {
	case "go":
		return golang{}
	case "python":
		return python{}
	case "ecmascript":
		return ecmascript{}
	case "rust":
		return rust{}
	case "jvm":
		return jvm{}
	case "c":
		return clang{}
	}
	return basic{}
}

type basic struct{}

func (basic) open(*Graph, File, syntax.Import) meaning         { return meaning{} }
func (basic) bare(*Graph, File, syntax.Import, string) meaning { return meaning{} }
func (basic) nearby(*Graph, File, int, string) meaning         { return meaning{} }
func (basic) inside(*Graph, module, string) meaning            { return meaning{} }

// A name that only one thing in the workspace has is likely that thing.
func (basic) otherwise(g *Graph, from File, name string) meaning {
	return memo(g, memoKey{"only global", from.Language.Family, name}, func() meaning {
		all := filter(g.everywhere(name, from.Language.Family), g.isGlobal)
		for _, d := range all {
			if d.Container != all[0].Container || d.File != all[0].File && !d.Kind.IsType() && d.Kind != syntax.Module {
				return meaning{}
			}
		}
		return meaning{definitions: all, guessed: true}
	})
}

// Extensions, partial classes and definitions out of line name their type, and may be anywhere.
func (basic) scattered(g *Graph, owner Definition, name string) []Definition {
	family := owner.File.Language.Family
	byOwner := memo(g, memoKey{"members by owner", family, name}, func() map[string][]Definition {
		byOwner := map[string][]Definition{}
		for _, d := range g.everywhere(name, family) {
			byOwner[lastPart(d.Container)] = append(byOwner[lastPart(d.Container)], d)
		}
		return byOwner
	})
	return filter(byOwner[owner.Name], func(d Definition) bool {
		// There, that name may be another type's.
		there := g.plain(d.File, d.Line, owner.Name)
		return !there.foreign && (len(there.definitions) == 0 || owner.Kind == syntax.Module ||
			slices.ContainsFunc(there.definitions, func(t Definition) bool { return t.ID() == owner.ID() }) ||
			d.File.Language.Family != "rust" && there.definitions[0].Qualified() == owner.Qualified())
	})
}

// isGlobal reports whether a definition lies in nothing but namespaces.
func (g *Graph) isGlobal(d Definition) bool {
	if d.Container == "" || d.Local || d.Kind == syntax.Method || d.Kind == syntax.Field {
		return d.Container == "" && !d.Local
	}
	for _, i := range g.around(d.File, d.Line) {
		outer := d.File.Symbol(i)
		if outer.Qualified() == d.Container {
			// The constants of a C enum are not named through it.
			return outer.Kind == syntax.Module || d.Kind == syntax.Constant && d.File.Language.Family == "c"
		}
	}
	return true // in a namespace that is declared for the rest of the file
}
