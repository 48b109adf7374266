package modeltest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"jarvis/agent/event"
)

const bytesPerToken = 4

var plainName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// check refuses what all services do.
func (r *Request) check() error {
	for _, tool := range r.Tools {
		if !plainName.MatchString(tool.Function.Name) {
			return fmt.Errorf("invalid tool name %q", tool.Function.Name)
		}
	}
	var unanswered []string
	for _, m := range append(slices.Clip(r.Messages), openai.ChatCompletionMessage{Content: "end"}) {
		switch {
		case m.Content == "" && len(m.ToolCalls)+len(m.MultiContent) == 0:
			return fmt.Errorf("a %s message is empty", m.Role)
		case m.Role == openai.ChatMessageRoleTool && len(unanswered) > 0 && unanswered[0] == m.ToolCallID:
			unanswered = unanswered[1:]
		case m.Role == openai.ChatMessageRoleTool || len(unanswered) > 0:
			return fmt.Errorf("calls %q and result %q do not pair", unanswered, m.ToolCallID)
		}
		for _, call := range m.ToolCalls {
			if !plainName.MatchString(call.Function.Name) || !json.Valid([]byte(call.Function.Arguments)) {
				return fmt.Errorf("invalid call %q in the history", call.Function.Name)
			}
			unanswered = append(unanswered, call.ID)
		}
	}
	return nil
}

// isOf reports whether the model's name matches a family's pattern.
func (r *Request) isOf(family string) bool { return regexp.MustCompile(family).MatchString(r.Model) }

func (a api) tooLong(window, size int) error {
	return fmt.Errorf(a.overflow, window/bytesPerToken, size/bytesPerToken)
}

// sign returns the signature that only this model gives this text.
func sign(model, text string) string {
	sum := sha256.Sum256([]byte(model + "\x00" + text))
	return base64.StdEncoding.EncodeToString(sum[:18])
}

func (r *Request) add(role, content string) {
	r.Messages = append(r.Messages, openai.ChatCompletionMessage{Role: role, Content: content})
}

func (r *Request) addSystem(content string) {
	if content != "" {
		r.add(openai.ChatMessageRoleSystem, content)
	}
}

func (r *Request) addResult(id, content string) {
	r.Messages = append(r.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleTool, ToolCallID: id, Content: content})
}

func (r *Request) addTool(name string, schema any) {
	r.Tools = append(r.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{Name: name, Parameters: schema}})
}

// continued returns the message that a part belongs to. A user's text ends its message.
func (r *Request) continued(role string) *openai.ChatCompletionMessage {
	if n := len(r.Messages); n == 0 || r.Messages[n-1].Role != role || role == openai.ChatMessageRoleUser && r.Messages[n-1].Content != "" {
		r.add(role, "")
	}
	return &r.Messages[len(r.Messages)-1]
}

func (r *Request) addCall(id, name, arguments string) {
	m := r.continued(openai.ChatMessageRoleAssistant)
	m.ToolCalls = append(m.ToolCalls, openai.ToolCall{ID: id, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: name, Arguments: arguments}})
}

func (r *Request) addImageData(kind, encoded string) error {
	r.continued(openai.ChatMessageRoleUser)
	return r.addImage("data:" + kind + ";base64," + encoded)
}

// addImage adds an image, given as a data URL, to the last message.
func (r *Request) addImage(address string) error {
	kind, encoded, _ := strings.Cut(strings.TrimPrefix(address, "data:"), ";base64,")
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(data) == 0 || !strings.HasPrefix(kind, "image/") {
		return fmt.Errorf("invalid image %.40q", address)
	}
	last := &r.Messages[len(r.Messages)-1]
	last.MultiContent = append(last.MultiContent, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: address}})
	r.Images = append(r.Images, event.Image{MediaType: kind, Data: data})
	return nil
}
