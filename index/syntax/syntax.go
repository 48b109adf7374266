// Package syntax reads facts from source text with tree-sitter.
//
// No tree or node leaves this package: each call parses, copies out plain
// values and frees the tree, so results are safe to share between goroutines.
package syntax

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	sitter "github.com/smacker/go-tree-sitter"

	"jarvis/index/text"
)

// A Symbol is a definition. Lines count from 1.
type Symbol struct {
	Name      string
	Kind      string
	Container string // the enclosing or receiving symbols, joined with dots
	Signature string
	Line      int // of the name
	FirstLine int
	LastLine  int
}

// Qualified returns the symbol's name after its container's.
func (s Symbol) Qualified() string {
	if s.Container == "" {
		return s.Name
	}
	return s.Container + "." + s.Name
}

const (
	// Ordinary files parse at megabytes a second. One that takes this long has stalled the grammar.
	parseTimeout = 10 * time.Second
	maxSignature = 200
)

// ErrStalled is returned for a file that the grammar cannot get through.
var ErrStalled = errors.New("parsing it took too long")

func (l *Language) parse(source []byte) (*sitter.Tree, error) {
	// A parser is used once, and never with a context that can end: after a
	// cancellation or a time-out, the binding's next parse is wrong.
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(l.grammar())
	parser.SetOperationLimit(int(parseTimeout.Microseconds()))
	tree, err := parser.ParseCtx(context.Background(), nil, source)
	if err != nil {
		return nil, ErrStalled
	}
	return tree, nil
}

// Symbols returns the definitions in source, in order. Syntax errors cost only what they cover.
func (l *Language) Symbols(source []byte) ([]Symbol, error) {
	tree, err := l.parse(source)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	return nest(l.definitions(tree, source)), nil
}

// Uses returns the lines on which name is an identifier that does not define it.
func (l *Language) Uses(source []byte, name string) ([]int, error) {
	tree, err := l.parse(source)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	defining := map[uint32]bool{}
	for _, d := range l.definitions(tree, source) {
		defining[d.nameStart] = true
	}
	var lines []int
	row := uint32(0)
	for line := range bytes.Lines(source) {
		for column := 0; ; column += len(name) {
			i := bytes.Index(line[column:], []byte(name))
			if i < 0 {
				break
			}
			column += i
			at := sitter.Point{Row: row, Column: uint32(column)}
			node := tree.RootNode().NamedDescendantForPointRange(at, sitter.Point{Row: row, Column: at.Column + uint32(len(name))})
			if strings.Contains(node.Type(), "identifier") && node.Content(source) == name && !defining[node.StartByte()] {
				lines = append(lines, int(row)+1)
				break
			}
		}
		row++
	}
	return lines, nil
}

type definition struct {
	Symbol
	start, end, nameStart uint32
	pattern               uint16
}

// In a query, @name is a definition's name, @container overrides where it
// belongs, @body ends its signature, and any other capture is its kind and extent.
func (l *Language) definitions(tree *sitter.Tree, source []byte) []definition {
	query := l.compiled()
	cursor := sitter.NewQueryCursor()
	defer cursor.Close()
	cursor.Exec(query, tree.RootNode())
	var found []definition
	for match, ok := cursor.NextMatch(); ok; match, ok = cursor.NextMatch() {
		d := definition{pattern: match.PatternIndex}
		var body uint32
		for _, c := range match.Captures {
			switch role := query.CaptureNameForId(c.Index); role {
			case "name":
				d.Name, d.nameStart, d.Line = c.Node.Content(source), c.Node.StartByte(), int(c.Node.StartPoint().Row)+1
			case "container":
				d.Container = c.Node.Content(source)
			case "body":
				body = c.Node.StartByte()
			default:
				d.Kind, d.start, d.end = role, c.Node.StartByte(), c.Node.EndByte()
				d.FirstLine, d.LastLine = int(c.Node.StartPoint().Row)+1, int(c.Node.EndPoint().Row)+1
			}
		}
		if d.Name != "_" {
			d.Signature = signature(source[d.start:max(d.start, cmp.Or(body, d.end))], body != 0)
			found = append(found, d)
		}
	}
	// Where two patterns match one name, the earlier pattern is the more exact.
	slices.SortFunc(found, func(a, b definition) int {
		return cmp.Or(cmp.Compare(a.nameStart, b.nameStart), cmp.Compare(a.pattern, b.pattern))
	})
	return slices.CompactFunc(found, func(a, b definition) bool { return a.nameStart == b.nameStart })
}

func signature(head []byte, endsAtBody bool) string {
	if !endsAtBody {
		head, _, _ = bytes.Cut(head, []byte("\n"))
	}
	words := bytes.Fields(head[:min(len(head), 4*maxSignature)])
	return text.Abridge(strings.TrimRight(string(bytes.Join(words, []byte(" "))), " :{"), maxSignature)
}

// nest gives each definition the container that encloses it.
func nest(definitions []definition) []Symbol {
	symbols := make([]Symbol, 0, len(definitions))
	var open []definition
	for _, d := range definitions {
		for len(open) > 0 && (open[len(open)-1].end <= d.nameStart || open[len(open)-1].start == d.start) {
			open = open[:len(open)-1]
		}
		if len(open) > 0 && d.Container == "" {
			parent := open[len(open)-1]
			d.Container = parent.Qualified()
			if d.Kind == "function" && parent.Kind == "class" {
				d.Kind = "method"
			}
		}
		open = append(open, d)
		symbols = append(symbols, d.Symbol)
	}
	return symbols
}
