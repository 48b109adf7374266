package syntax

import (
	"context"
	"slices"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
)

// A Fault is a place where the grammar cannot follow the source. Lines count from 1.
type Fault struct {
	Line, LastLine int
	Missing        string // the token that would mend it, if one would
}

// Faults returns a source's syntax errors, in order. Valid code that is newer than the grammar has some too.
func (l *Language) Faults(source []byte) (faults []Fault) {
	short, done := l.ready(source)
	defer done()
	l.walk(short.source, parseTimeout, func(cursor *sitter.TreeCursor) { faults = faultsAt(cursor, nil) })
	return faults
}

// walk calls visit with a cursor at the root of a source's tree, unless parsing takes too long.
func (l *Language) walk(source []byte, patience time.Duration, visit func(*sitter.TreeCursor)) {
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(l.grammar())
	parser.SetOperationLimit(int(patience.Microseconds()))
	// Some grammars need the last line ended.
	tree, err := parser.ParseCtx(context.Background(), nil, append(slices.Clip(source), '\n'))
	if err != nil {
		return
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	visit(cursor)
}

// faultsAt adds the faults under the cursor. The outermost error is taken: what is inside it was misread.
func faultsAt(cursor *sitter.TreeCursor, faults []Fault) []Fault {
	node := cursor.CurrentNode()
	here := Fault{Line: int(node.StartPoint().Row) + 1, LastLine: int(node.EndPoint().Row) + 1}
	switch {
	case node.IsMissing():
		here.Missing = node.Type()
		return append(faults, here)
	case node.IsError():
		return append(faults, here)
	case node.HasError() && cursor.GoToFirstChild():
		for more := true; more; more = cursor.GoToNextSibling() {
			faults = faultsAt(cursor, faults)
		}
		cursor.GoToParent()
	}
	return faults
}
