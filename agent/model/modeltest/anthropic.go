package modeltest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

type anthropicBlock struct {
	Type, Text, ID, Name, Content, Signature string
	Thinking                                 *string
	Input                                    json.RawMessage
	CallID                                   string `json:"tool_use_id"`
	Source                                   struct {
		Kind string `json:"media_type"`
		Data string
	}
}

func readAnthropic(r *Request) error {
	var body struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		Thinking  struct {
			Type   string
			Budget int `json:"budget_tokens"`
		}
		System   []anthropicBlock
		Messages []struct {
			Role    string
			Content []anthropicBlock
		}
		Tools []struct {
			Name   string
			Schema any `json:"input_schema"`
		}
	}
	switch err := json.Unmarshal(r.Body, &body); {
	case err != nil:
		return err
	case body.MaxTokens == 0 || r.Header.Get("Anthropic-Version") == "":
		return errors.New("max_tokens and anthropic-version are required")
	case body.Thinking.Type == "enabled" && (body.Thinking.Budget < 1024 || body.Thinking.Budget >= body.MaxTokens):
		return errors.New("budget_tokens must be at least 1024, and below max_tokens")
	case body.Thinking.Type == "disabled" && strings.HasPrefix(body.Model, "claude-fable"):
		return errors.New("this model's thinking can only be adaptive")
	case bytes.Count(r.Body, []byte(`"cache_control":`)) > 4:
		return errors.New("at most 4 blocks may have cache_control")
	case len(body.Messages) == 0 || body.Messages[0].Role != "user" || body.Messages[len(body.Messages)-1].Role != "user":
		return errors.New("the first and last messages must be the user's")
	}
	r.Model = body.Model
	for _, tool := range body.Tools {
		r.addTool(tool.Name, tool.Schema)
	}
	for _, block := range body.System {
		r.addSystem(block.Text)
	}
	for i, m := range body.Messages {
		if len(m.Content) == 0 {
			return errors.New("a message is empty")
		}
		for _, block := range m.Content {
			if block.Type == "tool_result" && (i == 0 || body.Messages[i-1].Role != "assistant") {
				return errors.New("all results must be in the message after their calls")
			} else if err := r.addBlock(m.Role, block); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Request) addBlock(role string, block anthropicBlock) error {
	switch block.Type {
	case "text":
		if strings.TrimSpace(block.Text) == "" {
			return errors.New("a text block is empty")
		}
		r.continued(role).Content += block.Text
	case "image":
		return r.addImageData(block.Source.Kind, block.Source.Data)
	case "thinking":
		if block.Thinking == nil || block.Signature != sign(r.Model, r.prefix()+*block.Thinking) {
			return errors.New("invalid signature in a thinking block")
		}
		r.continued(role).ReasoningContent = *block.Thinking
	case "tool_use":
		if !plainName.MatchString(block.ID) || bytes.Count(r.Body, []byte(`"id":"`+block.ID+`"`)) > 1 {
			return fmt.Errorf("invalid or repeated call id %q", block.ID)
		}
		r.addCall(block.ID, block.Name, string(block.Input))
	case "tool_result":
		r.addResult(block.CallID, block.Content)
	}
	return nil
}

// prefix stands for all that a thinking block follows, to which its signature binds it.
func (r *Request) prefix() string { return fmt.Sprint(len(r.Tools), r.Text()) }

func writeAnthropic(s *stream) {
	index := -1
	start := func(block Args) {
		index++
		s.event("content_block_start", Args{"index": index, "content_block": block})
	}
	delta := func(kind, field, value string) {
		s.event("content_block_delta", Args{"index": index, "delta": Args{"type": kind, field: value}})
	}
	stop := func() { s.event("content_block_stop", Args{"index": index}) }
	s.event("message_start", Args{"message": Args{"usage": Args{"input_tokens": inputTokens, "output_tokens": 1}}})
	if s.Reasoning != "" {
		start(Args{"type": "thinking", "thinking": ""})
		for word := range words(s.Reasoning) {
			delta("thinking_delta", "thinking", word)
		}
		delta("signature_delta", "signature", s.sign(s.request.prefix()+s.Reasoning))
		stop()
	}
	start(Args{"type": "text", "text": ""}) // even with no text, as the real one may
	for word := range words(s.Text) {
		delta("text_delta", "text", word)
	}
	stop()
	for _, call := range s.calls() {
		start(Args{"type": "tool_use", "id": call.id, "name": call.name, "input": Args{}})
		if delta("input_json_delta", "partial_json", call.arguments); !call.cut {
			stop()
		}
	}
	if s.mayEnd() {
		s.event("message_delta", Args{"delta": Args{"stop_reason": cmp.Or(s.Finish, "end_turn")}, "usage": Args{"output_tokens": outputTokens}})
		s.event("message_stop", Args{})
	}
}
