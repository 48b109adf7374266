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

func (a api) tooLong(window, size int) error {
	return fmt.Errorf(a.overflow, window/bytesPerToken, size/bytesPerToken)
}

// sign returns the signature that only this model gives this text.
func sign(model, text string) string {
	sum := sha256.Sum256([]byte(model + "\x00" + text))
	return base64.StdEncoding.EncodeToString(sum[:18])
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
