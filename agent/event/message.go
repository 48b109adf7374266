package event

// A Message is a prompt, a reply or a result, as chat APIs write them.
type Message struct {
	Role       string `json:"role"` // one of the roles below
	Content    string `json:"content"`
	ToolCalls  []Call `json:"tool_calls,omitempty"`   // of a reply
	ToolCallID string `json:"tool_call_id,omitempty"` // of a result
}

// The roles of a Message.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
	Tool      = "tool"
)

// Opened begins a conversation that was made before its first turn.
type Opened struct {
	System string `json:"system,omitempty"`
	Client string `json:"client,omitempty"` // another agent, whose calls it is for
	Worker Worker `json:"worker,omitzero"`
}

// Type implements Data.
func (Opened) Type() string { return "opened" }
