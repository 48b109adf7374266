package agent_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// The servers refuse a history that their service would, so each turn that completes has accepted all the others' replies.
func TestOneConversationPassesThroughEveryProvider(t *testing.T) {
	t.Parallel()
	w := Start(t, "-- a.txt --\napples\n-- b.txt --\nbeans\n")
	latest := map[string]Request{}
	turn := func(provider string, steps ...Step) Log {
		t.Helper()
		before := len(w.Model.Requests())
		w.Model.Add(steps...)
		log := w.Connect(w.Model.EnvFor(provider)...).Run(wire.TurnParams{Continue: before > 0})
		Equal(t, log.End(), completed)
		for _, request := range w.Model.Requests()[before:] {
			if earlier, ok := latest[provider]; ok {
				checkPrefix(t, earlier, request)
			}
			latest[provider] = request
		}
		return log
	}
	reads := slices.Concat(Use("fs.read", Args{"path": "a.txt"}).Calls, Use("fs.read", Args{"path": "b.txt"}).Calls)
	for i, provider := range Providers {
		thought := "<" + provider + "> thinks"
		log := turn(provider, Step{Reasoning: thought, Text: "reading", Calls: reads}, Step{Reasoning: "enough", Text: "done"})
		Equal(t, All[event.AssistantMessage](log)[0].Reasoning, thought)
		results := latest[provider].Results()
		Equal(t, len(results), 2*(i+1))
		Contains(t, results[2*i], "apples")
		Contains(t, results[2*i+1], "beans")
	}
	w.StartDaemon()
	for _, provider := range Providers {
		turn(provider, Say("again"))
		if provider != "google" { // which takes back only signatures
			Equal(t, strings.Count(string(latest[provider].Body), " thinks"), 1) // its own, and no other's
		}
	}
}

// checkPrefix checks that a request is an earlier one, byte for byte, with more history. Only cache marks may move.
func checkPrefix(t *testing.T, earlier, later Request) {
	t.Helper()
	fields := func(r Request) (all map[string]json.RawMessage) {
		Check(t, json.Unmarshal([]byte(strings.ReplaceAll(string(r.Body), `,"cache_control":{"type":"ephemeral"}`, "")), &all))
		return all
	}
	was, is := fields(earlier), fields(later)
	for _, history := range []string{"messages", "input", "contents"} {
		if end := len(was[history]) - len("]"); end > 0 {
			was[history], is[history] = was[history][:end], is[history][:end]
		}
	}
	Equal(t, len(is), len(was))
	for name := range was {
		Equal(t, string(is[name]), string(was[name]))
	}
}
