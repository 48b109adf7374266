// Package chat speaks the Chat Completions API, to OpenAI or any compatible service.
package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"jarvis/agent/model"
)

// OpenAI is the base URL of OpenAI's own service.
const OpenAI = "https://api.openai.com/v1"

// A Provider asks one model at one service.
type Provider struct {
	BaseURL string
	Key     string
	Model   string
}

// Reply implements model.Provider.
func (p Provider) Reply(ctx context.Context, request model.Request, stream func(model.Piece)) (model.Reply, error) {
	config := openai.DefaultConfig(p.Key)
	config.BaseURL = strings.TrimRight(p.BaseURL, "/")
	config.EmptyMessagesLimit = math.MaxUint // the default ends a stream after 151 keep-alive comments
	chunks, err := openai.NewClientWithConfig(config).CreateChatCompletionStream(ctx, p.encode(request))
	if err != nil {
		return model.Reply{}, p.explain(err)
	}
	defer chunks.Close() //nolint:errcheck // only read
	var reply assembly
	for {
		raw, err := chunks.RecvRaw()
		if errors.Is(err, io.EOF) {
			return reply.finish()
		}
		var c chunk
		if err == nil {
			err = json.Unmarshal(raw, &c)
		}
		if err == nil && c.Error != nil {
			err = c.Error
		}
		if err != nil {
			return model.Reply{}, p.explain(err)
		}
		reply.add(c, stream)
	}
}

func (p Provider) encode(request model.Request) openai.ChatCompletionRequest {
	out := openai.ChatCompletionRequest{
		Model:         p.Model,
		StreamOptions: &openai.StreamOptions{IncludeUsage: true},
		Messages:      []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: request.System}},
	}
	if p.BaseURL == OpenAI && strings.HasPrefix(p.Model, "gpt-5.") {
		out.ReasoningEffort = "none" // on this API, these models refuse tools otherwise
	}
	for _, m := range request.Messages {
		message := openai.ChatCompletionMessage{Role: string(m.Role), Content: m.Content, ToolCallID: m.CallID}
		if m.Role == model.Result {
			message.Content = cmp.Or(m.Content, "(empty)") // the library omits empty content, which services refuse
		}
		for _, call := range m.Calls {
			message.ToolCalls = append(message.ToolCalls, openai.ToolCall{
				ID: call.ID, Type: openai.ToolTypeFunction,
				Function: openai.FunctionCall{Name: call.Name, Arguments: call.Arguments},
			})
		}
		out.Messages = append(out.Messages, message)
	}
	for _, tool := range request.Tools {
		out.Tools = append(out.Tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Schema},
		})
	}
	return out
}
