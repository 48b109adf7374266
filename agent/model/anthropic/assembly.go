package anthropic

import (
	"cmp"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
)

type frame struct {
	Type    string
	Index   int
	Message struct{ Usage usage }
	Block   block `json:"content_block"`
	Delta   struct {
		Text, Thinking, Signature string
		JSON                      string `json:"partial_json"`
		StopReason                string `json:"stop_reason"`
	}
	Usage usage
}

type usage struct {
	Fresh   int `json:"input_tokens"`
	Cached  int `json:"cache_read_input_tokens"`
	Written int `json:"cache_creation_input_tokens"`
	Output  int `json:"output_tokens"`
}

var endings = map[string]attempt.Ending{
	"max_tokens": attempt.OutputLimit, "model_context_window_exceeded": attempt.WindowFull, "refusal": attempt.Filtered, "pause_turn": attempt.Botched,
}

// An assembly builds a reply from a stream's frames.
type assembly struct {
	*attempt.Attempt
	open  map[int]*openBlock
	usage usage
}

type openBlock struct {
	block
	written strings.Builder // its thinking, or its arguments
}

func (a *assembly) take(f frame) (last bool) {
	switch open := a.open[f.Index]; {
	case f.Type == "message_start":
		a.count(f.Message.Usage)
	case f.Type == "content_block_start":
		a.open[f.Index] = &openBlock{block: f.Block}
		a.Text(f.Block.Text)
	case f.Type == "content_block_delta" && open != nil:
		a.Text(f.Delta.Text)
		a.Reasoning(f.Delta.Thinking)
		open.written.WriteString(f.Delta.Thinking + f.Delta.JSON)
		open.Signature += f.Delta.Signature
	case f.Type == "content_block_stop" && open != nil:
		a.close(open)
		delete(a.open, f.Index)
	case f.Type == "message_delta":
		a.count(f.Usage)
		if ending := endings[f.Delta.StopReason]; ending != attempt.Complete || f.Delta.StopReason != "" && len(a.open) == 0 {
			a.End(ending, f.Delta.StopReason)
		}
	}
	return f.Type == "message_stop"
}

func (a *assembly) close(b *openBlock) {
	switch {
	case b.Type == "tool_use":
		a.Call(model.Call{ID: b.ID, Name: b.Name, Arguments: cmp.Or(b.written.String(), string(b.Input), "{}")}, nil)
	case b.Type == "thinking" && b.Signature != "": // unsigned, it would be refused
		a.Sealed("", block{Type: b.Type, Thinking: new(b.written.String()), Signature: b.Signature})
	case b.Type == "redacted_thinking":
		a.Sealed("", block{Type: b.Type, Data: b.Data})
	}
}

// count takes totals, of which a later frame may repeat only some.
func (a *assembly) count(u usage) {
	u = usage{cmp.Or(u.Fresh, a.usage.Fresh), cmp.Or(u.Cached, a.usage.Cached), cmp.Or(u.Written, a.usage.Written), cmp.Or(u.Output, a.usage.Output)}
	a.usage, a.Usage = u, event.Usage{InputTokens: u.Fresh + u.Cached + u.Written, CachedTokens: u.Cached, CacheWriteTokens: u.Written, OutputTokens: u.Output}
}
