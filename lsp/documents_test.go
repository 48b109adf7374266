package lsp_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"

	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// seen returns what the daemon has for a file.
func seen(e *Editor, c Client, path string) (content string) {
	e.Settle()
	for _, m := range Must(c, wire.IndexGrep, wire.GrepParams{Pattern: "^", Glob: path}).Matches {
		content += m.Text + "\n"
	}
	return content
}

func TestChangesKeepTheirOrder(t *testing.T) {
	t.Parallel()
	w := Start(t, cart)
	e := w.OpenEditor(bare)
	e.Open("cart.py")
	for i := range 2000 {
		e.Type("cart.py", 0, 0, strconv.Itoa(i)+" ")
	}
	Equal(t, seen(e, w.Connect(), "cart.py"), e.Buffer("cart.py"))
}

func change(e *Editor, path string, changes ...Object) {
	e.Notify("textDocument/didChange", Object{"textDocument": Object{"uri": e.URI(path), "version": 9}, "contentChanges": changes})
}

func TestColumnsInBothEncodings(t *testing.T) {
	t.Parallel()
	for encoding, column := range map[string]int{"utf-16": 4, "utf-8": 10} {
		w := Start(t, "-- my 文件.txt --\n😀加算z\n")
		e := w.OpenEditor(Object{"general": Object{"positionEncodings": []string{encoding}}})
		e.Open("my 文件.txt")
		position := Object{"line": 0, "character": column}
		change(e, "my 文件.txt", Object{"range": Object{"start": position, "end": position}, "text": "!"})
		Equal(t, seen(e, w.Connect(), "*.txt"), "😀加算!z\n")
	}
}

func TestANullRangeReplacesTheWholeText(t *testing.T) {
	t.Parallel()
	w := Start(t, cart)
	e := w.OpenEditor(bare)
	e.Open("cart.py")
	change(e, "cart.py", Object{"range": nil, "text": "whole\n"})
	Equal(t, seen(e, w.Connect(), "cart.py"), "whole\n")
}

func TestOnlyADirtyBufferCoversTheDisk(t *testing.T) {
	t.Parallel()
	w := Start(t, cart)
	e, c := w.OpenEditor(bare), w.Connect()
	e.Open("other.py")
	Write(t, w.Root, "other.py", "checked out\n")
	Equal(t, seen(e, c, "other.py"), "checked out\n")
	e.Type("other.py", 0, 0, "typed\n")
	Contains(t, seen(e, c, "other.py"), "typed")
	document := Object{"textDocument": Object{"uri": e.URI("other.py")}}
	Check(t, os.Chtimes(filepath.Join(w.Root, "other.py"), time.Time{}, time.Now().Add(time.Hour)))
	e.Notify("textDocument/didSave", document)
	Equal(t, seen(e, c, "other.py"), "checked out\n")

	e.Type("other.py", 0, 0, "more\n")
	e.Notify("textDocument/didSave", document) // of a copy, since the file was not written
	Contains(t, seen(e, c, "other.py"), "more")
	e.Notify("textDocument/didClose", document)
	Equal(t, seen(e, c, "other.py"), "checked out\n")
}

func TestATurnSeesTypingFromBeforeTheEditorAttached(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Say("seen"))
	e := w.OpenEditor(bare)
	e.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": e.URI("cart.py"), "version": 1, "text": "early = 1\n# jarvis: look\n"}})
	Check(t, choose(t, e, 1, "Run this instruction"))
	awaitMarks(e, "cart.py", "1 seen")
	Contains(t, w.Model.Last().Text(), "early = 1")
}

func TestNothingLandsInABufferThatIsBehindTheDisk(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, Say("done"))
	e := w.OpenEditor(bare)
	e.Open("cart.py")
	Write(t, w.Root, "cart.py", Read(t, w.Root, "cart.py")+"newer = 1\n")
	w.Connect().Run(wire.TurnParams{})
	Fails(t, command(e, "jarvis.accept"), "reload or save it")
}

func TestLandingOnALastLineWithNoNewline(t *testing.T) {
	t.Parallel()
	w := Start(t, "", Use("fs.edit", Args{"path": "f", "old_string": "old", "new_string": "new"}), Say("done"))
	Write(t, w.Root, "f", "first\n😀 old")
	w.Connect().Run(wire.TurnParams{})
	e := w.OpenEditor(bare)
	e.Open("f")
	Check(t, command(e, "jarvis.accept"))
	Equal(t, e.Buffer("f"), "first\n😀 new")
}

func TestABadMessageCostsOnlyItself(t *testing.T) {
	t.Parallel()
	w := Start(t, cart)
	e := w.OpenEditor(bare)
	e.Notify("$/foo", Object{})
	e.Notify("$/cancelRequest", Object{"id": true})
	e.Notify("textDocument/didOpen", Object{"textDocument": 7})
	Fails(t, e.Call("jarvis/teleport", nil, nil), "no method jarvis/teleport")
	Fails(t, e.Call(string(wire.IndexGrep), jsonrpc2.RawMessage(`{"pattern":7}`), nil), "wrong parameters")
	Fails(t, command(e, "jarvis.teleport"), "unknown command", "jarvis.ask")
	Fails(t, command(e, "jarvis.ask"), "the prompt is empty")
	Fails(t, command(e, "jarvis.explain", Object{"uri": e.URI("../outside.py")}), "not a file in the workspace")
	Check(t, command(e, "jarvis.status"))
	awaitMessage(e, "openai scripted; review mode; 2 files")
}
