package lsp_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// awaitNotice waits for a notification whose latest parameters pass a test.
func awaitNotice[P any](e *Editor, name wire.Notification[P], test func(P) bool) (params P) {
	e.Await(string(name), func(s Screen) bool {
		params = *new(P)
		return json.Unmarshal([]byte(s.Notices[string(name)]), &params) == nil && test(params)
	})
	return params
}

func TestAnEditorThatDrawsGetsMarksInItsOwnText(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, Use("fs.edit", Args{"path": "other.py", "old_string": "two = 2\n", "new_string": "two = 2\nthree = 3\n"}),
		Use("fs.write", Args{"path": "new.py", "content": "x = 1\n"}), Say("done"))
	w.EditorOptions = Object{"draws": true}
	e := w.OpenEditor(rich)
	e.Open("cart.py")
	Check(t, command(e, "jarvis.ask", Object{"prompt": "mend it", "overrides": Object{"model": "picked"}}))
	c := w.Connect()
	c.Finish(awaitNotice(e, wire.TurnBegan, func(wire.Turn) bool { return true }))
	Equal(t, w.Model.Last().Model, "picked")

	e.Type("cart.py", 0, 0, "import math\n")
	marks := awaitNotice(e, wire.OverviewChanged, func(o wire.Overview) bool { return len(o.Marks) == 3 && o.Marks[0].Line == 3 }).Marks
	Equal(t, marks[0].Old, []wire.Run{{Text: "    return "}, {Text: "0", Changed: true}, {Text: "\n"}})
	Equal(t, []int{int(*marks[0].Version), marks[0].Removed, marks[0].Added}, []int{2, 1, 1})
	Equal(t, []string{marks[1].Kind, marks[1].New[0].Text}, []string{"create", "x = 1\n"})
	Equal(t, []int{marks[2].Line, marks[2].Removed}, []int{3, 0})
	Lacks(t, titles(actions(t, e, 2)), "Accept")
	e.Await("no diagnostics", func(s Screen) bool { return len(s.Diagnostics["cart.py"])+len(s.Progress) == 0 })
	Equal(t, Must(c, wire.DraftFile, wire.FileParams{Path: "cart.py"}),
		wire.FileTexts{Current: "import math\ndef total(items):\n    return 0\n", Proposed: "import math\ndef total(items):\n    return sum(items)\n"})

	Must(c, wire.DraftAccept, wire.AcceptParams{Selection: wire.Selection{Paths: []string{"other.py"}}})
	Equal(t, awaitNotice(e, wire.FilesLanded, func(wire.Landed) bool { return true }).URIs, []string{string(e.URI("other.py"))})
}

func TestAnEditorThatDrawsHearsOfARenameAndOfItsUndo(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Use("fs.patch", Args{"diff": "*** Begin Patch\n*** Update File: cart.py\n*** Move to: basket.py\n*** End Patch\n"}), Say("done"))
	w.EditorOptions = Object{"draws": true}
	e, c := w.OpenEditor(rich), w.Connect()
	Check(t, command(e, "jarvis.ask", Object{"prompt": "move it"}))
	c.Finish(awaitNotice(e, wire.TurnBegan, func(wire.Turn) bool { return true }))
	before, after := string(e.URI("cart.py")), string(e.URI("basket.py"))

	Must(c, wire.DraftAccept, wire.AcceptParams{})
	Equal(t, awaitNotice(e, wire.FilesLanded, func(wire.Landed) bool { return true }).Renamed, map[string]string{before: after})
	Must(c, wire.LandingUndo, wire.UndoParams{})
	Equal(t, awaitNotice(e, wire.FilesLanded, func(l wire.Landed) bool { return l.Renamed[before] == "" }).Renamed, map[string]string{after: before})
}

