// Package chat speaks the Chat Completions API, in the dialects of the services that offer it.
package chat

import (
	"context"

	openai "github.com/sashabaranov/go-openai"

	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
	"jarvis/agent/model/internal/textcall"
)

// A Provider implements model.Provider.
type Provider struct {
	model.Endpoint
	APIVersion string // if set, Azure is asked at a deployment's own address
}

// Reply implements model.Provider.
func (p Provider) Reply(ctx context.Context, request model.Request, stream func(model.Piece)) (model.Reply, error) {
	return attempt.Run(ctx, p.Endpoint, request, stream, p.exchange)
}

func (p Provider) exchange(ctx context.Context, a *attempt.Attempt, request model.Request) error {
	body := openai.ChatCompletionRequest{Model: p.Model, Tools: Tools(request.Tools), StreamOptions: &openai.StreamOptions{IncludeUsage: true}}
	fields := p.options(request)
	fields["messages"] = p.messages(request)
	chunks, err := a.OpenAI(p.config(), attempt.Amendments{Fields: fields}).CreateChatCompletionStream(ctx, body)
	if err != nil {
		return err
	}
	reply := assembly{Attempt: a, text: textcall.Filter{Tools: request.Tools, Pass: a.Text}}
	if err := attempt.Read(a, attempt.Received(chunks.RecvRaw), reply.take); err != nil {
		return err
	}
	reply.finish()
	return nil
}

func (p Provider) config() openai.ClientConfig {
	config := openai.DefaultConfig(p.Key)
	if p.dialect() == azure && p.APIVersion != "" {
		config.APIType, config.APIVersion = openai.APITypeAzure, p.APIVersion
	}
	return config
}

// Tools returns tools in this API's form, which Ollama's shares.
func Tools(tools []model.Tool) []openai.Tool {
	var offered []openai.Tool
	for _, tool := range tools {
		offered = append(offered, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Schema},
		})
	}
	return offered
}
