package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/agent/prompt"
)

const (
	maxOverruns  = 2
	maxOverflows = 12 // each takes a third off the history
)

// ask sends the history to the model, records the reply and returns its calls.
func (t *turn) ask(ctx context.Context) ([]event.Call, error) {
	if _, err := t.steer(); err != nil {
		return nil, err
	}
	c := t.conversation
	log, err := c.read()
	if err != nil {
		return nil, err
	}
	t.equip(ctx, log.found)
	request := model.Request{System: t.system() + t.redact(prompt.Skills(t.Settings.Skills)), Tools: t.tools.forModel(), CacheKey: c.id}
	if log.system != "" {
		request.System += "\n\n" + log.system
	}
	var overflow *model.Fault
	for overruns, overflows := 0, 0; ; {
		remembered, err := t.remember(ctx, request, overflow)
		if err != nil {
			return nil, err
		}
		request.Messages, overflow = remembered.History(t.Settings.Traits.Blind || t.blind), nil
		reply, err := t.persist(ctx, t.Settings.Provider, request, t.show)
		if err == nil {
			t.room.calibrate(request, remembered, reply.Usage)
			return t.record(reply)
		}
		if reply.Content != "" { // what the user saw belongs in the log
			if err := c.append(event.AssistantMessage{Content: reply.Content, ToolCalls: []event.Call{}}); err != nil {
				return nil, err
			}
		}
		switch fault, _ := errors.AsType[*model.Fault](err); {
		case fault != nil && fault.Kind == model.Overflow && overflows < maxOverflows:
			overflow, overflows = fault, overflows+1
		case fault != nil && fault.Kind == model.Overrun && overruns < maxOverruns:
			overruns++
			if err := c.append(event.Context{Content: prompt.Wrap(prompt.Overrun)}); err != nil {
				return nil, err
			}
		case fault != nil && fault.Kind == model.Permanent && len(t.Images) > 0 && aboutImages(fault.Cause):
			return nil, unfitPrompt{err}
		case fault != nil && fault.Kind == model.Permanent && !t.blind && aboutImages(fault.Cause) && slices.ContainsFunc(request.Messages, hasImages):
			t.blind = true // or one screenshot would fail every later request
		default:
			return nil, err
		}
	}
}

func (t *turn) show(piece model.Piece) {
	if piece.Reasoning {
		t.conversation.stream(event.ReasoningDelta{Content: piece.Text})
	} else {
		t.conversation.stream(event.Delta{Content: piece.Text})
	}
}

func (t *turn) count(usage event.Usage) error {
	if usage == (event.Usage{}) {
		return nil
	} else if t.worker != nil {
		return errors.Join(t.conversation.append(usage), t.worker.lead.count(usage))
	}
	return t.conversation.append(usage)
}

func (t *turn) record(reply model.Reply) ([]event.Call, error) {
	message := event.AssistantMessage{Content: reply.Content, Reasoning: reply.Reasoning, Layout: reply.Layout, ToolCalls: []event.Call{}}
	t.silent = strings.TrimSpace(reply.Content) == "" && len(reply.Calls) == 0
	t.replied = t.replied || !t.silent
	for _, call := range reply.Calls {
		message.ToolCalls = append(message.ToolCalls, event.Call{ID: t.conversation.claimID(call.ID), Name: t.tools.dottedName(call.Name), Arguments: loggedArguments(t.redact(call.Arguments))})
	}
	if err := t.conversation.append(message); err != nil {
		return nil, err
	}
	return message.ToolCalls, t.count(reply.Usage)
}

// loggedArguments returns a model's arguments as the log keeps them.
func loggedArguments(written string) json.RawMessage {
	written = strings.TrimSpace(written)
	if written == "" || written == "null" {
		return json.RawMessage("{}")
	}
	// Encoding is what storing does, so the history is the same bytes before and after a restart.
	if encoded, err := json.Marshal(json.RawMessage(written)); err == nil && bytes.HasPrefix(encoded, []byte("{")) {
		return encoded
	}
	quoted, _ := json.Marshal(written) // a string always encodes
	return quoted
}
