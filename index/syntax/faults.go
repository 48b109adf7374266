package syntax

import (
	"context"
	"slices"

	sitter "github.com/smacker/go-tree-sitter"
)

// A Fault is a place where the grammar cannot follow the source. Lines count from 1.
type Fault struct {
	Line, LastLine int
	Missing        string // the token that would mend it, if one would
}

// Faults returns a source's syntax errors, in order. Valid code that is newer than the grammar has some too.
func (l *Language) Faults(source []byte) []Fault {
	short, done := l.ready(source)
	defer done()
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(l.grammar())
	parser.SetOperationLimit(int(parseTimeout.Microseconds()))
	// Some grammars need the last line ended.
	tree, err := parser.ParseCtx(context.Background(), nil, append(slices.Clip(short.source), '\n'))
	if err != nil {
		return nil
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	return faultsAt(cursor, nil)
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
