package agent

import (
	"context"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/learn"
)

// A Store keeps the conversations and todos of one workspace, and is safe for concurrent use.
// Steps and grants are about one machine's files, so daemons that share a store do not share those.
// No call waits for ever, and an error names its cause and its remedy.
type Store interface {
	learn.Store

	// Shared reports whether other daemons may be writing the same conversations.
	Shared() bool
	// Claim keeps a conversation from other daemons, until release is called or this one dies. It fails at once with ErrClaimed.
	Claim(ctx context.Context, conversation string) (release func(), err error)

	// Append stores an update and the record as it then stands, all or none, at a cost that does not grow with the log.
	// It fails with ErrBehind unless the stored record's Seq is the update's After, which is 0 for a new conversation.
	Append(ctx context.Context, record Record, update Update) error
	// Events returns those of a conversation that are numbered from first on.
	Events(ctx context.Context, conversation string, first int64) ([]event.Event, error)
	// EachEvent visits the events of some types in all conversations, each conversation's in order. visit must not call the store.
	EachEvent(ctx context.Context, types []string, visit func(conversation string, e event.Event)) error
	Records(ctx context.Context) ([]Record, error)
	// Drafts returns the pending files of each conversation that has some.
	Drafts(ctx context.Context) (map[string]draft.Draft, error)
	// Delete removes a conversation with its events, draft and steps, all or none. It is no error if there is none.
	Delete(ctx context.Context, conversation string) error

	// Steps returns the history in order of number.
	Steps(ctx context.Context) ([]Step, error)
	StepFiles(ctx context.Context, number int64) (draft.Draft, error)
	// Grants returns the approvals that hold for the workspace, in order.
	Grants(ctx context.Context) ([]string, error)
	ForgetGrants(ctx context.Context) error

	// Todos returns the backlog, oldest first.
	Todos(ctx context.Context) ([]event.Todo, error)
	AddTodo(ctx context.Context, todo event.Todo) error
	// ChangeTodo reads, changes and writes a todo as one. It fails with ErrNoTodo.
	ChangeTodo(ctx context.Context, id string, change func(*event.Todo)) (event.Todo, error)
	// DeleteTodos removes them all, or fails with ErrNoTodo and removes none.
	DeleteTodos(ctx context.Context, ids []string) error
}

// The refusals of a Store.
var (
	ErrClaimed = Conflict.Errorf("another daemon is working on it")
	ErrBehind  = Conflict.Errorf("another daemon has changed it")
	ErrNoTodo  = NotFound.Errorf("there is no such todo")
)

// An Update is an event, and all that changes with it.
type Update struct {
	After     int64        `json:"-"` // the number of the stored event that it follows
	Event     event.Event  `json:"event"`
	Files     []draft.File `json:"files,omitempty"` // replace the draft's; one with no hunks is removed
	Step      *Step        `json:"step,omitempty"`  // joins the history
	StepFiles draft.Draft  `json:"step_files,omitempty"`
	Forget    []int64      `json:"forget,omitempty"` // the steps that leave it, of any conversation
	Grants    []string     `json:"-"`                // join the workspace's
}
