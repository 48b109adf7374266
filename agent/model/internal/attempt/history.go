package attempt

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"jarvis/agent/event"
	"jarvis/agent/model"
)

// A Message is ready to be put in an API's form.
type Message struct {
	model.Message
	Tool string // for a Result, the name of what was called
}

// History returns messages as every service accepts them: none empty, with
// plain ids, and with no image for a model that takes none.
func History(endpoint model.Endpoint, messages []model.Message) []Message {
	var history []Message
	called := map[string]string{}
	for _, m := range messages {
		if endpoint.Blind && len(m.Images) > 0 {
			m.Content, m.Images = m.Content+"\n[An image was attached here, but this model takes no images.]", nil
		}
		if IsBlank(m.Content) && len(m.Calls)+len(m.Images) == 0 {
			if m.Role == model.Assistant {
				continue
			}
			m.Content = "(empty)"
		}
		if m.Role == model.Result {
			m.CallID = plainID(endpoint, m.CallID)
		}
		m.Calls = slices.Clone(m.Calls)
		for i, call := range m.Calls {
			m.Calls[i].ID = plainID(endpoint, call.ID)
			called[m.Calls[i].ID] = call.Name
		}
		history = append(history, Message{m, called[m.CallID]})
	}
	return history
}

// IsBlank reports whether a text is one that services refuse as empty.
func IsBlank(text string) bool { return strings.TrimSpace(text) == "" }

// plainID depends on no other id, so that it stays the same when history is dropped.
func plainID(endpoint model.Endpoint, id string) string {
	const longest = 40 // OpenAI's limit
	// Kimi imitates the ids that it sees, and its servers read the tool's name from them.
	isKimis := strings.HasPrefix(id, "functions.") && strings.Contains(strings.ToLower(endpoint.Model), "kimi")
	if isKimis || len(id) <= longest && model.WireName(id) == id {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("call_%x", sum[:12])
}

// A Part of an earlier reply is some text, a call, or neither. Any may have a seal, of the API's type S.
type Part[S any] struct {
	Text string
	Call *model.Call
	Seal S
}

// Parts returns an assistant's message in the order in which it was written. Another
// model's, or one that no longer fits its layout, is its text and then its calls, with no seals.
func Parts[S any](endpoint model.Endpoint, m Message) []Part[S] {
	if m.Layout.Source == endpoint.Source() {
		if parts, fits := laidOut[S](m); fits {
			return parts
		}
	}
	var parts []Part[S]
	if m.Content != "" {
		parts = append(parts, Part[S]{Text: m.Content})
	}
	for _, call := range m.Calls {
		parts = append(parts, Part[S]{Call: &call})
	}
	return parts
}

func laidOut[S any](m Message) (parts []Part[S], fits bool) {
	content, calls := m.Content, m.Calls
	for _, stored := range m.Layout.Parts {
		var part Part[S]
		switch {
		case stored.Seal != nil && json.Unmarshal(stored.Seal, &part.Seal) != nil:
			return nil, false
		case stored.Call && len(calls) > 0:
			part.Call, calls = &calls[0], calls[1:]
		case !stored.Call && stored.Text >= 0 && stored.Text <= len(content) && utf8.ValidString(content[:stored.Text]):
			part.Text, content = content[:stored.Text], content[stored.Text:]
		default:
			return nil, false
		}
		parts = append(parts, part)
	}
	return parts, content == "" && len(calls) == 0
}

// DataURL returns an image as a URL that holds it.
func DataURL(image event.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

// ForeignSignature is what Gemini accepts on a call that it did not sign, in either of its APIs.
const ForeignSignature = "skip_thought_signature_validator"
