package chat

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
	"jarvis/agent/model/internal/textcall"
)

type chunk struct {
	Choices []struct {
		Delta struct {
			Content, Refusal string
			ToolCalls        []toolCall `json:"tool_calls"`
			thoughts
		}
		FinishReason string `json:"finish_reason"`
		Usage        *usage // where Kimi puts it
	}
	Usage *usage
}

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
	Details    struct {
		Cached  int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	DeepSeekCached int     `json:"prompt_cache_hit_tokens"`
	KimiCached     int     `json:"cached_tokens"`
	Cost           float64 `json:"cost"`
}

var endings = map[string]attempt.Ending{
	"length": attempt.OutputLimit, "model_length": attempt.WindowFull, "content_filter": attempt.Filtered,
	"error": attempt.Botched, "insufficient_system_resource": attempt.Botched,
}

// An assembly builds a reply from a stream's chunks.
type assembly struct {
	*attempt.Attempt
	text  textcall.Filter
	calls []*partialCall
	seal  seal
}

type partialCall struct {
	index     int
	id, name  string
	arguments strings.Builder
	extra     object
}

// take never calls a chunk the last: usage, or an error, may follow the finish reason.
func (a *assembly) take(c chunk) (last bool) {
	for _, choice := range c.Choices {
		a.think(choice.Delta.thoughts)
		a.text.Write(choice.Delta.Content + choice.Delta.Refusal)
		for _, piece := range choice.Delta.ToolCalls {
			call := a.callFor(piece)
			call.id, call.name = cmp.Or(call.id, piece.ID), cmp.Or(call.name, piece.Function.Name)
			call.arguments.WriteString(piece.Function.Arguments)
			if piece.Extra != nil {
				call.extra = piece.Extra
			}
		}
		if choice.FinishReason != "" {
			a.End(endings[choice.FinishReason], choice.FinishReason)
		}
		c.Usage = cmp.Or(c.Usage, choice.Usage)
	}
	if u := c.Usage; u != nil {
		a.Usage = event.Usage{
			InputTokens: u.Prompt, CachedTokens: cmp.Or(u.Details.Cached, u.DeepSeekCached, u.KimiCached), CacheWriteTokens: u.Details.Written,
			OutputTokens: max(u.Completion, u.Total-u.Prompt), // some count reasoning in the total alone
			CostUSD:      u.Cost,
		}
	}
	return false
}

func (a *assembly) think(t thoughts) {
	if t.ReasoningContent != nil && *t.ReasoningContent != "" {
		a.seal.Field = "reasoning_content"
		a.Reasoning(*t.ReasoningContent)
	} else if t.Reasoning != "" {
		a.seal.Field = "reasoning"
		a.Reasoning(t.Reasoning)
	}
	for _, piece := range t.Details {
		a.seal.Details = withDetail(a.seal.Details, piece)
	}
}

// withDetail joins the pieces of OpenRouter's details, since a signature is for its whole text.
func withDetail(details []object, piece object) []object {
	field := func(detail object, name string) string { text, _ := detail[name].(string); return text }
	kind := strings.TrimPrefix(field(piece, "type"), "reasoning.") // also the name of the field that grows
	if len(details) == 0 || kind != "text" && kind != "summary" {
		return append(details, piece)
	}
	last := details[len(details)-1]
	if field(last, "type") != field(piece, "type") || field(last, "signature") != "" {
		return append(details, piece)
	}
	piece[kind] = field(last, kind) + field(piece, kind)
	maps.DeleteFunc(piece, func(_ string, value any) bool { return value == nil })
	maps.Copy(last, piece)
	return details
}

// callFor finds the call that a piece continues. Services omit indexes and ids,
// reuse them, and repeat names on later pieces, so no one field decides.
func (a *assembly) callFor(piece toolCall) *partialCall {
	index := *cmp.Or(piece.Index, new(0))
	differ := func(one, other string) bool { return one != "" && other != "" && one != other }
	for _, call := range slices.Backward(a.calls) {
		if call.index != index || differ(call.id, piece.ID) {
			continue
		}
		startsAgain := strings.HasPrefix(piece.Function.Arguments, "{") && json.Valid([]byte(call.arguments.String()))
		if !differ(call.name, piece.Function.Name) && !startsAgain {
			return call
		}
		a.calls = append(a.calls, &partialCall{index: index, id: call.id, name: cmp.Or(piece.Function.Name, call.name)})
		return a.calls[len(a.calls)-1]
	}
	a.calls = append(a.calls, &partialCall{index: index})
	return a.calls[len(a.calls)-1]
}

func (a *assembly) finish() {
	if a.seal.Field != "" || a.seal.Details != nil {
		a.Sealed("", a.seal)
	}
	for _, call := range a.text.Finish(len(a.calls) > 0) {
		a.Call(call, nil)
	}
	for _, call := range a.calls {
		var signed *seal
		if call.extra != nil {
			signed = &seal{Extra: call.extra}
		}
		a.Call(model.Call{ID: call.id, Name: call.name, Arguments: call.arguments.String()}, signed)
	}
}
