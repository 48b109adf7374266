package attempt

import (
	"encoding/json"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/model"
)

// A reply gathers what the model writes, and the order that it came in.
type reply struct {
	stream             func(model.Piece)
	content, reasoning strings.Builder
	calls              []model.Call
	parts              []event.Part
}

// Reasoning adds to the reply's reasoning.
func (a *Attempt) Reasoning(text string) {
	if text != "" {
		a.reply.reasoning.WriteString(text)
		a.reply.stream(model.Piece{Text: text, Reasoning: true})
	}
}

// Text adds to the reply's text.
func (a *Attempt) Text(text string) {
	if text == "" {
		return
	}
	r := &a.reply
	if last := len(r.parts) - 1; last >= 0 && !r.parts[last].Call && r.parts[last].Seal == nil {
		r.parts[last].Text += r.write(text)
	} else {
		a.Sealed(text, nil)
	}
}

// Sealed adds a part that must go back to the service with its seal. The text may be empty.
func (a *Attempt) Sealed(text string, seal any) {
	a.reply.parts = append(a.reply.parts, event.Part{Text: a.reply.write(text), Seal: encodeSeal(seal)})
}

// Call adds a call, unless it was delivered before. The seal may be nil.
func (a *Attempt) Call(call model.Call, seal any) {
	if r := &a.reply; !slices.Contains(r.calls, call) {
		r.calls, r.parts = append(r.calls, call), append(r.parts, event.Part{Call: true, Seal: encodeSeal(seal)})
	}
}

func (r *reply) write(text string) (size int) {
	if text != "" {
		r.content.WriteString(text)
		r.stream(model.Piece{Text: text})
	}
	return len(text)
}

func encodeSeal(seal any) json.RawMessage {
	encoded, _ := json.Marshal(seal) // it was decoded from JSON
	if string(encoded) == "null" || string(encoded) == `""` {
		return nil
	}
	return encoded
}

func (r *reply) finish(source string, usage event.Usage) model.Reply {
	whole := model.Reply{Content: r.content.String(), Reasoning: r.reasoning.String(), Calls: r.calls, Usage: usage}
	// Text and then calls, with no seals, is what a message without a layout means.
	for i, part := range r.parts {
		if part.Seal != nil || part.Text > 0 && i > 0 {
			whole.Layout = event.Layout{Source: source, Parts: r.parts}
		}
	}
	return whole
}
