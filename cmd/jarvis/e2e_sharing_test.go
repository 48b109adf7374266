//go:build e2e

package main

import (
	"strings"
	"syscall"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/daemontest"
	"jarvis/daemon/store/storetest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestE2ETwoDaemonsShareAServer(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *storetest.Server{"postgres": storetest.Postgres, "mysql": storetest.MySQL} {
		t.Run(name, func(t *testing.T) { shareAServer(t, start(t)) })
	}
}

// Each machine has its own checkout, home folder, daemon and model.
func shareAServer(t *testing.T, server *storetest.Server) {
	machine := func(script ...Step) (shell, daemontest.Client, int) {
		s := newShell(t, "-- cart.py --\ntotal = 0\n", script...)
		s.Env = append(s.Env, "JARVIS_DB_URL="+server.URL, "JARVIS_DB_WORKSPACE=shop", "JARVIS_VERIFY=off")
		pid := s.status().Daemon.PID
		return s, s.Connect(), pid
	}
	hold, wait := make(chan struct{}), Use("shell.exec", Args{"command": "echo up; sleep 600"})
	here, first, firstPID := machine(Use("fs.edit", Args{"path": "cart.py", "old_string": "0", "new_string": "1"}), Step{Text: "edited", Hold: hold},
		wait, wait)
	there, second, _ := machine(Say("took over"), Say("took over"))

	// One runs a conversation, and the other can only watch.
	turn := daemontest.Must(first, wire.TurnStart, wire.TurnParams{Prompt: "make it one"})
	daemontest.Await[event.Delta](first, new(turn))
	again := wire.TurnParams{Prompt: "me too", Conversation: turn.Conversation}
	daemontest.Refused(second, wire.TurnStart, again, "turn in progress", "another daemon")
	daemontest.Refused(second, wire.DraftAccept, wire.AcceptParams{}, "another daemon")
	daemontest.Refused(second, wire.ConversationDelete, wire.DeleteParams{Conversation: turn.Conversation, Force: true}, "another daemon")
	Contains(t, there.jarvis("conversations"), "make it one", "running")
	close(hold)
	Equal(t, second.Finish(turn).End(), event.Data(event.Done{Outcome: event.Completed}))

	// The draft is shared, but a landing is in one checkout's files.
	first.Finish(turn)
	there.jarvis("accept")
	Equal(t, []string{Read(t, here.Root, "cart.py"), Read(t, there.Root, "cart.py")}, []string{"total = 0\n", "total = 1\n"})
	Equal(t, here.jarvis("diff"), "")
	daemontest.Refused(first, wire.LandingUndo, wire.UndoParams{}, "nothing to undo")

	// A watcher reads only what is new, unless the id has passed to another conversation meanwhile.
	said := func(contents ...string) (messages []wire.Message) {
		for _, content := range contents {
			messages = append(messages, wire.Message{Role: event.User, Content: content})
		}
		return messages
	}
	for _, messages := range [][]wire.Message{said("old"), said("new", "and longer")} {
		daemontest.Must(first, wire.ConversationCreate, wire.CreateParams{ID: "reused", Messages: messages})
		Equal(t, daemontest.Must(second, wire.ConversationMessages, wire.ConversationParams{Conversation: "reused"}).Messages, messages)
		daemontest.Must(first, wire.ConversationDelete, wire.DeleteParams{Conversation: "reused"})
	}

	empty := daemontest.Must(second, wire.TodoList, wire.TodoQuery{})
	here.jarvis("todo", "add", "tell them")
	Equal(t, daemontest.Must(second, wire.TodoList, wire.TodoQuery{After: empty.Revision}).Todos[0].Title, "tell them")

	// A restart of the server frees the claim. If the other takes the conversation then, the first one's turn ends.
	again.Overrides.Approval = "auto"
	turn = daemontest.Must(first, wire.TurnStart, again)
	daemontest.Await[event.ToolProgress](first, new(turn))
	server.Stop()
	server.Start()
	Equal(t, there.jarvis("run", "--continue"), "took over\n")
	Contains(t, first.Finish(turn).End().(event.Error).Message, "another daemon")
	Equal(t, strings.Count(there.jarvis("conversations", "show", "--json"), `"type":"tool_end"`), 2)

	// When the one that runs it dies, the other closes the turn, and runs nothing twice.
	turn = daemontest.Must(first, wire.TurnStart, again)
	daemontest.Await[event.ToolProgress](first, new(turn))
	Check(t, syscall.Kill(firstPID, syscall.SIGKILL))
	Contains(t, second.Finish(turn).End().(event.Error).Message, "Jarvis stopped during this turn")
	Equal(t, there.jarvis("run", "--continue"), "took over\n")
	Contains(t, there.Model.Last().Results()[2], "interrupted")

	const remedy = "check that the database server is running"
	loseTheStore(t, there, server.Stop, server.Start, remedy)

	// A daemon that starts without its server searches all the same, and finds its history when that is back.
	daemontest.Must(there.Connect(), wire.DocumentImport, wire.ImportParams{Content: []byte("--- /dev/null\n+++ b/new.py\n@@\n+x = 1\n")})
	there.jarvis("stop")
	server.Stop()
	Contains(t, there.jarvis("grep", "total"), "cart.py")
	Contains(t, strings.Join(there.status().Problems, "\n"), remedy)
	second = there.Connect()
	daemontest.Refused(second, wire.TurnStart, again, remedy)
	daemontest.Refused(second, wire.LandingUndo, wire.UndoParams{}, remedy)
	daemontest.Refused(second, wire.GrantsList, wire.None{}, remedy)
	daemontest.Refused(second, wire.EventsRead, turn, remedy)
	there.EditorOptions = daemontest.Object{"draws": true}
	e := there.OpenEditor(daemontest.Object{})
	server.Start()
	e.Await("the pending hunk, and no news of old landings", func(s daemontest.Screen) bool {
		return strings.Contains(s.Notices[string(wire.OverviewChanged)], "new.py") && s.Notices[string(wire.FilesLanded)] == ""
	})
	daemontest.Must(second, wire.LandingUndo, wire.UndoParams{})
	Equal(t, Read(t, there.Root, "cart.py"), "total = 0\n")
}
