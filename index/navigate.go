package index

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"jarvis/index/syntax"
	"jarvis/index/text"
)

// A Symbol is a definition and the file that holds it.
type Symbol struct {
	Path string
	syntax.Symbol
}

// A Reference is a line that uses a name.
type Reference struct {
	Path string
	Line int
	Name string
	Text string
}

// Definitions returns the symbols with a name. The name may be qualified by a
// container, a package or a module, as in Server.Close or url.Parse.
func (s *Snapshot) Definitions(ctx context.Context, name string) ([]Symbol, error) {
	qualifier, name := splitName(name)
	return gather(ctx, s.sources(), func(f *file) []Symbol {
		if f.facts.Load() == nil && s.mentioning(f, name) == nil {
			return nil
		}
		return s.symbols(f, func(symbol syntax.Symbol) bool {
			return symbol.Name == name && qualifies(qualifier, f.path, symbol.Container)
		})
	})
}

// References returns the lines that use the last part of a name as an
// identifier, whichever definition each one means.
func (s *Snapshot) References(ctx context.Context, name string) ([]Reference, error) {
	_, name = splitName(name)
	return gather(ctx, s.sources(), func(f *file) []Reference {
		source := s.mentioning(f, name)
		if source == nil {
			return nil
		}
		numbers, _ := syntax.For(f.path).Uses(source, name)
		lines := text.Lines(string(source))
		references := make([]Reference, len(numbers))
		for i, number := range numbers {
			references[i] = Reference{f.path, number, name, strings.Clone(text.TrimEnding(lines[number-1]))}
		}
		return references
	})
}

// Outline returns a file's symbols in order. A file of no known language has none.
func (s *Snapshot) Outline(path string) ([]Symbol, error) {
	f := s.lookup(path)
	limit := s.workspace.limits.ParsedBytes
	if _, err := s.workspace.content(f, limit); errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("%s: %w to parse, at over %d bytes; raise [limits].parsed_file_bytes", path, err, limit)
	} else if err != nil {
		return nil, err
	}
	return s.symbols(f, func(syntax.Symbol) bool { return true }), nil
}

// Enclosing returns the innermost symbol that spans a line.
func (s *Snapshot) Enclosing(path string, line int) (Symbol, bool) {
	around := s.symbols(s.lookup(path), func(symbol syntax.Symbol) bool {
		return symbol.FirstLine <= line && line <= symbol.LastLine
	})
	if len(around) == 0 {
		return Symbol{}, false
	}
	return around[len(around)-1], true
}

// Symbols returns the symbols whose names contain query in any letter case, closest match first.
func (s *Snapshot) Symbols(ctx context.Context, query string) ([]Symbol, error) {
	qualifier, query := splitName(query)
	lower := strings.ToLower(query)
	found, err := gather(ctx, s.sources(), func(f *file) []Symbol {
		return s.symbols(f, func(symbol syntax.Symbol) bool {
			return strings.Contains(strings.ToLower(symbol.Name), lower) && qualifies(qualifier, f.path, symbol.Container)
		})
	})
	distance := func(name string) int {
		switch {
		case name == query:
			return 0
		case strings.HasPrefix(strings.ToLower(name), lower):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(found, func(a, b Symbol) int {
		return cmp.Or(cmp.Compare(distance(a.Name), distance(b.Name)), cmp.Compare(len(a.Name), len(b.Name)))
	})
	return found, err
}

func (s *Snapshot) sources() []*file {
	var sources []*file
	for f := range s.files() {
		if syntax.For(f.path) != nil {
			sources = append(sources, f)
		}
	}
	return sources
}

// mentioning returns a file's text if name occurs in it. Looking is far cheaper than parsing.
func (s *Snapshot) mentioning(f *file, name string) []byte {
	source, err := s.workspace.content(f, s.workspace.limits.ParsedBytes)
	if err != nil || name == "" || !bytes.Contains(source, []byte(name)) {
		return nil
	}
	return source
}

func (s *Snapshot) symbols(f *file, keep func(syntax.Symbol) bool) []Symbol {
	var kept []Symbol
	for _, symbol := range s.workspace.learn(f).symbols {
		if keep(symbol) {
			kept = append(kept, Symbol{f.path, symbol})
		}
	}
	return kept
}

func splitName(qualified string) (qualifier, name string) {
	qualified = strings.NewReplacer("::", ".", "/", ".").Replace(strings.TrimSpace(qualified))
	if dot := strings.LastIndexByte(qualified, '.'); dot >= 0 {
		return qualified[:dot], qualified[dot+1:]
	}
	return "", qualified
}

// qualifies reports whether qualifier is how code could name a symbol's
// container: by the end of its folder's or its file's path, then the container itself.
func qualifies(qualifier, file, container string) bool {
	if qualifier == "" {
		return true
	}
	for _, module := range []string{path.Dir(file), strings.TrimSuffix(file, path.Ext(file))} {
		full := strings.TrimSuffix("."+strings.ReplaceAll(module, "/", ".")+"."+container, ".")
		if strings.HasSuffix(full, "."+qualifier) {
			return true
		}
	}
	return false
}
