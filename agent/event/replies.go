package event

import "encoding/json"

// Delta is a piece of the model's text. It is not stored: AssistantMessage has the whole.
type Delta struct {
	Content string `json:"content"`
}

// ReasoningDelta is the same for its reasoning.
type ReasoningDelta Delta

// AssistantMessage is one reply of the model.
type AssistantMessage struct {
	Content   string `json:"content"`
	Reasoning string `json:"reasoning,omitempty"`
	ToolCalls []Call `json:"tool_calls"`
	Layout    Layout `json:"layout,omitzero"` // only Jarvis reads it
}

// A Call asks for a tool. Its id is unique in the conversation. Arguments that
// were not a JSON object are kept as a JSON string.
type Call struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// A Layout is what a service needs to be given its own reply back: the order of
// the parts, and the signatures on them. It repeats neither text nor arguments.
type Layout struct {
	Source string `json:"source"` // the provider and model; no other is sent the seals
	Parts  []Part `json:"parts,omitempty"`
	Voids  bool   `json:"voids,omitempty"` // the source refused the seals of its earlier replies, and is sent them no more
}

// A Part is the next Text bytes of the content, or the next call, or with neither a seal alone.
type Part struct {
	Text int             `json:"text,omitempty"`
	Call bool            `json:"call,omitempty"`
	Seal json.RawMessage `json:"seal,omitempty"` // in the API's own form
}

// Usage counts the tokens of one request, or of several.
type Usage struct {
	InputTokens      int     `json:"input_tokens"`
	CachedTokens     int     `json:"cached_tokens"`                // the part of the input that was read from a cache
	CacheWriteTokens int     `json:"cache_write_tokens,omitempty"` // the part that was written to one
	OutputTokens     int     `json:"output_tokens"`                // with the reasoning
	CostUSD          float64 `json:"cost_usd,omitempty"`           // if the price is known
	For              string  `json:"for,omitempty"`                // Learning, or "" for the turn itself
}

// Learning is what a Usage is for, if it words or embeds memories. It may come between turns.
const Learning = "learning"

// Plus adds two usages up.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.InputTokens + v.InputTokens, u.CachedTokens + v.CachedTokens, u.CacheWriteTokens + v.CacheWriteTokens, u.OutputTokens + v.OutputTokens, u.CostUSD + v.CostUSD, ""}
}

// Type implements Data.
func (Delta) Type() string { return "delta" }

// Type implements Data.
func (ReasoningDelta) Type() string { return "reasoning_delta" }

// Type implements Data.
func (AssistantMessage) Type() string { return "assistant_message" }

// Type implements Data.
func (Usage) Type() string { return "usage" }
