package wire

import (
	"encoding/json"

	"jarvis/agent/event"
)

// A Tool is one that another agent can call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	Effect      string          `json:"effect"` // reads, edits (the draft), runs, reaches (beyond the sandbox) or notes (todos)
}

// CallParams are one call of another agent's.
type CallParams struct {
	Conversation string          `json:"conversation"` // whose draft it sees and changes
	Name         string          `json:"name"`
	Arguments    json.RawMessage `json:"arguments,omitzero"`
}

// A CallResult is what it gave.
type CallResult struct {
	Content string  `json:"content"`
	Error   bool    `json:"error"`
	Images  []Image `json:"images,omitzero"`
	News    string  `json:"news,omitzero"` // what the user has done since the last call: reviews, and changes to files that were read
}

// Health says how well Jarvis has done in the workspace.
type Health = event.Health
