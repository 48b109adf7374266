package event

// The agents that are no worker. A worker goes by its role.
const (
	Jarvis       = "jarvis" // of an ordinary turn
	Orchestrator = "orchestrator"
	Inspector    = "inspector"
)

// A Worker says whose work a conversation holds, if it is not the user's own.
type Worker struct {
	Parent  string `json:"parent"` // the user's conversation
	Role    string `json:"role"`
	Subtask string `json:"subtask"`
}

// AgentMessage is what one agent tells another. It is in the user's conversation.
type AgentMessage struct {
	From    string  `json:"from"`
	To      string  `json:"to"`
	Kind    string  `json:"kind"` // one of the kinds below
	Subtask string  `json:"subtask"`
	Payload Payload `json:"payload"`
}

// A Payload is the content of an AgentMessage.
type Payload struct {
	Text         string   `json:"text"`
	Files        []string `json:"files,omitempty"`        // that may be changed, or were
	Reasons      []string `json:"reasons,omitempty"`      // for sending work back, or giving it up
	Conversation string   `json:"conversation,omitempty"` // the worker's, which has its calls
}

// The kinds of an AgentMessage.
const (
	Assigned = "assigned"  // to a worker
	Reported = "reported"  // by a worker
	SentBack = "sent_back" // by the inspector
	Joined   = "joined"    // the work is in the user's draft
	GivenUp  = "given_up"  // none of it is
)

// Type implements Data.
func (AgentMessage) Type() string { return "agent_message" }
