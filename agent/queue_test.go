package agent_test

import (
	"strings"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// held starts a turn whose first reply waits until release is called.
func held(t *testing.T, first Step, rest ...Step) (w *World, c Client, turn wire.Turn, release func()) {
	hold := make(chan struct{})
	first.Text, first.Hold = "busy", hold
	w = Start(t, cart, append([]Step{first}, rest...)...)
	c = w.Connect("JARVIS_VERIFY=off")
	turn = Must(c, wire.TurnStart, mode("auto"))
	Await[event.Delta](c, &turn)
	return w, c, turn, func() { close(hold) }
}

func queue(c Client, prompt, approval string) wire.Turn {
	return Must(c, wire.TurnStart, wire.TurnParams{Prompt: prompt, Continue: true, Queue: true, Overrides: wire.Overrides{Approval: approval}})
}

func lastSaid(w *World) string {
	messages := w.Model.Last().Messages
	return messages[len(messages)-1].Content
}

func TestQueuedPromptsRunInOrderWithTheirOwnSettings(t *testing.T) {
	t.Parallel()
	w, c, _, release := held(t, Step{}, mendTotal, Say("refused"), Say("third done"))
	second, dropped, third := queue(c, "second", "deny"), queue(c, "dropped", ""), queue(c, "third", "")
	Refused(c, wire.QueueDrop, wire.QueueParams{Queued: []int64{}}, "is empty")
	Equal(t, Must(c, wire.QueueDrop, wire.QueueParams{Queued: []int64{dropped.Queued}})[0].Title, "dropped")
	Refused(c, wire.TurnAwait, dropped, "taken out of the queue")
	Refused(c, wire.EventsRead, dropped, "taken out of the queue")
	release()
	begins := Must(c, wire.EventsRead, second)[0]
	Equal(t, begins.Data.(event.UserMessage).Content, "second")
	further := second
	further.After = begins.Seq
	Equal(t, Must(c, wire.EventsRead, further)[0].Seq > begins.Seq, true)
	Contains(t, All[event.ToolEnd](c.Finish(second))[0].Content, "tool denied")
	Equal(t, All[event.AssistantMessage](c.Finish(third))[0].Content, "third done")
	Lacks(t, w.Model.Last().Text(), "dropped")
	Equal(t, len(Must(c, wire.DaemonStatus, wire.None{}).Conversations), 0)
}

func TestAPromptSteersTheTurnAtItsNextStep(t *testing.T) {
	t.Parallel()
	for name, first := range map[string]Step{"after calls": readCart, "after its last word": {}} {
		t.Run(name, func(t *testing.T) {
			w, c, turn, release := held(t, first, Say("steered"))
			steering := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "use a loop", Continue: true, Steer: true})
			release()
			log := c.Finish(turn)
			Equal(t, All[event.Steer](log), []event.Steer{{Content: "use a loop", Queued: steering.Queued}})
			Equal(t, lastSaid(w), "use a loop")
			Equal(t, c.Finish(steering).End(), completed)
			Equal(t, Must(c, wire.ConversationGet, wire.ConversationParams{}).Turns, 1)
		})
	}
}

func TestTheQueueSurvivesARestartAndKeepsItsMode(t *testing.T) {
	t.Parallel()
	w, c, _, _ := held(t, Step{}, Say("finished"), mendTotal, Say("refused"))
	queued := queue(c, "then this", "deny")
	w.StartDaemon()
	c = w.Connect("JARVIS_APPROVAL_MODE=auto")
	waiting := Must(c, wire.DaemonStatus, wire.None{}).Conversations[0]
	Equal(t, waiting.Queue, []wire.QueuedPrompt{{Queued: queued.Queued, Title: "then this", Held: true}})
	Equal(t, len(w.Model.Requests()), 1) // nothing runs until the user says so

	turn := Must(c, wire.TurnStart, wire.TurnParams{Continue: true})
	Await[event.Done](c, &turn)
	Equal(t, Await[event.UserMessage](c, &turn).Content, "then this")
	Equal(t, c.Finish(turn).End(), completed)
	Lacks(t, Read(t, w.Root, "cart.py"), "sum")
}

func TestCancellingATurnHoldsItsQueueUntilTheUserGoesOn(t *testing.T) {
	t.Parallel()
	w, c, _, _ := held(t, Step{}, Say("an aside"), mendTotal, Say("ran"))
	queued := queue(c, "later", "auto")
	Must(c, wire.TurnCancel, wire.ConversationParams{})
	Refused(c, wire.TurnAwait, queued, "stays queued")
	Equal(t, c.Run(wire.TurnParams{Continue: true}).End(), completed)
	Refused(c, wire.TurnAwait, queued, "stays queued")
	log := resume(c)
	Equal(t, All[event.UserMessage](log)[0].Content, "later")
	Equal(t, All[event.UserMessage](c.Finish(queued))[0].Content, "later")
	Lacks(t, Read(t, w.Root, "cart.py"), "sum") // the mode of who went on is review
}

