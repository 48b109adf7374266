package wire

import (
	"time"

	"jarvis/agent/event"
)

// ListParams choose conversations.
type ListParams struct {
	Query string `json:"query,omitzero"` // words that its prompts and replies must all have
	Limit int    `json:"limit,omitzero"` // default all
}

// A Listed conversation is a stored one.
type Listed struct {
	ID       string      `json:"id"`
	Title    string      `json:"title"`
	Prompted time.Time   `json:"prompted"`
	Turns    int         `json:"turns"`
	Model    string      `json:"model"` // of the latest
	Running  bool        `json:"running"`
	Hunks    int         `json:"hunks"`
	Usage    event.Usage `json:"usage"`
	Seq      int64       `json:"seq"`              // of its last stored event
	Excerpt  string      `json:"excerpt,omitzero"` // a line that the query found
}

// CreateParams make a conversation before its first turn.
type CreateParams struct {
	ID       string    `json:"id,omitzero"`       // up to 64 of a-z, 0-9, - and _; by default one is made
	System   string    `json:"system,omitzero"`   // follows Jarvis's own system message in each turn
	Client   string    `json:"client,omitzero"`   // the name of another agent, whose calls it is for
	Messages []Message `json:"messages,omitzero"` // what was said before, elsewhere
}

// A Message is one of a conversation's prompts, replies or results.
type Message = event.Message

// Messages are those of a conversation, less what was rewound. They can begin another.
type Messages struct {
	Conversation string    `json:"conversation"`
	Messages     []Message `json:"messages"`
}

// CompactParams ask for the model's memory of a conversation to be shortened now.
type CompactParams struct {
	Conversation string    `json:"conversation,omitzero"`
	Overrides    Overrides `json:"overrides,omitzero"`
}

// A Compaction says how far it was.
type Compaction struct {
	TokensBefore int    `json:"tokens_before"`
	TokensAfter  int    `json:"tokens_after"`
	Note         string `json:"note,omitzero"`
}

// DeleteParams name a conversation to delete.
type DeleteParams struct {
	Conversation string `json:"conversation"`
	Force        bool   `json:"force,omitzero"` // even if it has pending hunks
}

// A Todo is one item of the workspace's backlog.
type Todo = event.Todo

// TodoQuery chooses todos.
type TodoQuery struct {
	Status string `json:"status,omitzero"`
	After  string `json:"after,omitzero"` // a revision; the answer waits until the list differs from it
}

// Todos are a list of them, the open ones first.
type Todos struct {
	Todos    []Todo `json:"todos"`
	Omitted  int    `json:"omitted"` // past the limit
	Revision string `json:"revision"`
}

// TodoParams change a todo. What is left out stays as it is.
type TodoParams struct {
	ID string `json:"id"`
	TodoFields
}

// TodoFields are what can be set of a todo.
type TodoFields struct {
	Title  *string `json:"title,omitzero"`
	Status string  `json:"status,omitzero"`
	Notes  *string `json:"notes,omitzero"`
}

// TodoIDs name todos.
type TodoIDs struct {
	IDs []string `json:"ids"`
}