func TestTheModelSeesTheEditorsDiagnosticsAndWhatThePromptMentions(t *testing.T) {
	t.Parallel()
	w := Start(t, cart+"-- my notes.txt --\nthe note\n-- .env --\nTOTAL=secret\n",
		Use("fs.edit", Args{"path": "cart.py", "old_string": "def total", "new_string": "import math\ndef total"}), Use("code.diagnostics", Args{}), Say("done"))
	e, c := w.OpenEditor(bare), w.Connect()
	report := func(path string, diagnostics ...wire.Diagnostic) {
		e.Notify(string(wire.DiagnosticsReport), wire.Diagnostics{URI: string(e.URI(path)), Diagnostics: diagnostics})
	}
	report("cart.py", wire.Diagnostic{Line: 2, Severity: 2, Message: "always\nzero", Source: "lint"}, wire.Diagnostic{Line: 1, Message: "own", Source: "jarvis"})
	report("other.py", wire.Diagnostic{Line: 1, Severity: 1, Message: "mended since"})
	report("other.py")
	report(".env", wire.Diagnostic{Line: 1, Severity: 1, Message: "secret is unquoted"})
	e.Settle()

	var said []string
	for _, query := range []string{"tota", "NOTES", ".env"} {
		for _, m := range Must(c, wire.IndexComplete, wire.CompleteParams{Query: query}) {
			said = append(said, m.Text)
		}
	}
	Equal(t, said, []string{"@cart.py#total", `@"my notes.txt"`})
	c.Run(wire.TurnParams{Prompt: strings.Join(said, ", ") + " @.env me@other.py @param", Focus: &wire.Focus{Path: string(e.URI("cart.py")), FirstLine: 2}})
	Contains(t, w.Model.Requests()[0].Text(), "mentions cart.py#total:\n1\tdef total", "1\tthe note", "Selection: cart.py, lines 2-2")
	Lacks(t, w.Model.Last().Text(), "secret", "one = 1")
	Equal(t, w.Model.Last().Results()[1], "cart.py:3: warning: always zero (lint, without your edits)\n")
}

func TestAChangedSignatureOffersToUpdateItsCallers(t *testing.T) {
	t.Parallel()
	w := Start(t, cart+"-- shop.py --\nfrom cart import total\ntotal([])\ntotal([1])\n-- long.py --\nfrom cart import (\n    total,\n)\n", Say("done"))
	e := w.OpenEditor(bare)
	e.Open("cart.py")
	e.Open("shop.py")
	e.Type("cart.py", 1, 4, "pass; ")
	Lacks(t, titles(actions(t, e, 0)), "Update")
	e.Type("cart.py", 0, 15, ", tax")
	e.Save("cart.py")
	Contains(t, titles(actions(t, e, 0)), "Update 2 callers")
	e.Type("shop.py", 1, 8, ", 0")
	Check(t, choose(t, e, 0, "Update 1 caller"))
	awaitMarks(e, "cart.py", "0 done")
	Contains(t, w.Model.Last().Text(), "Was: def total(items)", "Now: def total(items, tax)", "- shop.py:3: total([1])")
}

func TestProvidersAreListedForAPicker(t *testing.T) {
	t.Parallel()
	providers := Must(Start(t, cart).Connect(), wire.ProviderList, wire.None{})
	Equal(t, []any{providers[0].Ready, providers[0].Models[0]}, []any{true, "scripted"})
	Equal(t, []any{providers[2].Ready, providers[2].Models[0], providers[2].KeyVariable}, []any{false, "claude-sonnet-4-6", "ANTHROPIC_API_KEY"})
	for _, p := range providers {
		Equal(t, p.KeyVariable == "", slices.Contains(strings.Fields("azure siliconflow ollama codex"), p.Name))
	}
}

func TestAnEditorCanSayThatADocumentCameDirty(t *testing.T) {
	t.Parallel()
	w := Start(t, cart)
	e := w.OpenEditor(bare)
	e.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": e.URI("cart.py"), "languageId": "python", "version": 1, "text": "typed = 1\n"}})
	unsaved := func() []string {
		e.Settle()
		return Must(w.Connect(), wire.DaemonStatus, wire.None{}).Unsaved
	}
	Equal(t, len(unsaved()), 0)
	e.Notify(string(wire.BufferDirty), wire.Buffer{URI: string(e.URI("cart.py"))})
	Equal(t, unsaved(), []string{"cart.py"})
}

func TestTheOverviewIsPolledWithoutMissingATurn(t *testing.T) {
	t.Parallel()
	w := Start(t, "-- a.txt --\none\n", Say("nothing to do"), Use("fs.edit", Args{"path": "a.txt", "old_string": "one", "new_string": "two"}), Say("done"))
	c := w.Connect()
	next := func(last wire.Overview) wire.Overview {
		return Must(c, wire.OverviewRead, wire.OverviewQuery{After: last.Revision})
	}
	overview := next(wire.Overview{})
	c.Run(wire.TurnParams{})
	overview = next(overview)
	Equal(t, len(overview.Conversations), 0)
	c.Run(wire.TurnParams{})
	overview = next(overview)
	Equal(t, overview.Marks[0].Line, 1)
	Write(t, w.Root, "a.txt", "zero\n\none\n")
	Equal(t, next(overview).Marks[0].Line, 3)
}
