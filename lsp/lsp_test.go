package lsp_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

const cart = `
-- cart.py --
def total(items):
    return 0
-- other.py --
one = 1
two = 2
`

var (
	rich = Object{"window": Object{"workDoneProgress": true, "showDocument": Object{"support": true}}}
	bare = Object{}
)

func at(line int) Object {
	return Object{"start": Object{"line": line, "character": 0}, "end": Object{"line": line, "character": 0}}
}

func actions(t *testing.T, e *Editor, line int, diagnostics ...Object) []protocol.CodeAction {
	t.Helper()
	var offered []protocol.CodeAction
	Check(t, e.Call("textDocument/codeAction", Object{"textDocument": Object{"uri": e.URI("cart.py")}, "range": at(line), "context": Object{"diagnostics": diagnostics}}, &offered))
	return offered
}

func titles(offered []protocol.CodeAction) string {
	var all []string
	for _, action := range offered {
		all = append(all, action.Title)
	}
	return strings.Join(all, "|")
}

// choose runs the code action with a title, on a line of cart.py.
func choose(t *testing.T, e *Editor, line int, title string, diagnostics ...Object) error {
	t.Helper()
	offered := actions(t, e, line, diagnostics...)
	i := slices.IndexFunc(offered, func(a protocol.CodeAction) bool { return a.Title == title })
	if i < 0 {
		t.Fatalf("line %d offers %s, but not %s", line, titles(offered), title)
	}
	return e.Call("workspace/executeCommand", Object{"command": offered[i].Command.Command, "arguments": offered[i].Command.Arguments}, nil)
}

func command(e *Editor, name string, arguments ...Object) error {
	return e.Call("workspace/executeCommand", Object{"command": name, "arguments": arguments}, nil)
}

func hover(t *testing.T, e *Editor, line int) string {
	t.Helper()
	var result struct {
		Contents protocol.MarkupContent `json:"contents"`
	}
	Check(t, e.Call("textDocument/hover", Object{"textDocument": Object{"uri": e.URI("cart.py")}, "position": Object{"line": line, "character": 0}}, &result))
	return result.Contents.Value
}

// awaitMarks waits until a file's diagnostics are these, each as "line message".
func awaitMarks(e *Editor, path string, want ...string) {
	e.Await(fmt.Sprintf("%q in %s", want, path), func(s Screen) bool {
		return slices.EqualFunc(s.Diagnostics[path], want, func(d protocol.Diagnostic, want string) bool {
			source, _ := d.Source.Get()
			return fmt.Sprint(d.Range.Start.Line, " ", d.Message) == want && source == "jarvis" && d.Severity == protocol.DiagnosticSeverityInformation
		})
	})
}

func awaitMessage(e *Editor, part string) {
	e.Await("the message "+part, func(s Screen) bool { return strings.Contains(strings.Join(s.Messages, "\n"), part) })
}
