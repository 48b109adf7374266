package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

type responsesItem struct {
	Type, ID, Role, Name, Arguments, Output string
	CallID                                  string `json:"call_id"`
	Encrypted                               string `json:"encrypted_content"`
	Summary                                 *[]struct{ Text string }
	Content                                 []struct {
		Type, Text string
		Image      string `json:"image_url"`
	}
}

func readResponses(r *Request) error {
	var body struct {
		Model, Instructions string
		Input               []responsesItem
		Tools               []struct {
			Name       string
			Parameters any
		}
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model = body.Model
	r.addSystem(body.Instructions)
	for _, tool := range body.Tools {
		r.addTool(tool.Name, tool.Parameters)
	}
	for i, item := range body.Input {
		followed := i+1 < len(body.Input) && slices.Contains([]string{"reasoning", "function_call", "assistant"}, cmp.Or(body.Input[i+1].Role, body.Input[i+1].Type))
		if item.Type == "reasoning" && !followed {
			return errors.New("a reasoning item was provided without its following item")
		} else if err := r.addItem(item); err != nil {
			return err
		}
	}
	return nil
}

func (r *Request) addItem(item responsesItem) error {
	switch item.Type {
	case "reasoning":
		if item.Summary == nil || len(*item.Summary) != 1 || item.Encrypted != sign(r.Model, (*item.Summary)[0].Text) {
			return errors.New("the encrypted content could not be verified")
		}
		r.continued("assistant").ReasoningContent = (*item.Summary)[0].Text
	case "function_call":
		if !plainName.MatchString(item.CallID) {
			return fmt.Errorf("invalid call id %q", item.CallID)
		}
		r.addCall(item.CallID, item.Name, item.Arguments)
	case "function_call_output":
		r.addResult(item.CallID, item.Output)
	}
	for _, content := range item.Content {
		if strings.HasPrefix(content.Type, "output_") != (item.Role == "assistant") {
			return fmt.Errorf("a message of the %s cannot hold %s", item.Role, content.Type)
		}
		if r.continued(item.Role).Content += content.Text; content.Type == "input_image" {
			if err := r.addImage(content.Image); err != nil {
				return err
			}
		}
	}
	return nil
}

func readCodex(r *Request) error {
	var body Args
	_ = json.Unmarshal(r.Body, &body) // readResponses reports a malformed one
	for _, field := range []string{"max_output_tokens", "temperature", "top_p"} {
		if body[field] != nil {
			return fmt.Errorf("unsupported parameter: %s", field)
		}
	}
	if body["store"] != false || body["stream"] != true || body["instructions"] == nil {
		return errors.New("store must be false and stream true, and instructions are required")
	}
	return readResponses(r)
}

func writeResponses(s *stream) {
	done := func(item Args) { s.event("response.output_item.done", Args{"item": item}) }
	for word := range words(s.Reasoning) {
		s.event("response.reasoning_summary_text.delta", Args{"delta": word})
	}
	if s.Reasoning != "" {
		item := Args{"type": "reasoning", "id": "rs_1", "summary": []Args{{"type": "summary_text", "text": s.Reasoning}}}
		if strings.Contains(string(s.request.Body), `"reasoning.encrypted_content"`) {
			item["encrypted_content"] = s.sign(s.Reasoning)
		}
		done(item)
	}
	for word := range words(s.Text) {
		s.event("response.output_text.delta", Args{"delta": word})
	}
	if s.Text != "" {
		done(Args{"type": "message", "id": "msg_1", "phase": "commentary", "content": []Args{{"type": "output_text", "text": s.Text}}})
	}
	for _, call := range s.calls() {
		if s.event("response.function_call_arguments.delta", Args{"delta": call.arguments}); !call.cut {
			done(Args{"type": "function_call", "id": "fc_1", "call_id": call.id, "name": call.name, "arguments": call.arguments})
		}
	}
	response, ending := Args{"output": []Args{}, "usage": Args{"input_tokens": inputTokens, "output_tokens": outputTokens}}, "response.completed"
	if s.Finish != "" {
		response["incomplete_details"], ending = Args{"reason": s.Finish}, "response.incomplete"
	}
	if s.mayEnd() {
		s.event(ending, Args{"response": response})
	}
}
