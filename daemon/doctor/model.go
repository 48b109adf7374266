package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/guard"
	"jarvis/agent/model"
	"jarvis/daemon/config"
	"jarvis/index/text"
)

const (
	probeTime   = 2 * time.Minute // a local server may have to load its model
	leastWindow = 16_000          // the system prompt and the tools take a quarter of this
)

var probe = model.Request{
	System:   "You are being tested. Use the tool.",
	Messages: []model.Message{{Role: model.User, Content: `Call the tool echo with the word "ready".`}},
	Tools: []model.Tool{{
		Name: "echo", Description: "Repeat a word.",
		Schema: json.RawMessage(`{"type":"object","properties":{"word":{"type":"string"}},"required":["word"]}`),
	}},
}

func (e *Examination) checkModel(ctx context.Context, settings config.Config) {
	m, err := settings.Model("")
	if err != nil || m.ProviderName == "demo" {
		e.report(Finding{"key", Failed, cmp.Or(err, errNoModel).Error()})
		e.skip("there is no model to ask", "model", "tools")
		return
	}
	e.report(Finding{"key", OK, m.ProviderName + " has " + map[bool]string{true: "none, and may need none", false: "one from " + m.KeySource}[m.KeySource == ""]})
	redact := guard.Redactor(slices.Concat(e.Source.Environ, m.Secrets))
	timed, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	reply, err := m.Provider.Reply(timed, probe, func(model.Piece) {})
	if timed.Err() != nil {
		err = fmt.Errorf("no whole reply came within %s; check the service, or choose a smaller model", probeTime)
	}
	if err != nil {
		e.report(Finding{"model", Failed, redact(err.Error())})
		e.skip("the model did not reply", "tools")
		return
	}
	answered := Finding{"model", OK, fmt.Sprintf("%s replies, and is taken to have a window of %d tokens", m.Name, m.ContextTokens)}
	if m.ContextTokens < leastWindow {
		answered.Status = Warning
		answered.Detail += ", which leaves little room for code; if it can take more, raise [provider." + m.ProviderName + "].context_tokens"
	}
	e.report(answered)
	e.report(toolCalling(reply, redact))
}

var errNoModel = errors.New("no model is connected, so the demo script stands in; run `jarvis init`")

func toolCalling(reply model.Reply, redact func(string) string) Finding {
	for _, call := range reply.Calls {
		var arguments struct{ Word string }
		if call.Name == "echo" && json.Unmarshal([]byte(call.Arguments), &arguments) == nil && strings.TrimSpace(arguments.Word) != "" {
			return Finding{"tools", OK, "the model calls them"}
		}
	}
	said := reply.Content
	for _, call := range reply.Calls {
		said += call.Name + " " + call.Arguments
	}
	return Finding{"tools", Failed, fmt.Sprintf("asked to call a tool, the model wrote %q; choose a model that is trained for tools, and start llama.cpp with --jinja, or vLLM with --enable-auto-tool-choice and --tool-call-parser",
		text.Abridge(redact(said), 80))}
}
