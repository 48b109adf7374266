package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

const openAIOverflow = "This model's maximum context length is %d tokens, and the messages take %d (context_length_exceeded)"

// chatAPI is Chat Completions, as a preset's service speaks it, or as OpenAI does.
func chatAPI(dialect string) api {
	overflow := openAIOverflow
	if dialect == "siliconflow" {
		overflow = "length of prompt_tokens (%[2]d) must be less than max_seq_len (%[1]d)"
	}
	return api{
		read:     func(r *Request) error { return cmp.Or(readChat(r), checkDialect(dialect, r), checkEffort(r)) },
		write:    func(s *stream) { writeChat(dialect, s) },
		overflow: overflow,
	}
}

func readChat(r *Request) error {
	var body openai.ChatCompletionRequest
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, r.Tools = body.Model, body.Tools
	for _, m := range body.Messages {
		parts := m.MultiContent
		m.MultiContent = nil
		r.Messages = append(r.Messages, m)
		for _, part := range parts {
			if part.ImageURL == nil {
				r.Messages[len(r.Messages)-1].Content += part.Text
			} else if err := r.addImage(part.ImageURL.URL); err != nil {
				return err
			}
		}
		if len(m.ToolCallID) > 40 {
			return fmt.Errorf("the id %q is too long", m.ToolCallID)
		}
	}
	return nil
}

func checkDialect(dialect string, r *Request) error {
	var body struct {
		Messages []struct {
			Role      string
			Reasoning *string                            `json:"reasoning_content"`
			Details   []struct{ Text, Signature string } `json:"reasoning_details"`
		}
		MaxTokens int `json:"max_tokens"`
	}
	_ = json.Unmarshal(r.Body, &body) // readChat reports a malformed one
	if dialect == "azure" && body.MaxTokens > 0 {
		return errors.New("max_tokens is not supported; use max_completion_tokens")
	}
	for _, m := range body.Messages {
		missing := dialect == "deepseek" && m.Reasoning == nil || dialect == "kimi" && (m.Reasoning == nil || *m.Reasoning == "")
		if m.Role == openai.ChatMessageRoleAssistant && missing {
			return errors.New("reasoning_content must be passed back")
		}
		for _, detail := range m.Details {
			if dialect != "openrouter" || detail.Signature != sign(r.Model, detail.Text) {
				return errors.New("invalid signature in reasoning_details")
			}
		}
	}
	return nil
}

func checkEffort(r *Request) error {
	var body struct {
		Effort   string `json:"reasoning_effort"`
		Thinking struct{ Type string }
	}
	_ = json.Unmarshal(r.Body, &body) // readChat reports a malformed one
	reasons := body.Effort != "none" && (body.Effort != "" || !r.isOf(`^gpt-5\.4`))
	switch {
	case r.isOf(`^gpt-(5\.[4-9]|[6-9])`) && reasons && len(r.Tools) > 0:
		return errors.New("this model takes tools with reasoning only at /v1/responses")
	case r.isOf(`^gpt-4`) && body.Effort != "":
		return errors.New("unknown argument reasoning_effort")
	case r.isOf(`^kimi-k2\.7-code`) && body.Thinking.Type == "disabled":
		return errors.New("this model always thinks")
	}
	return nil
}

func writeChat(dialect string, s *stream) {
	delta := func(delta Args) { s.data(Args{"choices": []Args{{"delta": delta}}}) }
	details := func(field, value string) []Args { return []Args{{"type": "reasoning.text", "index": 0, field: value}} }
	for word := range words(s.Reasoning) {
		if dialect == "openrouter" {
			delta(Args{"reasoning": word, "reasoning_details": details("text", word)})
		} else {
			delta(Args{"reasoning_content": word})
		}
	}
	if dialect == "openrouter" && s.Reasoning != "" {
		delta(Args{"reasoning_details": details("signature", s.sign(s.Reasoning))})
	}
	for word := range words(s.Text) {
		delta(Args{"content": word})
	}
	for i, call := range s.calls() {
		if dialect == "kimi" {
			call.id = "functions." + call.name + ":" + strings.TrimPrefix(call.id, "call_")
		}
		delta(Args{"tool_calls": []Args{{"index": i, "id": call.id, "type": "function", "function": Args{"name": call.name}}}})
		delta(Args{"tool_calls": []Args{{"index": i, "function": Args{"arguments": call.arguments}}}})
	}
	if s.mayEnd() {
		s.data(Args{"choices": []Args{{"delta": Args{}, "finish_reason": cmp.Or(s.Finish, "stop")}}})
		s.data(Args{"choices": []Args{}, "usage": Args{"prompt_tokens": inputTokens, "completion_tokens": outputTokens}})
		s.send("data: [DONE]\n\n")
	}
}
