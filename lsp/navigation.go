package lsp

import (
	"context"
	"strings"
	"unicode"

	"go.lsp.dev/protocol"

	"jarvis/index"
	"jarvis/index/syntax"
	"jarvis/index/text"
)

// An editor asks again with each letter typed, and shows only the first few.
const maxWorkspaceSymbols = 200

// A navigator answers one request, on one snapshot.
type navigator struct {
	*session
	snapshot *index.Snapshot
	lines    map[string][]string

	// What is under the cursor, if the request has one.
	path, word string
	line       int // from 1
}

func (s *session) navigate(ctx context.Context, at protocol.TextDocumentPositionParams) (*navigator, error) {
	snapshot, err := s.Workspace.Sync(ctx)
	if err != nil {
		return nil, err
	}
	n := &navigator{session: s, snapshot: snapshot, lines: map[string][]string{}, line: int(at.Position.Line) + 1}
	n.path, _ = s.pathOf(at.TextDocument.URI)
	if lines := n.linesOf(n.path); n.line <= len(lines) {
		line := lines[n.line-1]
		column := s.editor().offset(line, protocol.Position{Character: at.Position.Character})
		n.word = wordAt(line, column, n.path)
	}
	return n, nil
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordAt returns the identifier at a column, with the signs that its language counts as part of it.
func wordAt(line string, column int, path string) string {
	signs := ""
	if language := syntax.For(path); language != nil {
		signs = map[string]string{"ecmascript": "$#", "php": "$", "ruby": "@$?!", "bash": "-"}[language.Family]
	}
	part := func(r rune) bool { return inWord(r) || strings.ContainsRune(signs, r) }
	start, end := len(strings.TrimRightFunc(line[:column], part)), len(line)-len(strings.TrimLeftFunc(line[column:], part))
	return line[start:end]
}

func (n *navigator) linesOf(path string) []string {
	if n.lines[path] == nil {
		content, _ := n.snapshot.Read(path)
		n.lines[path] = text.Lines(content)
	}
	return n.lines[path]
}

// locate returns where a name is on a line. The index keeps lines, and not columns.
func (n *navigator) locate(path string, line int, name string) protocol.Location {
	at := protocol.Position{Line: uint32(line - 1)}
	span := protocol.Range{Start: at, End: at}
	if lines := n.linesOf(path); line <= len(lines) {
		if column := text.IndexWord(lines[line-1], name); column >= 0 {
			c := n.editor()
			span.Start.Character, span.End.Character = c.width(lines[line-1][:column]), c.width(lines[line-1][:column+len(name)])
		}
	}
	return protocol.Location{URI: n.uriOf(path), Range: span}
}

func (s *session) goToDefinition(ctx context.Context, params protocol.DefinitionParams) ([]protocol.Location, error) {
	n, err := s.navigate(ctx, params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	return n.definitions(ctx)
}

func (n *navigator) definitions(ctx context.Context) ([]protocol.Location, error) {
	symbols, err := n.snapshot.DefinitionsAt(ctx, n.path, n.line, n.word)
	locations := make([]protocol.Location, len(symbols))
	for i, symbol := range symbols {
		locations[i] = n.locate(symbol.Path, symbol.Line, symbol.Name)
	}
	return locations, err
}

func (s *session) findReferences(ctx context.Context, params protocol.ReferenceParams) (locations []protocol.Location, err error) {
	n, err := s.navigate(ctx, params.TextDocumentPositionParams)
	if err == nil && params.Context.IncludeDeclaration {
		locations, err = n.definitions(ctx)
	}
	if err != nil {
		return nil, err
	}
	references, err := n.snapshot.ReferencesAt(ctx, n.path, n.line, n.word)
	for _, r := range references {
		locations = append(locations, n.locate(r.Path, r.Line, r.Name))
	}
	return locations, err
}

// describeName is the hover where there is no mark: the signature and doc comment of what is under the cursor.
func (s *session) describeName(ctx context.Context, at protocol.TextDocumentPositionParams) (any, error) {
	const maxShown = 3
	n, err := s.navigate(ctx, at)
	if err != nil {
		return nil, err
	}
	symbols, err := n.snapshot.DefinitionsAt(ctx, n.path, n.line, n.word)
	if len(symbols) == 0 {
		return nil, err
	}
	shown := ""
	for _, symbol := range symbols[:min(len(symbols), maxShown)] {
		shown += fence(symbol.Language, symbol.Signature)
		if doc := n.snapshot.Doc(symbol); doc != "" {
			shown += fence("text", doc)
		}
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: shown}}, nil
}

func (s *session) documentSymbols(ctx context.Context, params protocol.DocumentSymbolParams) ([]protocol.SymbolInformation, error) {
	n, err := s.navigate(ctx, protocol.TextDocumentPositionParams{TextDocument: params.TextDocument})
	if err != nil || n.path == "" {
		return nil, err
	}
	symbols, err := n.snapshot.Outline(n.path)
	described := n.describe(symbols)
	for i, symbol := range symbols {
		// Editors build the tree of an outline from which ranges hold which.
		described[i].Location.Range.End = s.editor().endOf(n.linesOf(n.path), symbol.LastLine-1)
	}
	return described, err
}

func (s *session) workspaceSymbols(ctx context.Context, params protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	n, err := s.navigate(ctx, protocol.TextDocumentPositionParams{})
	if err != nil {
		return nil, err
	}
	symbols, err := n.snapshot.Symbols(ctx, params.Query, maxWorkspaceSymbols)
	return n.describe(symbols), err
}

var symbolKinds = map[syntax.Kind]protocol.SymbolKind{
	syntax.Function: protocol.SymbolKindFunction, syntax.Method: protocol.SymbolKindMethod, syntax.Field: protocol.SymbolKindField,
	syntax.Variable: protocol.SymbolKindVariable, syntax.Constant: protocol.SymbolKindConstant, syntax.Macro: protocol.SymbolKindConstant,
	syntax.Module: protocol.SymbolKindModule, syntax.Class: protocol.SymbolKindClass, syntax.Struct: protocol.SymbolKindStruct,
	syntax.Interface: protocol.SymbolKindInterface, syntax.Enum: protocol.SymbolKindEnum, syntax.Type: protocol.SymbolKindClass,
}

func (n *navigator) describe(symbols []index.Symbol) []protocol.SymbolInformation {
	described := make([]protocol.SymbolInformation, len(symbols))
	for i, symbol := range symbols {
		d := &described[i]
		d.Name, d.Kind, d.Location = symbol.Name, symbolKinds[symbol.Kind], n.locate(symbol.Path, symbol.Line, symbol.Name)
		if symbol.Container != "" {
			d.ContainerName = new(symbol.Container)
		}
	}
	return described
}
