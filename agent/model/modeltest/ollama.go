package modeltest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	openai "github.com/sashabaranov/go-openai"
)

const ollamaOverflow = `{"error":{"type":"exceed_context_size_error","n_ctx":%d,"n_prompt_tokens":%d}}`

func readOllama(r *Request) error {
	var body struct {
		Model    string
		Truncate *bool
		Think    any
		Options  struct {
			Window int `json:"num_ctx"`
		}
		Tools    []openai.Tool
		Messages []struct {
			Role, Content, Thinking string
			Images                  [][]byte
			CallID                  string `json:"tool_call_id"`
			Calls                   []struct {
				ID       string
				Function struct {
					Name      string
					Arguments Args // an object, where others take a string
				}
			} `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, r.Tools = body.Model, body.Tools
	if r.isOf(`^llama`) && body.Think == true {
		return fmt.Errorf("%q does not support thinking", r.Model)
	}
	for _, m := range body.Messages {
		r.Messages = append(r.Messages, openai.ChatCompletionMessage{Role: m.Role, Content: m.Content, ReasoningContent: m.Thinking, ToolCallID: m.CallID})
		for _, call := range m.Calls {
			r.addCall(call.ID, call.Function.Name, encode(call.Function.Arguments))
		}
		for _, image := range m.Images {
			if err := r.addImage("data:" + http.DetectContentType(image) + ";base64," + base64.StdEncoding.EncodeToString(image)); err != nil {
				return err
			}
		}
	}
	window, size := cmp.Or(body.Options.Window, 4096), r.Size()/bytesPerToken
	switch {
	case size <= window:
		return nil
	case body.Truncate == nil || *body.Truncate:
		return errors.New("the real server would now drop messages silently")
	}
	return fmt.Errorf(ollamaOverflow, window, size)
}

func writeOllama(s *stream) {
	send := func(message Args) { s.send(encode(Args{"message": message, "done": false}) + "\n") }
	for word := range words(s.Reasoning) {
		send(Args{"thinking": word})
	}
	for word := range words(s.Text) {
		send(Args{"content": word})
	}
	for _, call := range s.calls() {
		if call.cut {
			s.send(`{"message":{"tool_calls":[{"function":{"arguments":` + call.arguments)
		} else {
			send(Args{"tool_calls": []Args{{"id": call.id, "function": Args{"name": call.name, "arguments": json.RawMessage(call.arguments)}}}})
		}
	}
	if s.mayEnd() {
		s.send(encode(Args{"done": true, "done_reason": cmp.Or(s.Finish, "stop"), "prompt_eval_count": inputTokens, "eval_count": outputTokens}) + "\n")
	}
}
