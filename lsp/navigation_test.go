package lsp_test

import (
	"fmt"
	"path"
	"testing"

	"go.lsp.dev/protocol"

	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
)

const shop = `
-- cart.py --
class Cart:
    def total(self):
        """Adds the prices up."""

class Till:
    def total(self): pass
-- main.py --
from cart import Cart
label = "😀" + Cart().total()
`

func TestNavigationIsOfferedOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	w := Start(t, shop)
	e := w.OpenEditor(bare)
	Equal(t, e.Offered.DefinitionProvider == nil && e.Offered.WorkspaceSymbolProvider == nil, true)
	Equal(t, hover(t, e, 0), "")
}

func TestNavigation(t *testing.T) {
	t.Parallel()
	w := Start(t, shop)
	w.EditorOptions = Object{"navigation": true}
	e := w.OpenEditor(bare)
	Equal(t, e.Offered.DefinitionProvider != nil && e.Offered.ReferencesProvider != nil, true)
	e.Open("main.py")
	e.Type("main.py", 0, 0, "# unsaved\n")

	describe := func(l protocol.Location) string {
		return fmt.Sprintf("%s %d:%d-%d:%d", path.Base(l.URI.FsPath()), l.Range.Start.Line, l.Range.Start.Character, l.Range.End.Line, l.Range.End.Character)
	}
	onTotal := Object{"textDocument": Object{"uri": e.URI("main.py")}, "position": Object{"line": 2, "character": 23}, "context": Object{"includeDeclaration": true}}
	for method, want := range map[string][]string{
		"textDocument/definition": {"cart.py 1:8-1:13"},
		"textDocument/references": {"cart.py 1:8-1:13", "main.py 2:22-2:27"},
	} {
		var locations []protocol.Location
		Check(t, e.Call(method, onTotal, &locations))
		var got []string
		for _, l := range locations {
			got = append(got, describe(l))
		}
		Equal(t, got, want)
	}

	var shown struct {
		Contents protocol.MarkupContent `json:"contents"`
	}
	Check(t, e.Call("textDocument/hover", onTotal, &shown))
	Contains(t, shown.Contents.Value, "```python\ndef total(self)\n```", "Adds the prices up.")

	var symbols []protocol.SymbolInformation
	Check(t, e.Call("textDocument/documentSymbol", Object{"textDocument": Object{"uri": e.URI("cart.py")}}, &symbols))
	Equal(t, []any{len(symbols), symbols[0].Name, describe(symbols[0].Location), symbols[1].Kind}, []any{4, "Cart", "cart.py 0:6-2:33", protocol.SymbolKindMethod})
	Check(t, e.Call("workspace/symbol", Object{"query": "til"}, &symbols))
	Equal(t, []any{len(symbols), describe(symbols[0].Location)}, []any{1, "cart.py 4:6-4:10"})
}
