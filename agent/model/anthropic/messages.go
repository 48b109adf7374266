package anthropic

import (
	"encoding/json"

	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
)

type message struct {
	Role    model.Role `json:"role"`
	Content []block    `json:"content"`
}

// A block is one part of a message. One of thinking is its own seal.
type block struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`

	Thinking  *string `json:"thinking,omitempty"` // goes back even when it is empty
	Signature string  `json:"signature,omitempty"`
	Data      string  `json:"data,omitempty"`

	ID    string          `json:"id,omitempty"`
	Name  string          `json:"name,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`

	ToolUseID string `json:"tool_use_id,omitempty"`
	Content   string `json:"content,omitempty"`
	IsError   bool   `json:"is_error,omitempty"`

	Source object     `json:"source,omitempty"`
	Cache  breakpoint `json:"cache_control,omitzero"`
}

// A breakpoint asks for all up to its block to be cached.
type breakpoint struct {
	Type string `json:"type"`
}

func (p Provider) messages(history []model.Message) []message {
	var messages []message
	for _, m := range attempt.History(p.Endpoint, history) {
		role := m.Role
		if role == model.Result {
			role = model.User
		}
		if len(messages) == 0 || messages[len(messages)-1].Role != role {
			messages = append(messages, message{Role: role})
		}
		last := &messages[len(messages)-1]
		last.Content = append(last.Content, p.blocks(m)...)
	}
	// The last breakpoint writes the cache. The one before marks where the last
	// request ended, since the service looks back only 20 blocks for a hit.
	for _, i := range []int{len(messages) - 1, len(messages) - 3} {
		if i >= 0 && messages[i].Role == model.User {
			messages[i].Content[len(messages[i].Content)-1].Cache = breakpoint{"ephemeral"}
		}
	}
	return messages
}

func (p Provider) blocks(m attempt.Message) []block {
	if m.Role == model.Result {
		return []block{{Type: "tool_result", ToolUseID: m.CallID, Content: m.Content, IsError: m.Failed}}
	}
	var blocks []block
	for _, image := range m.Images {
		blocks = append(blocks, block{Type: "image", Source: object{"type": "base64", "media_type": image.MediaType, "data": image.Data}})
	}
	for _, part := range attempt.Parts[*block](p.Endpoint, m) {
		switch call := part.Call; {
		case call != nil:
			blocks = append(blocks, block{Type: "tool_use", ID: call.ID, Name: call.Name, Input: json.RawMessage(call.Arguments)})
		case part.Seal != nil:
			blocks = append(blocks, *part.Seal)
		case !attempt.IsBlank(part.Text): // the service writes blank blocks, but refuses them
			blocks = append(blocks, block{Type: "text", Text: part.Text})
		}
	}
	return blocks
}
