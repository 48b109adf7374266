// Package responses speaks OpenAI's Responses API. The service stores nothing:
// each request carries the whole history, with its reasoning encrypted.
package responses

import (
	"context"
	"maps"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
	"jarvis/index/text"
)

// A Provider implements model.Provider.
type Provider struct {
	model.Endpoint
	Summary     string // how much of its reasoning the model shows; "" for none
	Encrypted   bool   // asks for the reasoning itself, to give it back
	ServiceTier string

	Path   string      // under BaseURL, if it is not /responses
	Header http.Header // beside the key
}

// Reply implements model.Provider.
func (p Provider) Reply(ctx context.Context, request model.Request, stream func(model.Piece)) (model.Reply, error) {
	return attempt.Run(ctx, p.Endpoint, request, stream, p.exchange)
}

func (p Provider) exchange(ctx context.Context, a *attempt.Attempt, request model.Request) error {
	maps.Copy(a.Header, p.Header)
	// The library omits empty instructions, which Codex refuses.
	amendments := attempt.Amendments{Fields: object{"instructions": request.System}}
	if p.Path != "" {
		amendments.Address = p.BaseURL + "/" + strings.TrimPrefix(p.Path, "/")
	}
	events, err := a.OpenAI(openai.DefaultConfig(p.Key), amendments).CreateResponseStream(ctx, p.encode(request))
	if err != nil {
		return err
	}
	reply := assembly{Attempt: a}
	return attempt.Read(a, attempt.Received(events.RecvRaw), reply.take)
}

type object = map[string]any

func (p Provider) encode(request model.Request) openai.CreateResponseRequest {
	const longestCacheKey = 64
	body := openai.CreateResponseRequest{
		Model: p.Model, Store: new(false), ServiceTier: p.ServiceTier, PromptCacheKey: text.Prefix(request.CacheKey, longestCacheKey),
		Input: p.input(request.Messages),
	}
	if p.Capped {
		body.MaxOutputTokens = p.OutputTokens
	}
	if !strings.HasPrefix(p.Model, "gpt-4") { // those refuse all mention of reasoning
		if p.Effort != "" || p.Summary != "" {
			body.Reasoning = &openai.ResponseReasoning{Effort: p.Effort, Summary: p.Summary}
		}
		if p.Encrypted {
			body.Include = []openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent}
		}
	}
	for _, tool := range request.Tools {
		offered := openai.NewResponseFunctionTool(openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Schema})
		offered.Parameters["strict"] = false // left out, it makes every argument required
		body.Tools, body.ParallelToolCalls = append(body.Tools, offered), new(true)
	}
	return body
}
