package memory

import (
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/agent/phrase"
)

// History returns the messages for a model. One that is blind is told of the images instead.
func (m Memory) History(blind bool) []model.Message {
	var messages []model.Message
	results := map[string]int{} // by call id, the place of its result
	promptAt := -1              // the place of a prompt that has no reply yet
	say := func(content string, images []event.Image) {
		if blind {
			content, images = withoutImages(content, images), nil
		}
		promptAt = len(messages)
		messages = append(messages, model.Message{Role: model.User, Content: content, Images: images})
	}
	for _, e := range m.Events() {
		switch data := e.Data.(type) {
		case event.UserMessage:
			say(data.Content, data.Images)
		case event.Steer:
			say(data.Content, data.Images)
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
			if at, ok := results[data.ID]; ok {
				messages[at].Content, messages[at].Failed = data.Content, data.Error
				// Not every service takes an image in a result, so it follows the results.
				if len(data.Images) > 0 && blind {
					messages[at].Content = withoutImages(data.Content, data.Images)
				} else if len(data.Images) > 0 {
					messages = append(messages, model.Message{Role: model.User, Content: "[Jarvis: this image is part of the result of call " + data.ID + ", not from the user.]", Images: data.Images})
				}
			}
		}
	}
	return messages
}

func withoutImages(prompt string, images []event.Image) string {
	return prompt + strings.Repeat("\n[An image was attached, which is left out here.]", len(images))
}

func modelCall(call event.Call) model.Call {
	arguments := phrase.Arguments(call)
	if !strings.HasPrefix(arguments, "{") {
		arguments = "{}" // some services refuse a history with broken arguments; the result quotes them
	}
	return model.Call{ID: call.ID, Name: model.WireName(call.Name), Arguments: arguments}
}
