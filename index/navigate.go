package index

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jarvis/index/graph"
	"jarvis/index/syntax"
)

// A Symbol is a definition and the file that holds it.
type Symbol struct {
	Path string
	syntax.Symbol
	Signature string
	Language  string
}

// A Reference is a line that uses a name.
type Reference struct {
	Path string
	Line int
	Name string
	Text string
	// Certain says that it means a definition that was asked about. Otherwise it only may.
	Certain bool
	Import  bool // the line only brings the name in, or passes it on
}

// Definitions returns the symbols with a name. The name may be qualified by a
// container, a package or a module, as in Server.Close or url.Parse.
func (s *Snapshot) Definitions(ctx context.Context, name string) ([]Symbol, error) {
	return s.symbols(source{s, ctx}.definitions(name)), ctx.Err()
}

func (s source) definitions(qualified string) []graph.Definition {
	qualifier, name := splitName(qualified)
	key, owner := syntax.NewName(name), qualifier[strings.LastIndexByte(qualifier, '.')+1:]
	v := defining(key)
	mayDefine := v.text
	v.text = func(f *file, content []byte) bool {
		return mayDefine(f, content) && (strings.Contains(f.path, owner) || f.language.MayMention(content, owner))
	}
	var found []graph.Definition
	for _, f := range s.siftAll(v) {
		found = append(found, slices.DeleteFunc(f.Definitions(key), func(d graph.Definition) bool { return !qualifies(qualifier, d) })...)
	}
	return found
}

// References returns the lines that use the definitions of a name, or may. If
// the workspace defines no such name, it returns every use of its last part.
func (s *Snapshot) References(ctx context.Context, qualified string) ([]Reference, error) {
	from := source{s, ctx}
	_, name := splitName(qualified)
	return s.references(graph.New(from).References(name, from.definitions(qualified))), ctx.Err()
}

// DefinitionsAt returns what a name on a line means, or if that is not settled, all that it could.
func (s *Snapshot) DefinitionsAt(ctx context.Context, path string, line int, name string) ([]Symbol, error) {
	targets, _ := source{s, ctx}.targets(path, line, name)
	return s.symbols(targets), ctx.Err()
}

// ReferencesAt returns the references to what DefinitionsAt returns.
func (s *Snapshot) ReferencesAt(ctx context.Context, path string, line int, name string) ([]Reference, error) {
	targets, g := source{s, ctx}.targets(path, line, name)
	if len(targets) == 0 {
		return nil, ctx.Err()
	}
	return s.references(g.References(targets[0].Name, targets)), ctx.Err()
}

func (s source) targets(path string, line int, name string) ([]graph.Definition, *graph.Graph) {
	g, f := graph.New(s), s.lookup(path)
	if f.language == nil {
		return nil, g
	}
	targets, settled := g.Targets(s.parse(f), line, name)
	if !settled {
		targets = slices.DeleteFunc(s.definitions(name), func(d graph.Definition) bool { return d.File.Language.Family != f.language.Family })
	}
	return targets, g
}

// Outline returns a file's symbols in order. A file of no known language has none.
func (s *Snapshot) Outline(path string) ([]Symbol, error) {
	f := s.lookup(path)
	limit := s.workspace.limits.ParsedBytes
	if _, err := s.workspace.content(f, limit, new([]byte)); errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("%s: %w to parse, at over %d bytes; raise [limits].parsed_file_bytes and run `jarvis stop`", path, err, limit)
	} else if err != nil || f.language == nil {
		return nil, err
	}
	if s.workspace.factsOf(f); f.parsed.Load().aside != 0 {
		return nil, errors.New(setAside(path, f.parsed.Load().aside))
	} else if f.isBinarySource() {
		return nil, fmt.Errorf("%s is not parsed, having a NUL byte; %s", path, nulRemedy)
	}
	outline := s.symbols(source{Snapshot: s}.parse(f).Where(func(syntax.Symbol) bool { return true }))
	slices.SortStableFunc(outline, func(a, b Symbol) int { return a.Line - b.Line }) // a name may follow its body
	return outline, nil
}

