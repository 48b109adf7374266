package gemini

import (
	"cmp"
	"encoding/json"

	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
)

type content struct {
	Role  string `json:"role,omitempty"`
	Parts []part `json:"parts"`
}

// A part's seal is its Signature.
type part struct {
	Text      *string   `json:"text,omitempty"` // may be empty, beside a signature
	Thought   bool      `json:"thought,omitempty"`
	Image     object    `json:"inlineData,omitempty"`
	Call      *function `json:"functionCall,omitempty"`
	Result    *function `json:"functionResponse,omitempty"`
	Signature string    `json:"thoughtSignature,omitempty"`
}

type function struct {
	ID       string          `json:"id,omitempty"`
	Name     string          `json:"name"`
	Args     json.RawMessage `json:"args,omitempty"`
	Response object          `json:"response,omitempty"`
}

func (p Provider) contents(messages []model.Message) []content {
	var contents []content
	for _, m := range attempt.History(p.Endpoint, messages) {
		next := content{"user", p.parts(m)}
		if m.Role == model.Assistant {
			next.Role = "model"
		}
		// The results of one reply make one turn, which holds nothing else.
		if last := len(contents) - 1; last >= 0 && contents[last].Role == next.Role && (contents[last].Parts[0].Result != nil) == (m.Role == model.Result) {
			contents[last].Parts = append(contents[last].Parts, next.Parts...)
		} else {
			contents = append(contents, next)
		}
	}
	return contents
}

func (p Provider) parts(m attempt.Message) []part {
	if m.Role == model.Result {
		response := object{"output": m.Content}
		if m.Failed {
			response = object{"error": m.Content}
		}
		return []part{{Result: &function{ID: m.CallID, Name: m.Tool, Response: response}}}
	}
	var parts []part
	for _, image := range m.Images {
		parts = append(parts, part{Image: object{"mimeType": image.MediaType, "data": image.Data}})
	}
	unsigned := attempt.ForeignSignature // only a reply's first call needs one
	for _, written := range attempt.Parts[string](p.Endpoint, m) {
		if call := written.Call; call != nil {
			parts = append(parts, part{Call: &function{ID: call.ID, Name: call.Name, Args: json.RawMessage(call.Arguments)}, Signature: cmp.Or(written.Seal, unsigned)})
			unsigned = ""
		} else if written.Text != "" || written.Seal != "" {
			parts = append(parts, part{Text: &written.Text, Signature: written.Seal})
		}
	}
	return parts
}
