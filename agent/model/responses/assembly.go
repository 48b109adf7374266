package responses

import (
	openai "github.com/sashabaranov/go-openai"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
)

type frame struct {
	Type     openai.ResponseStreamEventType
	Delta    string
	Item     item
	Response struct {
		Output     []item
		Usage      *openai.ResponseUsage
		Incomplete openai.ResponseIncompleteDetails `json:"incomplete_details"`
	}
}

// An item is go-openai's, with the fields that it drops.
type item struct {
	openai.ResponseOutputItem
	Encrypted string `json:"encrypted_content"`
	Phase     string `json:"phase"`
}

// An assembly builds a reply from a stream's frames.
type assembly struct {
	*attempt.Attempt
	hasItems     bool
	hasReasoning bool
	textStreamed bool // of the current item
}

func (a *assembly) take(f frame) (last bool) {
	switch f.Type {
	case openai.ResponseStreamEventOutputTextDelta, openai.ResponseStreamEventRefusalDelta:
		a.textStreamed = true
		a.Text(f.Delta)
	case openai.ResponseStreamEventReasoningSummaryPartAdded:
		if a.hasReasoning {
			a.Reasoning("\n\n")
		}
	case openai.ResponseStreamEventReasoningSummaryTextDelta, openai.ResponseStreamEventReasoningTextDelta:
		a.hasReasoning = true
		a.Reasoning(f.Delta)
	case openai.ResponseStreamEventOutputItemDone: // only this copy of an item is sure to be whole
		a.add(f.Item)
	case openai.ResponseStreamEventCompleted, openai.ResponseStreamEventIncomplete, openai.ResponseStreamEventFailed:
		a.finish(f)
		return true
	}
	return false
}

func (a *assembly) add(done item) {
	a.hasItems = true
	switch done.Type {
	case "function_call":
		a.Call(model.Call{ID: done.CallID, Name: done.Name, Arguments: done.Arguments}, nil)
	case "reasoning":
		if done.Encrypted != "" {
			a.Sealed("", seal{Encrypted: done.Encrypted, Summary: done.Summary})
		}
	case "message":
		for _, content := range done.Content {
			if !a.textStreamed {
				a.Text(content.Text + content.Refusal)
			}
		}
		if a.textStreamed = false; done.Phase != "" {
			a.Sealed("", seal{Phase: done.Phase})
		}
	}
}

func (a *assembly) finish(f frame) {
	if !a.hasItems { // Codex lists none here, and some proxies list them nowhere else
		for _, done := range f.Response.Output {
			a.add(done)
		}
	}
	if u := f.Response.Usage; u != nil {
		a.Usage = event.Usage{InputTokens: u.InputTokens, OutputTokens: u.OutputTokens}
		if details := u.InputTokensDetails; details != nil {
			a.Usage.CachedTokens, a.Usage.CacheWriteTokens = details.CachedTokens, details.CacheWriteTokens
		}
	}
	switch reason := f.Response.Incomplete.Reason; {
	case f.Type == openai.ResponseStreamEventCompleted:
		a.End(attempt.Complete, reason)
	case reason == "content_filter":
		a.End(attempt.Filtered, reason)
	case f.Type == openai.ResponseStreamEventIncomplete:
		a.End(attempt.OutputLimit, reason)
	}
}
