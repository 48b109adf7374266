// Package gemini speaks Google's Gemini API.
package gemini

import (
	"context"
	"net/url"
	"path"
	"strings"

	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
)

// A Provider implements model.Provider.
type Provider struct{ model.Endpoint }

// Reply implements model.Provider.
func (p Provider) Reply(ctx context.Context, request model.Request, stream func(model.Piece)) (model.Reply, error) {
	return attempt.Run(ctx, p.Endpoint, request, stream, p.exchange)
}

func (p Provider) exchange(ctx context.Context, a *attempt.Attempt, request model.Request) error {
	a.Header.Set("X-Goog-Api-Key", p.Key)
	body, err := a.Post(ctx, p.address(), p.encode(request))
	if err != nil {
		return err
	}
	return attempt.Read(a, attempt.Events(body), assembly{a}.take)
}

func (p Provider) address() string {
	base := p.BaseURL
	if !strings.HasPrefix(path.Base(base), "v1") {
		base += "/v1beta"
	}
	return base + "/models/" + url.PathEscape(strings.TrimPrefix(p.Model, "models/")) + ":streamGenerateContent?alt=sse"
}

type object = map[string]any

func (p Provider) encode(request model.Request) object {
	generation := object{}
	body := object{"contents": p.contents(request.Messages), "generationConfig": generation}
	if request.System != "" {
		body["systemInstruction"] = content{Parts: []part{{Text: &request.System}}}
	}
	var functions []object
	for _, tool := range request.Tools {
		// The field named parameters refuses much of JSON Schema, such as additionalProperties.
		functions = append(functions, object{"name": tool.Name, "description": tool.Description, "parametersJsonSchema": tool.Schema})
	}
	if functions != nil {
		body["tools"] = []object{{"functionDeclarations": functions}}
	}
	if p.Capped {
		generation["maxOutputTokens"] = p.OutputTokens
	}
	if !strings.Contains(p.Model, "gemma") && !strings.Contains(p.Model, "gemini-2.0") { // those do not think
		generation["thinkingConfig"] = p.thinking()
	}
	return body
}

func (p Provider) thinking() object {
	config := object{"includeThoughts": p.Effort != "none"}
	switch {
	case p.Effort == "":
	case strings.Contains(p.Model, "gemini-2.5"):
		config["thinkingBudget"] = attempt.ThinkingBudget(p.Effort)
	default:
		config["thinkingLevel"] = strings.ToUpper(strings.NewReplacer("none", "minimal", "xhigh", "high", "max", "high").Replace(p.Effort))
	}
	return config
}
