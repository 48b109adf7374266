package memory

import (
	"errors"
	"fmt"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/agent/phrase"
	"jarvis/agent/prompt"
	"jarvis/index/text"
)

const (
	maxQuoted  = 1500 // of a call's arguments or output
	leastPart  = 500
	maxParts   = 8 // past these, the oldest go unread: a summary must not cost more than the work
	maxSummary = 12_000
)

// Transcript writes the events that a later memory drops as plain text, which any model can be given, with no tools.
func (m Memory) Transcript(later Memory) string {
	var out strings.Builder
	for _, e := range m.recent() {
		if e.Seq > later.Dropped {
			break
		}
		switch data := e.Data.(type) {
		case event.UserMessage:
			fmt.Fprintf(&out, "USER: %s\n\n", withoutImages(data.Content, data.Images))
		case event.Steer:
			fmt.Fprintf(&out, "USER: %s\n\n", withoutImages(data.Content, data.Images))
		case event.Context:
			if data.Reviews > 0 || len(data.Conflicts) > 0 { // the rest is given afresh, or can be looked up
				fmt.Fprintf(&out, "JARVIS: %s\n\n", quote(data.Content))
			}
		case event.AssistantMessage:
			if data.Content != "" {
				fmt.Fprintf(&out, "AGENT: %s\n\n", data.Content)
			}
			for _, call := range data.ToolCalls {
				fmt.Fprintf(&out, "CALL %s: %s %s\n\n", call.ID, model.WireName(call.Name), quote(string(call.Arguments)))
			}
		case event.ToolEnd:
			fmt.Fprintf(&out, "RESULT %s: %s\n\n", data.ID, quote(data.Content))
		case event.CheckResult:
			fmt.Fprintf(&out, "CHECKS: %s\n\n", phrase.Checks(data))
		}
	}
	return out.String()
}

func quote(content string) string {
	return strings.ToValidUTF8(text.Cut(content, maxQuoted, "for the summary"), "")
}

// Summarise folds a transcript into an earlier summary, a part at a time, and returns one of at most size bytes.
// If ask says that a part is too long, the parts are halved.
func Summarise(summary, transcript string, size, part int, ask func(model.Request) (string, error)) (string, error) {
	size = min(size, maxSummary)
	for asked := 0; transcript != ""; {
		if unread := len(transcript) - part*(maxParts-asked); unread > 0 {
			transcript = strings.ToValidUTF8(transcript[unread:], "")
		}
		next := text.Prefix(transcript, part)
		if asked == maxParts-1 {
			next = transcript
		}
		written, err := ask(model.Request{System: prompt.Summariser, Messages: []model.Message{{Role: model.User, Content: prompt.Summarise(summary, next, size)}}})
		if fault, ok := errors.AsType[*model.Fault](err); ok && fault.Kind == model.Overflow && len(next)/2 >= leastPart {
			part = len(next) / 2
			continue
		} else if err != nil {
			return "", err
		} else if written = strings.TrimSpace(written); written == "" {
			return "", errors.New("the model wrote an empty one")
		}
		summary, transcript = strings.ToValidUTF8(text.Cut(written, size, "to fit"), ""), transcript[len(next):]
		asked++
	}
	return summary, nil
}
