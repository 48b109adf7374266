package mcp_test

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/client"
	. "jarvis/daemon/daemontest"
	"jarvis/daemon/mcp"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

const shop = "-- cart.py --\ndef total():\n    return 0\n-- .env --\nSECRET=1\n"

type agent struct {
	*sdk.ClientSession
	t *testing.T
}

// connect gives the door no key, and a provider that needs one.
func connect(t *testing.T, w *World, env ...string) agent {
	env = append(slices.DeleteFunc(slices.Concat(w.Env, env), func(v string) bool { return strings.HasPrefix(v, "OPENAI") }), "JARVIS_PROVIDER=anthropic")
	ours, theirs := net.Pipe()
	served := make(chan error)
	go func() {
		served <- mcp.Serve(context.Background(), client.Options{Workspace: w.Root, Environ: env}, theirs, theirs)
	}()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "visitor"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: ours, Writer: ours}, nil)
	Check(t, err)
	t.Cleanup(func() { _ = session.Close(); Check(t, <-served) })
	return agent{session, t}
}

func (a agent) call(name string, arguments Args) (said string) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	Check(a.t, err)
	for _, content := range result.Content {
		said += content.(*sdk.TextContent).Text
	}
	return map[bool]string{true: "failed: "}[result.IsError] + said
}

func (a agent) tools() (names string) {
	for t, err := range a.Tools(a.t.Context(), nil) {
		Check(a.t, err)
		names += t.Name + " "
	}
	return names
}

var mend = Args{"path": "cart.py", "old_string": "return 0", "new_string": "return 1"}

func TestEditsWaitForReviewEvenInAutoMode(t *testing.T) {
	t.Parallel()
	w := Start(t, shop, Say("first"), Say("second"))
	c := w.Connect()
	c.Run(wire.TurnParams{Prompt: "the user's own"})
	a := connect(t, w, "JARVIS_APPROVAL_MODE=auto")
	Contains(t, a.call("fs.edit", mend), "in the draft")
	Contains(t, a.call("fs_read", Args{"path": "cart.py"}), "return 1")
	Contains(t, Read(t, w.Root, "cart.py"), "return 0")
	Equal(t, Must(c, wire.DaemonStatus, wire.None{}).Conversations[0].Title, "visitor, over MCP")

	Must(c, wire.DraftReject, wire.RejectParams{Reason: "it must be 2"})
	w.StartDaemon()
	Contains(t, a.call("echo", Args{"text": "there?"}), "there?", "rejected 1 hunk", "it must be 2")
	Equal(t, a.call("echo", Args{"text": "again"}), "again")
	w.Connect().Run(wire.TurnParams{Continue: true})
	Contains(t, w.Model.Last().Text(), "the user's own")
}

func TestTheGuardStandsBeforeAnotherAgent(t *testing.T) {
	t.Parallel()
	w := Start(t, shop)
	a := connect(t, w)
	Contains(t, a.tools(), "code.symbol", "fs.edit", "shell.exec", "harness.health", "echo")
	Lacks(t, a.tools(), "user.ask")
	Contains(t, a.call("fs.read", Args{"path": ".env"}), "failed: tool denied")
	Contains(t, a.call("fs.read", Args{"file": "cart.py"}), "failed: wrong arguments")
	Contains(t, a.call("fs.write", Args{"path": "cart.py", "content": ""}), "failed: ", "have not read it")
	Contains(t, a.call("shell.exec", Args{"command": "true", "network": true}), "failed: tool denied", "nobody is there")
	Lacks(t, connect(t, w, "JARVIS_APPROVAL_MODE=deny").tools(), "fs.edit", "shell.exec")

	editor := w.OpenEditor(nil)
	editor.Settle()
	result := make(chan string)
	go func() { result <- a.call("shell.exec", Args{"command": "true", "network": true}) }()
	c := w.Connect()
	for o := (wire.Overview{}); len(o.Conversations) == 0 || o.Conversations[0].Approval == nil; {
		o = Must(c, wire.OverviewRead, wire.OverviewQuery{After: o.Revision})
	}
	Must(c, wire.ApprovalDecide, wire.Decision{Reason: "not today"})
	Equal(t, <-result, "failed: tool denied: not today")
}

func TestParallelCallsAndADeletedConversation(t *testing.T) {
	t.Parallel()
	w := Start(t, shop)
	a, c := connect(t, w), w.Connect()
	var calls sync.WaitGroup
	for _, word := range strings.Fields("a b c d e f g h") {
		calls.Go(func() { Equal(t, a.call("echo", Args{"text": word}), word) })
	}
	calls.Wait()
	listed := Must(c, wire.ConversationList, wire.ListParams{})
	Equal(t, len(listed), 1)
	Must(c, wire.ConversationDelete, wire.DeleteParams{Conversation: listed[0].ID})
	Contains(t, a.call("code.symbol", Args{"name": "total"}), "cart.py")
}

func TestHealthComesFromWhatHappened(t *testing.T) {
	t.Parallel()
	w := Start(t, shop,
		Use("fs.edit", mend), Use("fs.edit", mend), Use("fs.read", Args{"path": ".env"}), Use("fs.write", Args{"path": "new.py", "content": "x\n"}), Say("done"),
		Step{Status: 400, Body: `{"error":{"message":"the quota is spent"}}`})
	c := w.Connect()
	Contains(t, Must(c, wire.HealthGet, wire.None{}).Summary, "no history")
	c.Run(wire.TurnParams{})
	Must(c, wire.DraftReject, wire.RejectParams{Selection: wire.Selection{Paths: []string{"new.py"}}, Reason: "not needed"})
	Must(c, wire.DraftAccept, wire.AcceptParams{})
	Must(c, wire.LandingUndo, wire.UndoParams{})
	Must(c, wire.LandingRedo, wire.UndoParams{})
	c.Run(wire.TurnParams{})

	var h wire.Health
	Check(t, json.Unmarshal([]byte(connect(t, w).call("harness.health", nil)), &h))
	var counts [][]int
	for _, capability := range h.Capabilities {
		counts = append(counts, []int{capability.Good, capability.Sample, capability.Low, capability.High})
	}
	Equal(t, counts, [][]int{{1, 2, 9, 91}, {2, 3, 21, 94}, {1, 2, 9, 91}, {0, 0, 0, 100}})
	Equal(t, h.Summary, "56 of 100, with low confidence")
	Contains(t, h.Capabilities[0].Evidence[0].Summary, "the quota is spent")
	Contains(t, h.Capabilities[1].Evidence[0].Summary, "fs.edit: ")
	Equal(t, h.Capabilities[2].Evidence[0].Summary, "rejected 1 hunk in new.py: not needed")
	Contains(t, strings.Join(h.Actions, "\n"), "jarvis doctor", "Edits often miss", "AGENTS.md")
}
