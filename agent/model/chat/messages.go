package chat

import (
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
)

// A message is go-openai's, which has no place for signatures or for empty reasoning.
type message struct {
	Role       model.Role `json:"role"`
	Content    any        `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	thoughts
}

// thoughts are the fields in which services send reasoning, and want it back.
type thoughts struct {
	ReasoningContent *string  `json:"reasoning_content,omitempty"`
	Reasoning        string   `json:"reasoning,omitempty"`
	Details          []object `json:"reasoning_details,omitempty"`
}

type toolCall struct {
	openai.ToolCall
	Extra object `json:"extra_content,omitempty"`
}

// A seal on a call holds Extra. One that stands alone says how the reasoning came.
type seal struct {
	Field   string   `json:"field,omitempty"`
	Details []object `json:"details,omitempty"`
	Extra   object   `json:"extra,omitempty"`
}

func (p Provider) messages(request model.Request) []message {
	var messages []message
	if request.System != "" {
		messages = append(messages, message{Role: openai.ChatMessageRoleSystem, Content: request.System})
	}
	for _, m := range attempt.History(p.Endpoint, request.Messages) {
		if m.Role == model.Assistant {
			messages = append(messages, p.assistantMessage(m))
		} else {
			messages = append(messages, message{Role: m.Role, Content: content(m), ToolCallID: m.CallID})
		}
	}
	return messages
}

func content(m attempt.Message) any {
	if len(m.Images) == 0 {
		return m.Content
	}
	var parts []openai.ChatMessagePart
	for _, image := range m.Images {
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: attempt.DataURL(image)}})
	}
	if m.Content != "" {
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: m.Content})
	}
	return parts
}

func (p Provider) assistantMessage(m attempt.Message) message {
	out := message{Role: m.Role, Content: m.Content}
	out.ReasoningContent = p.demandedReasoning()
	for _, part := range attempt.Parts[seal](p.Endpoint, m) {
		switch call := part.Call; {
		case call != nil:
			out.ToolCalls = append(out.ToolCalls, toolCall{openai.ToolCall{
				ID: call.ID, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: call.Name, Arguments: call.Arguments},
			}, part.Seal.Extra})
		case part.Seal.Details != nil:
			out.Details = part.Seal.Details
		case m.Reasoning == "" || strings.Contains(strings.ToLower(p.Model), "deepseek-r1"): // R1 refuses its own
		case part.Seal.Field == "reasoning_content":
			out.ReasoningContent = &m.Reasoning
		case part.Seal.Field == "reasoning":
			out.Reasoning = m.Reasoning
		}
	}
	if p.dialect() == google && len(out.ToolCalls) > 0 && out.ToolCalls[0].Extra == nil {
		out.ToolCalls[0].Extra = object{"google": object{"thought_signature": attempt.ForeignSignature}}
	}
	return out
}
