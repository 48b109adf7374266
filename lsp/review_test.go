package lsp_test

import (
	"context"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

var (
	mendTotal = Use("fs.edit", Args{"path": "cart.py", "old_string": "return 0", "new_string": "return sum(items)"})
	mendOther = Use("fs.edit", Args{"path": "other.py", "old_string": "two = 2", "new_string": "two = 22"})
)

func TestFromACommentToAcceptedHunks(t *testing.T) {
	t.Parallel()
	w := Start(t, cart,
		Use("plan.update", Args{"items": []Args{{"id": "1", "title": "Look", "status": "completed"}, {"id": "2", "title": "Mend", "status": "in_progress"}}}),
		mendTotal, mendOther, Use("fs.write", Args{"path": "new.py", "content": "x = 1\n"}), Say("Summed."))
	onDisk := Read(t, w.Root, "cart.py")
	e := w.OpenEditor(rich)
	e.Open("cart.py")
	e.Type("cart.py", 0, 0, "# jarvis: add the prices up\n")
	Equal(t, titles(actions(t, e, 0)), "Run this instruction|Plan this instruction first|Give this instruction to a team|Explain with Jarvis|Write tests with Jarvis|Document with Jarvis")
	Equal(t, len(w.Model.Requests()), 0)

	Check(t, choose(t, e, 0, "Run this instruction"))
	awaitMessage(e, "4 hunks to review; not checked. Summed.")
	e.Await("the plan as progress", func(s Screen) bool {
		all := strings.Join(s.Progress, "")
		return strings.Contains(all, `"2/2 Mend","percentage":50`) && strings.HasSuffix(all, `{"kind":"end","message":"500 tokens in, 50 out"}`)
	})
	Equal(t, w.Model.Requests()[0].Messages[2].Content, "add the prices up")

	e.Type("cart.py", 0, 0, "import math\n")
	awaitMarks(e, "cart.py", "1 Remove 1 line [not checked]", "3 Replace 1 line with: return sum(items) [not checked]", "1 Create new.py (1 line) [not checked]")
	awaitMarks(e, "other.py", "1 Replace 1 line with: two = 22 [not checked]")
	Contains(t, hover(t, e, 3), "```diff\n", "-    return 0\n+    return sum(items)\n")
	Equal(t, hover(t, e, 2), "")

	Check(t, command(e, "jarvis.showPlan"))
	Check(t, choose(t, e, 3, "Show the diff"))
	e.Update(func(s *Screen) {
		Equal(t, Read(t, "", s.Shown[0]), "- [x] Look\n- [ ] Mend (in progress)\n")
		Contains(t, Read(t, "", s.Shown[1]), "+++ b/new.py", "+two = 22")
	})

	Check(t, choose(t, e, 3, "Accept"))
	Contains(t, e.Buffer("cart.py"), "# jarvis:", "sum(items)")
	Check(t, choose(t, e, 1, "Accept all"))
	Equal(t, e.Buffer("cart.py"), "import math\ndef total(items):\n    return sum(items)\n")
	Equal(t, Read(t, w.Root, "cart.py"), onDisk)
	Equal(t, Read(t, w.Root, "other.py")+Read(t, w.Root, "new.py"), "one = 1\ntwo = 22\nx = 1\n")
	awaitMarks(e, "cart.py")
	awaitMarks(e, "other.py")
}

func TestACommentBesidePendingHunksContinuesTheirConversation(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, Say("first answer"), Say("second answer"))
	w.Connect().Run(wire.TurnParams{})
	e := w.OpenEditor(bare)
	e.Open("cart.py")
	e.Type("cart.py", 0, 0, "# jarvis: why?\n")
	Check(t, choose(t, e, 0, "Run this instruction"))
	awaitMarks(e, "cart.py", "2 Replace 1 line with: return sum(items) [not checked]", "0 second answer")
	Contains(t, w.Model.Last().Text(), "first answer")

	Check(t, choose(t, e, 2, "Reject"))
	awaitMarks(e, "cart.py", "0 second answer")
}

