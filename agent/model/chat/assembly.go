package chat

import (
	"cmp"
	"errors"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"jarvis/agent/event"
	"jarvis/agent/model"
)

// A chunk may carry an error, even in a stream whose status was 200.
type chunk struct {
	Choices []openai.ChatCompletionStreamChoice `json:"choices"`
	Usage   *openai.Usage                       `json:"usage"`
	Error   *openai.APIError                    `json:"error"`
}

// An assembly builds a reply from a stream's chunks.
type assembly struct {
	content strings.Builder
	calls   []*partialCall
	usage   event.Usage
	reason  openai.FinishReason
}

type partialCall struct {
	index     int
	id, name  string
	arguments strings.Builder
}

func (a *assembly) add(c chunk, stream func(model.Piece)) {
	if usage := c.Usage; usage != nil {
		a.usage = event.Usage{InputTokens: usage.PromptTokens, OutputTokens: usage.CompletionTokens}
		if usage.PromptTokensDetails != nil {
			a.usage.CachedTokens = usage.PromptTokensDetails.CachedTokens
		}
	}
	for _, choice := range c.Choices {
		if text := choice.Delta.Content + choice.Delta.Refusal; text != "" {
			a.content.WriteString(text)
			stream(model.Piece{Text: text})
		}
		for _, piece := range choice.Delta.ToolCalls {
			call := a.callFor(piece)
			call.id, call.name = cmp.Or(call.id, piece.ID), cmp.Or(call.name, piece.Function.Name)
			call.arguments.WriteString(piece.Function.Arguments)
		}
		a.reason = cmp.Or(choice.FinishReason, a.reason)
	}
}

// callFor finds the call that a piece continues. Some services omit the index
// or always send 0, so a new id starts a new call too.
func (a *assembly) callFor(piece openai.ToolCall) *partialCall {
	index := 0
	if piece.Index != nil {
		index = *piece.Index
	}
	for i := len(a.calls) - 1; i >= 0; i-- {
		if call := a.calls[i]; call.index == index && (piece.ID == "" || call.id == "" || piece.ID == call.id) {
			return call
		}
	}
	a.calls = append(a.calls, &partialCall{index: index})
	return a.calls[len(a.calls)-1]
}

func (a *assembly) finish() (model.Reply, error) {
	switch a.reason {
	case "": // the library ends a cut stream with the same io.EOF as a whole one
		return model.Reply{}, errors.New("the model's reply ended before it was complete, so nothing in it was run; try again, and if it recurs check that OPENAI_BASE_URL is a Chat Completions service that streams")
	case openai.FinishReasonLength:
		return model.Reply{}, errors.New("the model reached its output limit in mid-reply, so nothing in it was run; ask for a smaller step")
	case openai.FinishReasonContentFilter:
		return model.Reply{}, errors.New("the service's content filter stopped the reply; reword the request")
	}
	reply := model.Reply{Content: a.content.String(), Usage: a.usage}
	for _, call := range a.calls {
		reply.Calls = append(reply.Calls, model.Call{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
	}
	return reply, nil
}