func TestASteerFindsTheRunningTurnAndNeverOutdoesIt(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	w := Start(t, cart, Step{Text: "busy", Calls: readCart.Calls, Hold: hold}, Say("an aside"), mendTotal, Say("The plan."))
	c := w.Connect("JARVIS_APPROVAL_MODE=auto")
	turn := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "plan it", Plan: true, Overrides: wire.Overrides{MaxIterations: 1}})
	Await[event.Delta](c, &turn)
	c.Run(wire.TurnParams{})
	Equal(t, Must(c, wire.TurnStart, wire.TurnParams{Prompt: "use a loop", Continue: true, Steer: true}).Conversation, turn.Conversation)
	close(hold)
	c.Finish(turn)

	goOn := wire.TurnParams{Conversation: turn.Conversation, Plan: true}
	log := c.Finish(Must(c, wire.TurnStart, goOn))
	Equal(t, len(All[event.Steer](log)), 1)
	Equal(t, log.End(), event.Data(event.Done{Outcome: event.Completed, Offer: event.CarryOut}))
	Refused(c, wire.TurnStart, goOn, "leave out --plan")
	Lacks(t, Read(t, w.Root, "cart.py"), "sum")
}

func TestGoingOnKeepsTheTurnsFlags(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, readCart, mendTotal, Use("todo.add", Args{"title": "x"}), Say("done"))
	c := w.Connect("JARVIS_APPROVAL_MODE=auto", "JARVIS_VERIFY=off")
	c.Run(wire.TurnParams{Overrides: wire.Overrides{Approval: "deny", Model: "private", MaxIterations: 1}})
	w.StartDaemon()
	Equal(t, resume(w.Connect("JARVIS_APPROVAL_MODE=auto")).End(), completed)
	Equal(t, w.Model.Last().Model, "private")
	Equal(t, strings.Count(strings.Join(w.Model.Last().Results(), ""), "tool denied"), 2)
}

func TestAQuestionIsAnsweredAtAnyDoorOnce(t *testing.T) {
	t.Parallel()
	ask := Use("user.ask", Args{"question": "Which?", "options": []string{"sum", "loop"}})
	w := Start(t, cart, ask, ask, Say("done"), ask, Say("alone"))
	asker, other := w.Connect(), w.Connect()
	turn := Must(asker, wire.TurnStart, wire.TurnParams{Prompt: "mend it", Attended: true})
	question := Await[event.Question](other, &turn)
	Equal(t, Must(other, wire.DaemonStatus, wire.None{}).Conversations[0].Question, &question)
	Refused(other, wire.QuestionAnswer, wire.Answer{Content: " "}, "empty")
	Equal(t, Must(other, wire.QuestionAnswer, wire.Answer{Content: "2"}).Content, "loop")
	Refused(asker, wire.QuestionAnswer, wire.Answer{ID: question.ID, Content: "sum"}, "answered elsewhere")
	Equal(t, Await[event.Answer](other, &turn), event.Answer{ID: question.ID, Content: "loop"})

	Await[event.Question](other, &turn)
	asker.Close()
	Equal(t, other.Finish(turn).End(), completed)
	Contains(t, strings.Join(w.Model.Last().Results(), "|"), "The user answers: loop|nobody is there")

	other.Run(wire.TurnParams{})
	Lacks(t, string(w.Model.Requests()[3].Body), "user_ask")
	Contains(t, w.Model.Last().Results()[0], "unknown tool")
}

func TestAPlanChangesNothingUntilItIsCarriedOut(t *testing.T) {
	EachShadow(t, func(t *testing.T, sandbox string) {
		run := func(arguments Args) Step { return Use("shell.exec", arguments) }
		w := Start(t, cart, mendTotal, Use("todo.add", Args{"title": "x"}),
			run(Args{"command": "echo new >made.txt; echo changed >cart.py"}), run(Args{"command": "touch real", "in_place": true}),
			run(Args{"command": "ls; head -1 cart.py"}), Say("The plan."), mendTotal, Say("done"))
		before := Survey(t, w.Root)
		c, params := w.Connect(sandbox, "JARVIS_APPROVAL_MODE=auto", "JARVIS_VERIFY=off"), wire.TurnParams{Prompt: "mend it", Plan: true}
		params.Overrides.MaxIterations = 2
		c.Run(params)
		Equal(t, resume(c).End(), event.Data(event.Done{Outcome: event.Completed, Offer: event.CarryOut})) // going on is still planning
		results := w.Model.Last().Results()
		for _, i := range []int{0, 1, 3} {
			Contains(t, results[i], "tool denied: this turn only plans")
		}
		Contains(t, results[2], "exit code 0", "thrown away")
		Equal(t, results[4], "exit code 0\ncart.py\ndef total(items):\n")
		Equal(t, Survey(t, w.Root), before)
		Equal(t, Must(c, wire.DaemonStatus, wire.None{}).Conversations[0].Hunks, 0)

		Equal(t, resume(c).End(), completed)
		Contains(t, Read(t, w.Root, "cart.py"), "sum(items)")
	})
}
