// Package anthropic speaks Anthropic's Messages API.
package anthropic

import (
	"context"
	"slices"
	"strings"

	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
)

// A Provider implements model.Provider.
type Provider struct {
	model.Endpoint
	Version string // of the API
}

// Reply implements model.Provider.
func (p Provider) Reply(ctx context.Context, request model.Request, stream func(model.Piece)) (model.Reply, error) {
	return attempt.Run(ctx, p.Endpoint, request, stream, p.exchange)
}

func (p Provider) exchange(ctx context.Context, a *attempt.Attempt, request model.Request) error {
	a.Header.Set("X-Api-Key", p.Key)
	a.Header.Set("Anthropic-Version", p.Version)
	body, err := a.Post(ctx, strings.TrimSuffix(p.BaseURL, "/v1")+"/v1/messages", p.encode(request))
	if err != nil {
		return err
	}
	reply := assembly{Attempt: a, open: map[int]*openBlock{}}
	return attempt.Read(a, attempt.Events(body), reply.take)
}

type object = map[string]any

func (p Provider) encode(request model.Request) object {
	body := object{"model": p.Model, "max_tokens": p.OutputTokens, "stream": true, "messages": p.messages(request.Messages)}
	if !attempt.IsBlank(request.System) {
		body["system"] = []block{{Type: "text", Text: request.System, Cache: breakpoint{"ephemeral"}}}
	}
	var tools []object
	for _, tool := range request.Tools {
		tools = append(tools, object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Schema})
	}
	if tools != nil {
		body["tools"] = tools
	}
	const leastBudget = 1024
	budget := min(attempt.ThinkingBudget(p.Effort), p.OutputTokens/2)
	switch {
	case p.Effort == "none":
		body["thinking"] = object{"type": "disabled"}
	case p.isAdaptive():
		body["thinking"] = object{"type": "adaptive", "display": "summarized"} // by default, newer models show none
		if p.Effort != "" {
			body["output_config"] = object{"effort": strings.Replace(p.Effort, "minimal", "low", 1)}
		}
	case budget >= leastBudget:
		body["thinking"] = object{"type": "enabled", "budget_tokens": budget}
	}
	return body
}

// isAdaptive reports whether the model is Claude 4.6 or later. Others take a budget for thinking.
func (p Provider) isAdaptive() bool {
	older := []string{"claude-3", "-4-0", "-4-1", "-4-5", "-4-2025"}
	return strings.Contains(p.Model, "claude") && !slices.ContainsFunc(older, func(mark string) bool { return strings.Contains(p.Model, mark) })
}
