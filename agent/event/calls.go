package event

import "encoding/json"

// ToolStart says that a call is being handled.
type ToolStart struct {
	ID           string          `json:"id"`
	Name         string          `json:"name"`
	Arguments    json.RawMessage `json:"arguments"`
	Conversation string          `json:"conversation,omitempty"` // the user's, even in a worker's log
	Agent        string          `json:"agent,omitempty"`
	Subtask      string          `json:"subtask,omitempty"`
}

// Call returns the call.
func (s ToolStart) Call() Call { return Call{s.ID, s.Name, s.Arguments} }

// ToolProgress is a piece of a command's output. It is not stored.
type ToolProgress struct {
	ID      string `json:"id"`
	Stream  string `json:"stream"` // "stdout" or "stderr"
	Content string `json:"content"`
}

// ToolEnd is a call's result, as the model sees it. Every call gets exactly one.
type ToolEnd struct {
	ID          string `json:"id"`
	Content     string `json:"content"`
	Error       bool   `json:"error"`
	DurationMS  int64  `json:"duration_ms"`
	Interrupted bool   `json:"interrupted,omitempty"` // the turn was cancelled, or Jarvis stopped, before the call had finished
	// Seen notes, by path, which text the model has seen of a file. Only Jarvis reads the notes.
	Seen   map[string]string `json:"seen,omitempty"`
	Images []Image           `json:"images,omitempty"`
	Found  []string          `json:"found,omitempty"` // tools that the model is offered from here on
}

// Type implements Data.
func (ToolStart) Type() string { return "tool_start" }

// Type implements Data.
func (ToolProgress) Type() string { return "tool_progress" }

// Type implements Data.
func (ToolEnd) Type() string { return "tool_end" }
