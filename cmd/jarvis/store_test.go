package main

import (
	"testing"

	"go.lsp.dev/protocol"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// loseTheStore takes it away from a running daemon while a call waits, and brings it back.
func loseTheStore(t *testing.T, s shell, lose, regain func(), remedy string) {
	s.Model.Add(Step{Text: "asking", Calls: append(Use("user.ask", Args{"question": "Now?"}).Calls, Use("time.now", "").Calls...)}, Say("went on"))
	c := s.Connect()
	turn := daemontest.Must(c, wire.TurnStart, wire.TurnParams{Prompt: "ask me", Attended: true})
	daemontest.Await[event.Question](c, new(turn))
	lose()
	daemontest.Must(c, wire.QuestionAnswer, wire.Answer{Content: "now"})
	var announced []string
	for e, err := range c.Follow(t.Context(), turn) {
		Check(t, err)
		if failure, ended := e.Data.(event.Error); ended {
			Contains(t, failure.Message, "cannot store the conversation", remedy)
		} else if encoded, _ := protocol.Marshal(e); !e.IsPiece() {
			announced = append(announced, string(encoded))
		}
	}
	daemontest.Refused(c, wire.TurnStart, wire.TurnParams{Prompt: "another"}, remedy)

	regain()
	Equal(t, s.jarvis("run", "--continue"), "went on\n")
	results := s.Model.Last().Results()
	Contains(t, results[0], "interrupted", "may have run")
	Contains(t, results[1], "interrupted", "has not run")
	s.jarvis("stop")
	Equal(t, len(announced), 6)
	Contains(t, s.jarvis("conversations", "show", "--json"), announced...)
}
