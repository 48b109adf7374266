package model_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"jarvis/agent/model"
	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/config"
	. "jarvis/index/testkit"
)

// A rig is a provider, made from settings as a turn's is, and the server that it asks.
type rig struct {
	*Server
	t        *testing.T
	provider model.Provider
	// What the last reply streamed.
	text, reasoning string
}

// newRig takes the lines of the [provider] table, and more variables.
func newRig(t *testing.T, provider, settings string, environ ...string) *rig {
	r := &rig{Server: Serve(), t: t}
	t.Cleanup(r.Close)
	home := Dir(t, "-- .config/jarvis/config.toml --\n[provider]\n"+settings)
	c, err := config.Load(config.Source{Environ: slices.Concat(r.EnvFor(provider), environ, []string{"HOME=" + home})}, "")
	Check(t, err)
	m, err := c.Model("")
	Check(t, err)
	r.provider = m.Provider
	return r
}

func eachProvider(t *testing.T, test func(t *testing.T, r *rig, name string)) {
	t.Parallel()
	for _, name := range Providers {
		t.Run(name, func(t *testing.T) { test(t, newRig(t, name, ""), name) })
	}
}

var tools = []model.Tool{{Name: "fs_read", Schema: json.RawMessage(`{"type":"object","additionalProperties":false}`)}}

func user(content string) model.Message { return model.Message{Role: model.User, Content: content} }

// ask has the server answer a history with a step. No history is one prompt.
func (r *rig) ask(step Step, history ...model.Message) (model.Reply, error) {
	if len(history) == 0 {
		history = append(history, user("hello"))
	}
	r.Add(step)
	r.text, r.reasoning = "", ""
	return r.provider.Reply(r.t.Context(), model.Request{System: "be brief", Messages: history, Tools: tools, CacheKey: "c1"}, func(piece model.Piece) {
		if piece.Reasoning {
			r.reasoning += piece.Text
		} else {
			r.text += piece.Text
		}
	})
}

func (r *rig) must(step Step, history ...model.Message) model.Reply {
	r.t.Helper()
	reply, err := r.ask(step, history...)
	Check(r.t, err)
	return reply
}

// sent returns the body of the request for a history.
func (r *rig) sent(history ...model.Message) string {
	r.t.Helper()
	Equal(r.t, r.must(Say("ok"), history...).Layout.Voids, false) // the first request was accepted
	return string(r.Last().Body)
}

// fails checks that a step gives a fault of some kind, and no reply.
func (r *rig) fails(step Step, kind model.FaultKind, words ...string) model.Fault {
	r.t.Helper()
	reply, err := r.ask(step)
	Equal(r.t, reply, model.Reply{Usage: reply.Usage})
	return faultOf(r.t, err, kind, words...)
}

func faultOf(t *testing.T, err error, kind model.FaultKind, words ...string) model.Fault {
	t.Helper()
	fault, ok := errors.AsType[*model.Fault](err)
	if !ok || fault.Kind != kind || fault.Remedy == "" {
		t.Fatalf("got %#v; want a fault of kind %d, with a remedy", err, kind)
	}
	Contains(t, fault.Error(), words...)
	Lacks(t, fault.Error(), Key)
	return *fault
}

// answered returns a history in which a reply follows a prompt, and each of its calls has a result.
func answered(reply model.Reply) []model.Message {
	history := []model.Message{user("hello"), {Role: model.Assistant, Content: reply.Content, Reasoning: reply.Reasoning, Calls: reply.Calls, Layout: reply.Layout}}
	for _, call := range reply.Calls {
		history = append(history, model.Message{Role: model.Result, CallID: call.ID, Content: "read"})
	}
	return history
}

// raw is a reply that is the same bytes whatever the API.
func raw(body string) Step { return Step{Status: 200, Body: body} }

var twoCalls = Step{Reasoning: "a < b & so on", Text: "I’ll read both", Calls: []Call{{Name: "fs.read", Arguments: Args{"path": "a"}}, {Name: "fs.read", Arguments: Args{"path": "b"}}}}

func written(calls []model.Call) []string {
	var all []string
	for _, call := range calls {
		all = append(all, call.Name+call.Arguments)
	}
	return all
}
