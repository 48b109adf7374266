package index

import (
	"slices"
	"strings"

	"jarvis/index/syntax"
)

// Faults returns a file's syntax errors. One that is not parsed has none.
func (s *Snapshot) Faults(path string) (faults []syntax.Fault) {
	if f := s.lookup(path); f.language != nil && !s.workspace.factsOf(f).Flawless {
		s.workspace.look(f, s.workspace.limits.ParsedBytes, func(content []byte) { faults = f.language.Faults(content) })
	}
	return faults
}

// ChangedSignatures compares a file's functions and methods with those in an earlier snapshot.
// It returns the present ones that are called in another way, and the earlier ones that are gone.
func (s *Snapshot) ChangedSignatures(earlier *Snapshot, path string) (changed, gone []Symbol) {
	callables := func(in *Snapshot) []Symbol {
		outline, _ := in.Outline(path)
		return slices.DeleteFunc(outline, func(s Symbol) bool { return s.Kind != syntax.Function && s.Kind != syntax.Method })
	}
	spelling := func(s Symbol) string { return s.Qualified() + " " + strings.Join(strings.Fields(s.Signature), "") }
	before, after := callables(earlier), callables(s)
	// Of overloads, one may change while the others stay.
	surplus, named := map[string]int{}, map[string]bool{}
	for _, symbol := range after {
		surplus[spelling(symbol)]++
		named[symbol.Qualified()] = true
	}
	lost := map[string]bool{}
	for _, symbol := range before {
		if surplus[spelling(symbol)]--; surplus[spelling(symbol)] < 0 && !lost[symbol.Qualified()] {
			if lost[symbol.Qualified()] = true; !named[symbol.Qualified()] {
				gone = append(gone, symbol)
			}
		}
	}
	for _, symbol := range after {
		if lost[symbol.Qualified()] && surplus[spelling(symbol)] > 0 {
			changed, lost[symbol.Qualified()] = append(changed, symbol), false
		}
	}
	return changed, gone
}
