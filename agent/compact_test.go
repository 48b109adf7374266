package agent_test

import (
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestCompactingOnRequest(t *testing.T) {
	t.Parallel()
	archive, reads := bulky(2)
	w := Start(t, archive, append(reads, planStep, Say("read both"), Say("done"))...)
	c := w.Connect("JARVIS_MEMORY_MODE=window")
	c.Run(wire.TurnParams{Prompt: "an old task"})

	w.Model.Summarise(func(Request) Step { return Step{Status: 400, Body: `{"error":{"message":"no"}}`} })
	Refused(c, wire.ConversationCompact, wire.CompactParams{}, "nothing was compacted")
	w.Model.Summarise(func(r Request) Step { Contains(t, r.Text(), "an old task", "read both"); return Say("the notes") })
	made := Must(c, wire.ConversationCompact, wire.CompactParams{})
	Equal(t, made.TokensAfter < made.TokensBefore/4, true)
	Equal(t, Refused(c, wire.ConversationCompact, wire.CompactParams{}, "nothing to compact"), wire.Conflict)

	w.StartDaemon()
	Equal(t, w.Connect().Run(wire.TurnParams{Prompt: "a new task", Continue: true}).End(), completed)
	Contains(t, w.Model.Last().Text(), "the notes", "the house rule", "the one step", "a new task")
	Lacks(t, w.Model.Last().Text(), "an old task", "in file 0 alone")
}

func TestACompactionKeepsAnUnfinishedTaskAndLetsPromptsQueue(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Use("fs.read", Args{"path": "cart.py"}), Say("done"))
	c := w.Connect()
	c.Run(wire.TurnParams{Prompt: "the long task", Overrides: wire.Overrides{MaxIterations: 1}})
	asked, hold, done := make(chan struct{}), make(chan struct{}), make(chan struct{})
	w.Model.Summarise(func(Request) Step { close(asked); return Step{Text: "the notes", Hold: hold} })
	go func() { defer close(done); Must(c, wire.ConversationCompact, wire.CompactParams{}) }()
	<-asked
	queued := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "and then", Continue: true, Queue: true})
	close(hold)
	<-done
	log := c.Finish(queued)
	Equal(t, All[event.UserMessage](log)[0].Content, "and then")
	Contains(t, w.Model.Last().Text(), "the long task", "the notes")
}
