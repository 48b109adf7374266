package agent

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/model"
)

// history derives what the model sees from the log.
func history(events []event.Event) []model.Message {
	var messages []model.Message
	results := map[string]int{} // by call id, the place of its result
	promptAt := -1              // the place of a prompt that has no reply yet
	for _, e := range events {
		switch data := e.Data.(type) {
		case event.UserMessage:
			promptAt = len(messages)
			messages = append(messages, model.Message{Role: model.User, Content: data.Content})
		case event.Context:
			// Gathered after the prompt was stored, but the prompt reads best last.
			at := len(messages)
			if promptAt >= 0 {
				at, promptAt = promptAt, promptAt+1
			}
			messages = slices.Insert(messages, at, model.Message{Role: model.User, Content: data.Content})
		case event.AssistantMessage:
			promptAt = -1
			if data.Content == "" && len(data.ToolCalls) == 0 {
				continue // services refuse an empty message
			}
			reply := len(messages)
			messages = append(messages, model.Message{Role: model.Assistant, Content: data.Content, Reasoning: data.Reasoning, Layout: data.Layout})
			// Results keep the order of their calls, in whatever order they finished.
			for _, call := range data.ToolCalls {
				messages[reply].Calls = append(messages[reply].Calls, modelCall(call))
				results[call.ID] = len(messages)
				messages = append(messages, model.Message{Role: model.Result, CallID: call.ID})
			}
		case event.ToolEnd:
			messages[results[data.ID]].Content = data.Content
		}
	}
	return messages
}

func modelCall(call event.Call) model.Call {
	arguments := string(call.Arguments)
	if !strings.HasPrefix(arguments, "{") {
		arguments = "{}" // some services refuse a history with broken arguments; the result quotes them
	}
	return model.Call{ID: call.ID, Name: model.WireName(call.Name), Arguments: arguments}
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

// callIDs hands out ids that are unique in a conversation. Services omit and
// reuse them, and an approval meant for one call must never reach another.
type callIDs map[string]bool

func usedCallIDs(events []event.Event) callIDs {
	used := callIDs{}
	for _, e := range events {
		if message, ok := e.Data.(event.AssistantMessage); ok {
			for _, call := range message.ToolCalls {
				used[call.ID] = true
			}
		}
	}
	return used
}

func (used callIDs) claim(id string) string {
	for n := len(used); id == "" || used[id]; n++ {
		id = "call_" + strconv.Itoa(n)
	}
	used[id] = true
	return id
}

// awareness is what the log shows the model to know.
type awareness struct {
	instructions []string
	conflicts    []string
	reviews      []event.Event // the user's decisions that it has not heard of
	seen         map[string]string
}

func awarenessOf(events []event.Event) awareness {
	known := awareness{seen: map[string]string{}}
	for _, e := range events {
		switch data := e.Data.(type) {
		case event.Context:
			known.instructions, known.conflicts = append(known.instructions, data.Instructions...), append(known.conflicts, data.Conflicts...)
			known.reviews = slices.DeleteFunc(known.reviews, func(review event.Event) bool { return review.Seq <= data.Reviews })
		case event.DraftUpdate:
			if reviewVerbs[data.Cause] != "" {
				known.reviews = append(known.reviews, e)
			}
		case event.ToolEnd:
			maps.Copy(known.seen, data.Seen)
		}
	}
	return known
}
