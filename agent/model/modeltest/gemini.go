package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
)

type geminiFunction struct {
	ID, Name string
	Args     json.RawMessage
	Response struct{ Output, Error string }
}

type geminiContent struct {
	Role  string
	Parts []struct {
		Text, ThoughtSignature         string
		FunctionCall, FunctionResponse *geminiFunction
		InlineData                     *struct{ MimeType, Data string }
	}
}

func readGemini(r *Request) error {
	var body struct {
		SystemInstruction geminiContent
		GenerationConfig  struct {
			ThinkingConfig struct{ ThinkingLevel string }
		}
		Contents []geminiContent
		Tools    []struct {
			FunctionDeclarations []struct {
				Name       string
				Parameters json.RawMessage
				Schema     any `json:"parametersJsonSchema"`
			}
		}
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, _, _ = strings.Cut(path.Base(r.Path), ":")
	if r.isOf(`^gemini-3.*-pro`) && body.GenerationConfig.ThinkingConfig.ThinkingLevel == "MINIMAL" {
		return errors.New("this model has no thinking level MINIMAL")
	}
	for _, tool := range body.Tools {
		for _, function := range tool.FunctionDeclarations {
			for _, keyword := range []string{`"$schema":`, `"additionalProperties":`, `"const":`} {
				if strings.Contains(string(function.Parameters), keyword) {
					return fmt.Errorf("unknown name %s in parameters", keyword)
				}
			}
			r.addTool(function.Name, function.Schema)
		}
	}
	for _, part := range body.SystemInstruction.Parts {
		r.addSystem(part.Text)
	}
	var called []string
	for _, content := range body.Contents {
		var err error
		if called, err = r.addContent(content, called); err != nil {
			return err
		}
	}
	return nil
}

// addContent takes the names that the last content called, and returns those that this one calls.
func (r *Request) addContent(content geminiContent, unanswered []string) (called []string, err error) {
	role := map[string]string{"user": "user", "model": "assistant"}[content.Role]
	if role == "" || len(content.Parts) == 0 || len(unanswered) > 0 && len(unanswered) != len(content.Parts) {
		return nil, errors.New("a turn is the user's or the model's, is not empty, and has one part for each call before it")
	}
	for i, part := range content.Parts {
		switch call, result, signature := part.FunctionCall, part.FunctionResponse, part.ThoughtSignature; {
		case call != nil && len(called) == 0 && signature == "":
			err = errors.New("a function call is missing its thought signature")
		case signature != "" && signature != "skip_thought_signature_validator" && signature != sign(r.Model, ""):
			err = errors.New("corrupted thought signature")
		case call != nil:
			r.addCall(call.ID, call.Name, string(call.Args))
			called = append(called, call.Name)
		case result != nil && (i >= len(unanswered) || unanswered[i] != result.Name):
			err = fmt.Errorf("the result of %q answers no call", result.Name)
		case result != nil:
			r.addResult(result.ID, result.Response.Output+result.Response.Error)
		case part.InlineData != nil:
			err = r.addImageData(part.InlineData.MimeType, part.InlineData.Data)
		case part.Text+signature == "":
			err = errors.New("a part is empty")
		default:
			r.continued(role).Content += part.Text
		}
		if err != nil {
			return nil, err
		}
	}
	return called, nil
}

func writeGemini(s *stream) {
	send := func(part Args, finish string) {
		s.send("data: " + encode(Args{
			"candidates":    []Args{{"content": Args{"role": "model", "parts": []Args{part}}, "finishReason": finish}},
			"usageMetadata": Args{"promptTokenCount": inputTokens, "candidatesTokenCount": outputTokens - 1, "thoughtsTokenCount": 1},
		}) + "\r\n\r\n")
	}
	for word := range words(s.Reasoning) {
		send(Args{"text": word, "thought": true}, "")
	}
	for word := range words(s.Text) {
		send(Args{"text": word}, "")
	}
	for i, call := range s.calls() {
		if call.cut {
			s.send(`data: {"candidates":[{"content":{"parts":[{"functionCall":{"args":` + call.arguments)
			continue
		}
		part := Args{"functionCall": Args{"id": call.id, "name": call.name, "args": json.RawMessage(call.arguments)}}
		if i == 0 {
			part["thoughtSignature"] = s.sign("")
		}
		send(part, "")
	}
	last := Args{"text": ""}
	if len(s.Calls) == 0 {
		last["thoughtSignature"] = s.sign("")
	}
	if s.mayEnd() {
		send(last, cmp.Or(s.Finish, "STOP"))
	}
}
