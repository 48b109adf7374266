package acp_test

import (
	"context"
	"io"
	"runtime"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/acp"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

const shop = "-- cart.py --\nTEA = 4\n-- tax.py --\nRATE = 0\n"

func edit(path, from, to string) Step {
	return Use("fs.edit", Args{"path": path, "old_string": from, "new_string": to})
}

func (e *editor) setMode(mode sdk.SessionModeId) error {
	_, err := e.conn.SetSessionMode(e.T.Context(), sdk.SetSessionModeRequest{SessionId: e.session, ModeId: mode})
	return err
}

func TestATurnIsDrawnReviewedAndLoadedAgain(t *testing.T) {
	t.Parallel()
	w := Start(t, shop, Use("plan.update", Args{"items": []Args{{"id": "1", "title": "Price it", "status": "blocked"}}}), edit("cart.py", "4", "5"),
		Use("fs.patch", Args{"diff": "*** Begin Patch\n*** Update File: tax.py\n@@\n-RATE = 0\n+RATE = 20\n*** End Patch"}), Say("Both are done."), Say("Forget this."))
	e, c := openEditor(t, w), w.Connect()
	Equal(t, Must(c, wire.ConversationList, wire.ListParams{}), nil)
	e.choose("Decide on each", "Accept", "Leave pending")
	drawn := []string{"[plan pending: Price it (blocked)]", `[edit fs.edit cart.py ROOT/cart.py "4" to "5"]`, `[completed ROOT/tax.py "RATE = 0\n" to "RATE = 20\n"`, "Both are done."}
	shown := e.prompt("raise them")
	Contains(t, shown, append(drawn, `[asks ROOT/cart.py "TEA = 4\n" to "TEA = 5\n"]`, "Accepted 1 hunk", "Left 1 hunk pending", "[end_turn]")...)
	Equal(t, strings.Count(shown, "Both are done."), 1)
	Equal(t, Read(t, w.Root, "cart.py")+Read(t, w.Root, "tax.py"), "TEA = 5\nRATE = 0\n")
	e.prompt("a slip")
	Must(c, wire.ConversationRewind, wire.RewindParams{Number: 2})

	e.hangUp()
	w.StartDaemon()
	later := openEditor(t, w)
	listed, err := later.conn.ListSessions(t.Context(), sdk.ListSessionsRequest{Cwd: &w.Root})
	Check(t, err)
	later.session = listed.Sessions[0].SessionId
	_, err = later.conn.LoadSession(t.Context(), sdk.LoadSessionRequest{SessionId: later.session, Cwd: w.Root, McpServers: []sdk.McpServer{}})
	Check(t, err)
	shown = later.take()
	Contains(t, shown, append(drawn, "[user raise them]", "/review")...)
	Lacks(t, shown, "a slip", "Forget this.")
	later.choose("Reject")
	Contains(t, later.prompt("/review"), "Rejected 1 hunk")
	Contains(t, later.prompt("/undo"), "Took back 1 hunk")
	Equal(t, Read(t, w.Root, "cart.py"), "TEA = 4\n")

	_, err = later.conn.LoadSession(t.Context(), sdk.LoadSessionRequest{SessionId: "gone", Cwd: w.Root, McpServers: []sdk.McpServer{}})
	Fails(t, err, "no conversation")
}

func TestUnsavedTextIsReadAndLandedIn(t *testing.T) {
	t.Parallel()
	w := Start(t, shop, Use("fs.read", Args{"path": "tax.py"}), edit("cart.py", "CAKE = 1", "CAKE = 2"), edit("crlf.py", "a = 1", "a = 2"), Say("done"),
		Use("fs.read", Args{"path": "crlf.py"}), Say("done"))
	Write(t, w.Root, "crlf.py", "a = 1\r\n")
	e, c := openEditor(t, w), w.Connect()
	e.typeIn("cart.py", "TEA = 4\n\nCAKE = 1\n")
	e.typeIn("tax.py", "RATE = 7\n")
	e.then(func(context.Context) string {
		e.typeIn("cart.py", "# typed meanwhile\nTEA = 4\n\nCAKE = 1\n")
		return "Accept all"
	})
	Contains(t, e.prompt("see", sdk.ResourceLinkBlock("cart.py", "file://"+w.Root+"/cart.py")), "Accepted 2 hunks")
	Contains(t, w.Model.Last().Text(), "mentions cart.py:\n1\tTEA = 4\n2\t\n3\tCAKE = 1", "1\tRATE = 7")
	Equal(t, e.text("cart.py"), "# typed meanwhile\nTEA = 4\n\nCAKE = 2\n")
	Equal(t, Read(t, w.Root, "cart.py")+Read(t, w.Root, "crlf.py"), "TEA = 4\na = 2\r\n")

	e.typeIn("crlf.py", "a = 1\n") // it has not reloaded yet
	e.prompt("again")
	Contains(t, w.Model.Last().Results()[3], "a = 2")

	unsaved := func() int { return len(Must(c, wire.DaemonStatus, wire.None{}).Unsaved) }
	Equal(t, unsaved(), 2)
	Write(t, w.Root, "tax.py", "RATE = 8\n")
	for unsaved() > 1 { // nothing announces this
		runtime.Gosched()
	}
	e.hangUp()
	for unsaved() > 0 {
		runtime.Gosched()
	}
}

func TestModesAndPermissions(t *testing.T) {
	t.Parallel()
	echo := Use("shell.exec", Args{"command": "echo '```'", "in_place": true})
	w := Start(t, shop, edit("cart.py", "4", "5"), edit("cart.py", "4", "6"), echo, echo, edit("tax.py", "0", "1"), Say("done"),
		edit("cart.py", "6", "7"), Say("done"), edit("cart.py", "7", "8"), Say("done"))
	e, c := openEditor(t, w), w.Connect()
	Fails(t, e.setMode("yolo"), "not a mode")
	Check(t, e.setMode("ask"))
	e.choose("Deny", "Allow", "Always allow with no sandbox: echo '```'")
	e.then(func(ctx context.Context) string {
		Must(c, wire.ApprovalDecide, wire.Decision{Reason: "said in the terminal"})
		<-ctx.Done()
		return "Allow"
	})
	Contains(t, e.prompt("go"), `[asks ROOT/cart.py "TEA = 4\n" to "TEA = 5\n"]`, "the user said no", "``````\nexit code 0\n```\n``````", "said in the terminal")
	Equal(t, Read(t, w.Root, "cart.py")+Read(t, w.Root, "tax.py"), "TEA = 6\nRATE = 0\n")

	Check(t, e.setMode("auto"))
	e.prompt("go")
	Check(t, e.setMode("plan"))
	Contains(t, e.prompt("go"), "only plans")
	Equal(t, Read(t, w.Root, "cart.py"), "TEA = 7\n")
}

func TestATaskOnTheNextLineGoesToATeam(t *testing.T) {
	t.Parallel()
	part := Args{"id": "tax", "title": "The tax", "role": "backend", "task": "Raise it", "paths": []string{"tax.py"}}
	w := Start(t, shop, Use("team.run", Args{"kind": "fix", "subtasks": []Args{part}}), Say("Raised."))
	w.Model.When("Your subtask, tax:", edit("tax.py", "0", "20"), Say("DONE: it is 20."))
	e := openEditor(t, w)
	_, err := e.conn.Prompt(t.Context(), sdk.PromptRequest{SessionId: e.session, Prompt: []sdk.ContentBlock{sdk.TextBlock("/team")}})
	Fails(t, err, "write it after /team")
	e.choose("Accept")
	Contains(t, e.prompt("/team\nraise the tax"), "[plan completed: orchestrator: raise the tax]", "Accepted 1 hunk")
}

func TestClosingASessionCancelsItsTurn(t *testing.T) {
	t.Parallel()
	w := Start(t, shop, Use("shell.exec", Args{"command": "true", "network": true}))
	e, c := openEditor(t, w), w.Connect()
	Contains(t, e.prompt("/undo"), "Nothing has landed", "[end_turn]")
	closed := make(chan error, 1)
	e.then(func(context.Context) string {
		_, err := e.conn.CloseSession(t.Context(), sdk.CloseSessionRequest{SessionId: e.session})
		closed <- err
		return "Allow"
	})
	Contains(t, e.prompt("go"), "[cancelled]")
	Check(t, <-closed)
	Equal(t, c.Finish(wire.Turn{Conversation: string(e.session)}).End().(event.Done).Outcome, event.Cancelled)
}

func TestQuestionsFailuresAndCancels(t *testing.T) {
	t.Parallel()
	ask := Use("user.ask", Args{"question": "Which?", "options": []string{"tea", "cake"}})
	w := Start(t, shop, ask, Say("Cake it is."), Step{Status: 400, Body: `{"error":{"message":"the quota is spent"}}`},
		Use("shell.exec", Args{"command": "true", "network": true}), Say("Still here."), ask)
	e, c := openEditor(t, w), w.Connect()
	Contains(t, e.prompt("go"), "Which?\n\n1. tea\n2. cake", "[end_turn]")
	Contains(t, e.prompt("2"), "Cake it is.")
	Contains(t, w.Model.Last().Results()[0], "cake")
	Contains(t, e.prompt("go"), "error: ", "the quota is spent")
	Contains(t, e.prompt(" "), "no text")

	e.then(func(ctx context.Context) string {
		Check(t, e.conn.Cancel(ctx, sdk.CancelNotification{SessionId: e.session}))
		return ""
	})
	Contains(t, e.prompt("go"), "[cancelled]")
	Contains(t, e.prompt("go"), "Still here.[end_turn]")

	named := wire.ConversationParams{Conversation: string(e.session)}
	turn := wire.Turn{Conversation: named.Conversation, After: Must(c, wire.ConversationGet, named).Seq}
	e.prompt("go")
	e.hangUp()
	Equal(t, c.Finish(turn).End().(event.Done).Outcome, event.Cancelled)
}

func TestAMessageThatIsTooLongIsNamed(t *testing.T) {
	serve := func(size int) error {
		return acp.Serve(t.Context(), acp.Options{}, strings.NewReader("\n"+strings.Repeat(" ", size)+"\n"), io.Discard)
	}
	Check(t, serve(10<<20-1))
	Fails(t, serve(10<<20), "over 10 MiB", "attach less")
}
