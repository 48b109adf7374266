package responses

import (
	openai "github.com/sashabaranov/go-openai"

	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
)

// A seal is a reasoning item, or the phase of the text before it.
// It keeps no item's id: one id makes the service demand its neighbours', and look them up.
type seal struct {
	Encrypted string                       `json:"encrypted_content,omitempty"`
	Summary   []openai.ResponseSummaryPart `json:"summary,omitempty"`
	Phase     string                       `json:"phase,omitempty"`
}

func (p Provider) input(messages []model.Message) []any {
	var items []any
	for _, m := range attempt.History(p.Endpoint, messages) {
		switch m.Role {
		case model.User:
			items = append(items, userItem(m))
		case model.Assistant:
			items = append(items, assistantItems(attempt.Parts[seal](p.Endpoint, m))...)
		case model.Result:
			items = append(items, openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: m.CallID, Output: m.Content})
		}
	}
	return items
}

func userItem(m attempt.Message) openai.ResponseInputMessage {
	var content []any
	for _, image := range m.Images {
		content = append(content, openai.ResponseInputImage{Type: "input_image", Detail: "auto", ImageURL: attempt.DataURL(image)})
	}
	if m.Content != "" {
		content = append(content, openai.ResponseInputText{Type: "input_text", Text: m.Content})
	}
	return openai.ResponseInputMessage{Type: "message", Role: string(model.User), Content: content}
}

func assistantItems(parts []attempt.Part[seal]) []any {
	var items []any
	written := 0 // reasoning that leads to nothing is refused
	message := &openai.ResponseInputMessage{}
	for _, part := range parts {
		switch call := part.Call; {
		case part.Seal.Encrypted != "":
			summary := append([]openai.ResponseSummaryPart{}, part.Seal.Summary...) // required, even when empty
			items = append(items, object{"type": "reasoning", "summary": summary, "encrypted_content": part.Seal.Encrypted})
			continue
		case call != nil:
			items = append(items, openai.ResponseOutputItem{Type: "function_call", CallID: call.ID, Name: call.Name, Arguments: call.Arguments})
		case part.Text != "":
			message = &openai.ResponseInputMessage{Type: "message", Role: string(model.Assistant), Content: []openai.ResponseOutputContent{{Type: "output_text", Text: part.Text}}}
			items = append(items, message)
		default:
			message.Phase = part.Seal.Phase
			continue
		}
		written = len(items)
	}
	return items[:written]
}