// Enclosing returns the innermost symbol that spans a line and more, or else the one on it.
func (s *Snapshot) Enclosing(path string, line int) (Symbol, bool) {
	outline, _ := s.Outline(path)
	var found *Symbol
	for i, symbol := range outline {
		if symbol.FirstLine <= line && line <= symbol.LastLine && (found == nil || symbol.FirstLine < symbol.LastLine) {
			found = &outline[i]
		}
	}
	return *cmp.Or(found, &Symbol{}), found != nil
}

// Doc returns a symbol's doc comment, or "".
func (s *Snapshot) Doc(symbol Symbol) (doc string) {
	if f := s.lookup(symbol.Path); f.language != nil {
		s.workspace.look(f, s.workspace.limits.ParsedBytes, func(content []byte) { doc = f.language.Doc(content, symbol.Symbol) })
	}
	return doc
}

// Symbols returns the symbols whose names contain query in any letter case,
// closest match first. If limit is above 0, it returns at most that many.
func (s *Snapshot) Symbols(ctx context.Context, query string, limit int) ([]Symbol, error) {
	qualifier, query := splitName(query)
	lower := strings.ToLower(query)
	mentions := func(_ *file, content []byte) bool { return bytes.Contains(bytes.ToLower(content), []byte(lower)) }
	var found []graph.Definition
	for _, f := range (source{s, ctx}).siftAll(sieve{facts: anyFacts, text: mentions}) {
		found = append(found, f.Where(func(symbol syntax.Symbol) bool { return strings.Contains(strings.ToLower(symbol.Name), lower) })...)
	}
	found = slices.DeleteFunc(found, func(d graph.Definition) bool { return !qualifies(qualifier, d) })
	distance := func(name string) int {
		switch {
		case name == query:
			return 0
		case len(name) >= len(query) && strings.EqualFold(name[:len(query)], query):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(found, func(a, b graph.Definition) int {
		return cmp.Or(cmp.Compare(distance(a.Name), distance(b.Name)), cmp.Compare(len(a.Name), len(b.Name)))
	})
	if limit > 0 {
		found = found[:min(len(found), limit)]
	}
	return s.symbols(found), ctx.Err()
}

// symbols adds to each definition its signature, reading each file once.
func (s *Snapshot) symbols(definitions []graph.Definition) []Symbol {
	symbols := make([]Symbol, len(definitions))
	inFiles := map[string][]*Symbol{}
	for i, d := range definitions {
		symbols[i] = Symbol{Path: d.File.Path, Symbol: d.Symbol, Language: d.File.Language.Name}
		inFiles[d.File.Path] = append(inFiles[d.File.Path], &symbols[i])
	}
	for path, inFile := range inFiles {
		s.workspace.look(s.lookup(path), s.workspace.limits.ParsedBytes, func(content []byte) {
			for _, symbol := range inFile {
				symbol.Signature = syntax.Signature(content, symbol.Symbol)
			}
		})
	}
	return symbols
}

// references adds to each reference the text of its line.
func (s *Snapshot) references(found []graph.Reference) []Reference {
	references := make([]Reference, len(found))
	for i, r := range found {
		references[i] = Reference{Path: r.File.Path, Line: r.Line, Name: r.Name, Certain: r.Certain, Import: r.Import}
	}
	for rest := references; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Path == rest[0].Path {
			n++
		}
		s.workspace.look(s.lookup(rest[0].Path), s.workspace.limits.ParsedBytes, func(content []byte) {
			line := 1
			for i := range rest[:n] {
				content, line = skipLines(content, rest[i].Line-line), rest[i].Line
				text, _, _ := bytes.Cut(content, []byte("\n"))
				rest[i].Text = string(bytes.TrimSuffix(text, []byte("\r")))
			}
		})
		rest = rest[n:]
	}
	return references
}

func skipLines(content []byte, count int) []byte {
	const stride = 2048 // counting a block is far quicker than finding each of its line ends
	for len(content) > stride {
		inBlock := bytes.Count(content[:stride], []byte("\n"))
		if inBlock >= count {
			break
		}
		content, count = content[stride:], count-inBlock
	}
	for range count {
		_, content, _ = bytes.Cut(content, []byte("\n"))
	}
	return content
}