func TestAnApprovalIsAMarkThatAnyDoorCanAnswer(t *testing.T) {
	t.Parallel()
	run := func(command string) Step { return Use("shell.exec", Args{"command": command, "network": true}) }
	const why = " (it uses the network)"
	w := Start(t, cart, run("echo one"), run("echo two"), run("echo three"), Say("done"))
	e := w.OpenEditor(rich)
	e.Open("cart.py")
	Check(t, command(e, "jarvis.ask", Object{"prompt": "run them", "uri": e.URI("cart.py"), "range": at(1)}))
	awaitMarks(e, "cart.py", "1 Approve running: echo one"+why)
	e.Type("cart.py", 0, 0, "\n")
	awaitMarks(e, "cart.py", "2 Approve running: echo one"+why)
	Check(t, choose(t, e, 2, "Approve"))
	awaitMarks(e, "cart.py", "2 Approve running: echo two"+why)
	Check(t, choose(t, e, 2, "Deny"))
	awaitMarks(e, "cart.py", "2 Approve running: echo three"+why)
	Must(w.Connect(), wire.ApprovalDecide, wire.Decision{Approve: true})
	awaitMarks(e, "cart.py")
	e.Await("the answer", func(s Screen) bool { return len(s.Shown) == 1 })
	Contains(t, strings.Join(w.Model.Last().Results(), "|"), "\none\n", "|tool denied: the user said no|", "\nthree\n")
}

func TestFixSendsTheDiagnosticAndItsSymbol(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, Say("Mended."))
	e := w.OpenEditor(rich)
	e.Open("cart.py")
	theirs := Object{"range": at(1), "message": "items is unused", "source": "linter"}
	ours := Object{"range": at(1), "message": "a hunk", "source": "jarvis"}
	Lacks(t, titles(actions(t, e, 1, theirs, ours)), "a hunk")
	Check(t, choose(t, e, 1, "Fix with Jarvis: items is unused", theirs, ours))
	awaitMessage(e, "Mended.")
	first := w.Model.Requests()[0].Text()
	Contains(t, first, "Selection: cart.py, lines 2-2", "Enclosing symbol: function total", "2\t    return 0", "cart.py:2: items is unused (linter)")
	Lacks(t, first, "a hunk")
}

func TestExplainIsReadableWithoutShowDocumentAndChangesNothing(t *testing.T) {
	t.Parallel()
	const answer = "It returns zero.\n\n```\n![x](http://example.com/x.png)"
	w := Start(t, cart, mendTotal, Say(answer))
	e := w.OpenEditor(bare)
	e.Open("cart.py")
	Check(t, choose(t, e, 1, "Explain with Jarvis"))
	awaitMarks(e, "cart.py", "1 "+answer)
	Equal(t, hover(t, e, 1), "````markdown\n"+answer+"\n````\n")
	Contains(t, w.Model.Last().Results()[0], "tool denied")
	Check(t, choose(t, e, 1, "Dismiss"))
	awaitMarks(e, "cart.py")
}

// drafted gives a world with hunks in a dirty buffer and in a closed file.
func drafted(t *testing.T) (*World, *Editor, Client) {
	w := Start(t, cart, mendTotal, mendOther, Say("done"))
	e, c := w.OpenEditor(bare), w.Connect()
	e.Open("cart.py")
	e.Type("cart.py", 0, 0, "# unsaved\n")
	e.Settle()
	c.Run(wire.TurnParams{})
	return w, e, c
}

func TestTheTerminalLandsInADirtyBuffer(t *testing.T) {
	t.Parallel()
	w, e, c := drafted(t)
	Equal(t, Must(c, wire.DraftAccept, wire.AcceptParams{}).Unsaved, []string{"cart.py"})
	Equal(t, e.Buffer("cart.py"), "# unsaved\ndef total(items):\n    return sum(items)\n")
	Contains(t, Read(t, w.Root, "cart.py"), "return 0")
	Contains(t, Read(t, w.Root, "other.py"), "22")
}

