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

// TodoParams add or change a todo. What is left out stays as it is.
type TodoParams struct {
	ID     string  `json:"id,omitzero"`
	Title  *string `json:"title,omitzero"`
	Status string  `json:"status,omitzero"`
	Notes  *string `json:"notes,omitzero"`
}

// TodoIDs name todos.
type TodoIDs struct {
	IDs []string `json:"ids"`
}
