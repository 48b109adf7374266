package agent_test

import (
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestAConversationsMessagesBeginAnother(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Use("fs.read", Args{"path": "cart.py"}), Say("it adds"), Say("as I said"))
	c := w.Connect()
	Must(c, wire.ConversationCreate, wire.CreateParams{ID: "first", System: "Answer in French. " + Key})
	c.Run(wire.TurnParams{Conversation: "first", Prompt: "what does it do"})
	said := Must(c, wire.ConversationMessages, wire.ConversationParams{Conversation: "first"}).Messages

	copied := Must(c, wire.ConversationCreate, wire.CreateParams{Messages: said})
	Equal(t, []any{copied.Title, copied.Turns, copied.Running}, []any{"what does it do", 0, false})
	w.StartDaemon()
	c = w.Connect()
	Equal(t, Must(c, wire.ConversationMessages, wire.ConversationParams{Conversation: copied.ID}).Messages, said)
	Equal(t, c.Run(wire.TurnParams{Conversation: copied.ID, Prompt: "again"}).End(), completed)
	last := w.Model.Last()
	Contains(t, last.Messages[0].Content, "You are Jarvis", "Answer in French.")
	Contains(t, last.Text(), "what does it do", "it adds", "Workspace: "+w.Root)
	Contains(t, last.Results()[0], "def total")
	Lacks(t, last.Text(), Key)
	Equal(t, len(Must(c, wire.ConversationPrompts, wire.ConversationParams{Conversation: copied.ID}).Prompts), 1)
}

func TestAnOpeningThatNoServiceWouldTakeIsRefusedWhole(t *testing.T) {
	t.Parallel()
	c := Start(t, cart).Connect()
	asks, calls := wire.Message{Role: "user", Content: "a"}, wire.Message{Role: "assistant", ToolCalls: []event.Call{{ID: "c1", Name: "fs.list"}}}
	for want, messages := range map[string][]wire.Message{
		`message 2 has the role "robot"`: {asks, {Role: "robot"}},
		"message 1 is empty":             {{Role: "user"}},
		"tool call c1 has no result":     {asks, calls, asks},
		"message 2 answers no call":      {asks, {Role: "tool", ToolCallID: "c1"}},
		"needs a name":                   {asks, {Role: "assistant", ToolCalls: []event.Call{{ID: "c1"}}}},
	} {
		Refused(c, wire.ConversationCreate, wire.CreateParams{Messages: messages}, want)
	}
	Refused(c, wire.ConversationCreate, wire.CreateParams{ID: "a/../b"}, "an id has")
	Equal(t, len(Must(c, wire.ConversationList, wire.ListParams{})), 0)
	Must(c, wire.ConversationCreate, wire.CreateParams{ID: "mine"})
	Equal(t, Refused(c, wire.ConversationCreate, wire.CreateParams{ID: "mine"}, "already"), wire.Conflict)
	Equal(t, Refused(c, wire.ConversationGet, wire.ConversationParams{Conversation: "yours"}, "no conversation"), wire.NotFound)
}