func TestNothingLandsIfTheEditorRefuses(t *testing.T) {
	t.Parallel()
	w, e, c := drafted(t)
	e.Update(func(s *Screen) { s.OnEdit = func(context.Context) bool { return false } })
	Refused(c, wire.DraftAccept, wire.AcceptParams{}, "Testitor", "it refused", "stay pending")
	Lacks(t, Read(t, w.Root, "other.py"), "22")
	Equal(t, len(Must(c, wire.DraftGet, wire.Selection{}).Hunks), 2)
}

func TestAConflictOffersThreeWaysOut(t *testing.T) {
	t.Parallel()
	for choice, want := range map[string]string{"Keep mine": "return 0 + 1", "Take Jarvis's": "return sum(items)", "Ask Jarvis to redo it": "return sum(items) + 1"} {
		t.Run(choice, func(t *testing.T) {
			t.Parallel()
			w, e, _ := drafted(t)
			w.Model.Add(mendTotal, Say("Redone."))
			e.Type("cart.py", 2, 12, " + 1")
			awaitMarks(e, "cart.py", "2 Conflict: you changed what Jarvis edits in cart.py")
			Contains(t, hover(t, e, 2), "-    return 0 + 1\n+    return sum(items)\n")
			Check(t, choose(t, e, 2, choice))
			if choice == "Ask Jarvis to redo it" {
				awaitMessage(e, "Redone.")
				Check(t, choose(t, e, 2, "Accept"))
			}
			awaitMarks(e, "cart.py")
			Equal(t, e.Buffer("cart.py"), "# unsaved\ndef total(items):\n    "+want+"\n")
		})
	}
}

func TestUndoAndRedoAreOfferedInTheFilesThatTheyChange(t *testing.T) {
	t.Parallel()
	_, e, _ := drafted(t)
	before := e.Buffer("cart.py")
	Lacks(t, titles(actions(t, e, 0)), "Undo")
	Check(t, choose(t, e, 2, "Accept all"))
	Check(t, choose(t, e, 0, "Undo Jarvis's last landing"))
	Equal(t, e.Buffer("cart.py"), before)
	Check(t, choose(t, e, 0, "Redo Jarvis's last landing"))
	Contains(t, e.Buffer("cart.py"), "sum(items)")
}

func TestARunningTurnCanBeCancelledWhereItBegan(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Step{Text: "slow", Hold: make(chan struct{})})
	e := w.OpenEditor(bare)
	e.Open("cart.py")
	Check(t, choose(t, e, 1, "Document with Jarvis"))
	Lacks(t, titles(actions(t, e, 0)), "Cancel")
	Check(t, choose(t, e, 1, "Cancel the turn"))
	awaitMessage(e, "cancelled")
}

func TestASelectionThatCannotBeMeantDecidesNothing(t *testing.T) {
	t.Parallel()
	w := Start(t, "-- a.py --\nold = 1\n")
	c, e := w.Connect(), w.OpenEditor(Object{})
	hunks := Must(c, wire.DocumentImport, wire.ImportParams{Content: []byte("--- a/a.py\n+++ b/a.py\n@@\n-old = 1\n+new = 1\n")}).Hunks
	for cause, selection := range map[string]Object{`"id"`: {"id": hunks[0].ID}, "is empty": {"hunks": []string{}}} {
		for _, verb := range []string{"accept", "reject"} {
			Fails(t, e.Call("jarvis/draft/"+verb, selection, nil), cause)
			Fails(t, e.Call("workspace/executeCommand", Object{"command": "jarvis." + verb, "arguments": []any{selection}}, nil), cause)
		}
	}
	Equal(t, Must(c, wire.DraftGet, wire.Selection{}).Hunks, hunks)
}
