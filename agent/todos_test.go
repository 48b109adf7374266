package agent_test

import (
	"slices"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	"jarvis/agent/phrase"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestTheBacklogOutlivesConversationsAndReachesEveryClient(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Use("todo.add", Args{"title": "write\ndocs", "notes": "soon"}), Say("done"))
	c, watcher := w.Connect(), w.Connect()
	seen := make(chan wire.Todos)
	empty := Must(watcher, wire.TodoList, wire.TodoQuery{})
	go func() { seen <- Must(watcher, wire.TodoList, wire.TodoQuery{After: empty.Revision}) }()
	c.Run(wire.TurnParams{})
	docs := (<-seen).Todos[0]
	Equal(t, phrase.Todo(docs), docs.ID+" [pending] write docs")
	Must(c, wire.ConversationDelete, wire.DeleteParams{Conversation: Must(c, wire.ConversationGet, wire.ConversationParams{}).ID})

	w.StartDaemon()
	c = w.Connect("OPENAI_API_KEY=", "OPENAI_BASE_URL=", "JARVIS_PROVIDER=openai")
	tests := Must(c, wire.TodoAdd, wire.TodoFields{Title: new("tests")})
	w.Model.Add(Use("todo.update", Args{"id": docs.ID, "status": "completed"}), Use("todo.list", Args{}),
		Use("todo.delete", Args{"ids": []string{tests.ID, "none"}}), Use("todo.delete", Args{"id": tests.ID}), Use("todo.add", Args{"title": "x", "status": "done"}), Say("done"))
	w.Connect().Run(wire.TurnParams{})
	results := w.Model.Last().Results()
	Equal(t, results[1], tests.ID+" [pending] tests\n"+docs.ID+" [completed] write docs\n    soon\n")
	Contains(t, results[2], "no such todo")
	Equal(t, results[3], "Deleted: "+tests.ID)
	Contains(t, results[4], `"done" is not a status`)
	Equal(t, len(Must(c, wire.TodoList, wire.TodoQuery{}).Todos), 1)
}

func TestTheBacklogsLimits(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Use("todo.list", Args{}), Say("done"))
	Write(t, w.Home, ".config/jarvis/config.toml", "[limits]\ntodos_listed = 1\n")
	c := w.Connect("JARVIS_DISABLE_TODOS=1")
	for range 3 {
		Must(c, wire.TodoAdd, wire.TodoFields{Title: new("x")})
	}
	Equal(t, Must(c, wire.TodoList, wire.TodoQuery{}).Omitted, 2)
	Refused(c, wire.TodoDelete, wire.TodoIDs{IDs: slices.Repeat([]string{"x"}, 51)}, "[limits].todos_deleted")
	Refused(c, wire.TodoAdd, wire.TodoFields{}, "title is empty")
	Refused(c, wire.TodoAdd, wire.TodoFields{Title: new(strings.Repeat("x", 501))}, "put the rest in the notes")
	c.Run(wire.TurnParams{})
	Contains(t, w.Model.Last().Results()[0], "[tools].enable_todos")
}
