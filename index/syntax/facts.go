package syntax

import (
	"iter"
	"sort"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"jarvis/index/internal/bloom"
	"jarvis/index/internal/packed"
)

// Facts are all that parsing one file gave. They are one string of bytes, read in place:
//
//	filter      a Bloom filter of the names that are mentioned, and of those that are defined
//	spellings   the names, sorted and joined; tables hold their places
//	ends        where each name ends
//	bases       symbol, reference
//	header      package
//	symbols     name, container, kind, flags, first line, name's line, last line, start, signature's size, type
//	references  name, line, form, how far back its object is
//	imports     module, name, as, all, line
type Facts struct {
	filter                                            bloom.Filter
	spellings                                         string
	ends, bases, header, symbols, references, imports packed.Table
	encoded                                           []byte

	// Flawless says that Parse met no syntax error. It is not encoded, so false says nothing.
	Flawless bool
}

const (
	symbolColumns    = 10
	referenceColumns = 4
	importColumns    = 5
)

// Load returns the facts whose Bytes are encoded, which must never change afterwards.
func Load(encoded []byte) *Facts {
	f := &Facts{encoded: encoded}
	filter, rest := packed.ReadSection(encoded)
	spellings, rest := packed.ReadSection(rest)
	f.filter, f.spellings = filter, unsafe.String(unsafe.SliceData(spellings), len(spellings))
	for _, table := range []*packed.Table{&f.ends, &f.bases, &f.header, &f.symbols, &f.references, &f.imports} {
		*table, rest = packed.ReadTable(rest)
	}
	return f
}

// NoFacts are those of a file that was not parsed.
var NoFacts = Load(newOutline(&Language{}, nil).encode())

// Bytes returns the facts' stored form.
func (f *Facts) Bytes() []byte { return f.encoded }

// Filter returns the bits of the names that the file mentions and defines.
func (f *Facts) Filter() bloom.Filter { return f.filter }

// A Name is ready to be looked for in many files.
type Name struct {
	Text string
	// The bits that a file's Filter has if it mentions the name, and if it defines it.
	Mentioned, Defined []uint32
}

// NewName hashes a name.
func NewName(text string) Name {
	var numbers [8]uint32
	hash := xxhash.Sum64String(text)
	for i := range numbers {
		numbers[i] = uint32(hash >> 32)
		hash = (hash ^ hash>>29) * 0x9E3779B97F4A7C15
	}
	return Name{text, numbers[:4], numbers[:]} // to define is to mention too
}

// find returns a name's place, or -1.
func (f *Facts) find(text string, numbers []uint32) int {
	if !f.filter.Has(numbers) {
		return -1
	}
	place := sort.Search(f.ends.Len(), func(i int) bool { return f.spelling(i) >= text })
	if place == f.ends.Len() || f.spelling(place) != text {
		return -1
	}
	return place
}

func (f *Facts) spelling(place int) string {
	start := 0
	if place > 0 {
		start = f.ends.At(place-1, 0)
	}
	return f.spellings[start:f.ends.At(place, 0)]
}

// rowsNamed returns the rows whose first column is a name's place.
func rowsNamed(table *packed.Table, place int) []int {
	if place < 0 {
		return nil
	}
	return table.Find(place)
}

// Package returns the package that the file says it is in, or "".
func (f *Facts) Package() string { return f.spelling(f.header.At(0, 0)) }

// Mentions reports whether the file defines, uses or imports a name.
func (f *Facts) Mentions(name Name) bool { return f.find(name.Text, name.Mentioned) >= 0 }

// Defines reports whether the file defines a name.
func (f *Facts) Defines(name Name) bool { return len(f.Defining(name)) > 0 }

// Defining returns the indexes of the symbols with a name.
func (f *Facts) Defining(name Name) []int {
	return rowsNamed(&f.symbols, f.find(name.Text, name.Defined))
}

// Using returns the indexes of the references to a name.
func (f *Facts) Using(name Name) []int {
	return rowsNamed(&f.references, f.find(name.Text, name.Mentioned))
}

// SymbolCount returns the number of symbols.
func (f *Facts) SymbolCount() int { return f.symbols.Len() }

// Symbol returns one symbol. They are in order, each before those inside it.
func (f *Facts) Symbol(i int) Symbol {
	t := &f.symbols
	first := t.At(i, 4)
	s := Symbol{
		Name: f.spelling(t.At(i, 0)), Container: f.spelling(t.At(i, 1)), Kind: Kind(t.At(i, 2)),
		Local: t.At(i, 3)&1 != 0, Declares: t.At(i, 3)&2 != 0,
		FirstLine: first, Line: first + t.At(i, 5), LastLine: first + t.At(i, 6), Start: t.At(i, 7), Type: t.At(i, 9) - 1,
	}
	s.Body = s.Start + t.At(i, 8)
	return s
}

// Symbols yields every symbol with its index.
func (f *Facts) Symbols() iter.Seq2[int, Symbol] { return rows(&f.symbols, f.Symbol) }

// Spanning returns the indexes of the symbols that reach into some lines, outermost first.
func (f *Facts) Spanning(from, to int) []int {
	var spanning []int
	for i := range f.symbols.Len() {
		if f.Spans(i, from, to) {
			spanning = append(spanning, i)
		}
	}
	return spanning
}

// Spans reports whether one symbol does.
func (f *Facts) Spans(symbol, from, to int) bool {
	first := f.symbols.At(symbol, 4)
	return first <= to && from <= first+f.symbols.At(symbol, 6)
}

// Bases returns the references to the types that a symbol extends or embeds.
func (f *Facts) Bases(symbol int) []int {
	bases := rowsNamed(&f.bases, symbol)
	for i, row := range bases {
		bases[i] = f.bases.At(row, 1)
	}
	return bases
}

// Reference returns one reference. They are in order.
func (f *Facts) Reference(i int) Reference {
	t := &f.references
	r := Reference{Name: f.spelling(t.At(i, 0)), Line: t.At(i, 1), Form: Form(t.At(i, 2) & 3), WholeType: t.At(i, 2)&4 != 0, Object: None}
	if distance := t.At(i, 3); distance > 0 {
		r.Object = i - distance
	}
	return r
}

// References yields every reference with its index.
func (f *Facts) References() iter.Seq2[int, Reference] { return rows(&f.references, f.Reference) }

// Imports returns the imports, in order.
func (f *Facts) Imports() []Import {
	t := &f.imports
	imports := make([]Import, t.Len())
	for i := range imports {
		imports[i] = Import{f.spelling(t.At(i, 0)), f.spelling(t.At(i, 1)), f.spelling(t.At(i, 2)), t.At(i, 3) != 0, t.At(i, 4)}
	}
	return imports
}

func rows[T any](table *packed.Table, read func(int) T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i := 0; i < table.Len() && yield(i, read(i)); {
			i++
		}
	}
}
