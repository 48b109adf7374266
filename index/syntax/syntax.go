// Package syntax reads facts from source text with tree-sitter: what a file
// defines, what it uses and what it imports.
//
// No tree or node leaves this package, and what does is immutable. Names that
// are local to a function are settled here; the rest are left to package graph.
// A source that crashes or stalls a grammar is set aside, and the process goes on.
package syntax

// A Kind says what sort of thing a symbol is.
type Kind uint8

// The kinds. Those from Class on are types.
const (
	Function Kind = iota
	Method
	Field
	Variable
	Constant
	Macro
	Module
	Extension // a block that adds members to a type; it defines no name, and is never listed
	Class
	Struct
	Interface
	Enum
	Type
)

var kindNames = []string{"function", "method", "field", "variable", "constant", "macro", "module", "extension", "class", "struct", "interface", "enum", "type"}

func (k Kind) String() string { return kindNames[k] }

// IsType reports whether values can have it as their type.
func (k Kind) IsType() bool { return k >= Class }

// None is the index of no reference.
const None = -1

// A Symbol is a definition. Lines count from 1.
type Symbol struct {
	Name      string
	Container string // the enclosing or receiving symbols, joined with dots
	Kind      Kind
	Line      int // of the name
	FirstLine int
	LastLine  int
	Start     int // in bytes
	Body      int // where its body starts, or else where it ends, in bytes
	// Type is the reference that gives its type: for a function its result's,
	// and for an alias its target's. Pointers and lists count as what they hold.
	Type     int
	Local    bool // inside a function, so other files cannot name it
	Declares bool // a prototype of something that is defined elsewhere
}

// Qualified returns the symbol's name after its container's.
func (s Symbol) Qualified() string {
	if s.Container == "" {
		return s.Name
	}
	return s.Container + "." + s.Name
}

// A Form says how a reference names its target.
type Form uint8

// The forms.
const (
	Plain  Form = iota // f
	Member             // x.f, x->f, X::f
	Key                // T{f: 1}, which is a member if T has one, and otherwise plain
)

// A Reference is a use of a name that is not local to its function.
type Reference struct {
	Name string
	Line int
	Form Form
	// Object is the reference that gives the type or module that this is a member of, or None if nothing does.
	Object int
	// WholeType says that it is all of some declared type, with no type arguments.
	WholeType bool
}

// An Import brings a module, or one or all of its names, into a file.
type Import struct {
	Module string // as written; "" if the file only exports or renames one of its own names
	Name   string // "" for the module itself
	As     string // "" if it is not renamed
	All    bool
	Line   int
}
