package wire

import "jarvis/agent/event"

// An Event is one entry of a conversation's log.
type Event = event.Event

// TurnParams begins a turn.
type TurnParams struct {
	// Prompt may be "" in a conversation that continues: the turn then takes the last one's offer, or else the first queued prompt.
	Prompt       string  `json:"prompt"`
	Images       []Image `json:"images,omitzero"`
	Focus        *Focus  `json:"focus,omitzero"`
	Conversation string  `json:"conversation,omitzero"` // continues this one
	Continue     bool    `json:"continue,omitzero"`     // continues the latest
	Plan         bool    `json:"plan,omitzero"`         // only plans
	Team         bool    `json:"team,omitzero"`         // an orchestrator hands the work to workers
	// If a turn is running there, Queue waits for its end, and Steer for its next step.
	Queue bool `json:"queue,omitzero"`
	Steer bool `json:"steer,omitzero"`
	// Attended says that somebody can answer approvals and questions for as long as this connection lasts.
	Attended  bool      `json:"attended,omitzero"`
	Overrides Overrides `json:"overrides,omitzero"`
}

// An Image goes with a prompt. Its media type may be left out.
type Image = event.Image

// Overrides beat every other source of settings, for one turn.
type Overrides struct {
	Approval         string `json:"approval,omitzero"`
	Provider         string `json:"provider,omitzero"`
	Model            string `json:"model,omitzero"`
	ReasoningEffort  string `json:"reasoning_effort,omitzero"`
	MaxIterations    int    `json:"max_iterations,omitzero"`
	NoProjectContext bool   `json:"no_project_context,omitzero"`
	NoGitRead        bool   `json:"no_git_read,omitzero"`
	AllowShell       bool   `json:"allow_shell,omitzero"`
	AllowFSWrite     bool   `json:"allow_fs_write,omitzero"`
}

// A Turn is a place in a conversation's log: the events numbered above After.
type Turn struct {
	Conversation string `json:"conversation"`
	After        int64  `json:"after"`
	Queued       int64  `json:"queued,omitzero"` // if its prompt was queued instead, that event's number; TurnAwait gives its place
}

// QueueParams name some of a conversation's queued prompts, by default all.
type QueueParams struct {
	Conversation string  `json:"conversation,omitzero"`
	Queued       []int64 `json:"queued,omitzero"`
}

// A QueuedPrompt waits for a turn to end, or to take a step.
type QueuedPrompt struct {
	Queued int64  `json:"queued"`
	Title  string `json:"title"`
	Steer  bool   `json:"steer"`
	Held   bool   `json:"held,omitzero"` // until the user goes on
}

// A Question is the model's, for the user.
type Question = event.Question

// An Answer answers a question. Conversation and ID may be left out while only one waits.
type Answer struct {
	Conversation string `json:"conversation,omitzero"`
	ID           string `json:"id,omitzero"`
	Content      string `json:"content"` // an option's number, from 1, stands for that option
}

// Answered is a question with its answer.
type Answered struct {
	Question
	Content string `json:"content"`
}

// ConversationParams names a conversation. It may be left out where only one can be meant.
type ConversationParams struct {
	Conversation string `json:"conversation,omitzero"`
}

// A Conversation is one that is running, or waits for the user.
type Conversation struct {
	ID        string         `json:"id"`
	Title     string         `json:"title"`
	Running   bool           `json:"running"`
	Approval  *Approval      `json:"approval,omitzero"`
	Question  *Question      `json:"question,omitzero"`
	Queue     []QueuedPrompt `json:"queue"`
	Offer     string         `json:"offer,omitzero"` // of its last turn, as in the done event
	Hunks     int            `json:"hunks"`
	Conflicts int            `json:"conflicts"`
	Paths     []string       `json:"paths"`
	Branch    *Branch        `json:"branch,omitzero"`
	Check     CheckResult    `json:"check"`
}

// An Approval is a call that needs the user's consent.
type Approval struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Preview string   `json:"preview"`
	Form    string   `json:"form"`            // of the preview: command, diff or request
	Reason  string   `json:"reason,omitzero"` // why it asks
	Grants  []string `json:"grants,omitzero"` // what a wider scope would allow
}

// A Decision answers an approval. Conversation and ID may be left out while only one waits.
type Decision struct {
	Conversation string `json:"conversation,omitzero"`
	ID           string `json:"id,omitzero"`
	Approve      bool   `json:"approve"`
	Reason       string `json:"reason,omitzero"`
	Scope        string `json:"scope,omitzero"` // how long it holds: once (the default), conversation or workspace
}

// Grants are the answers that hold for the workspace.
type Grants struct {
	Grants  []string `json:"grants"`  // what is approved
	Denials []string `json:"denials"` // what is denied
}

// A Job is a command that runs in the background.
type Job struct {
	ID           int    `json:"id"`
	Conversation string `json:"conversation"`
	Command      string `json:"command"`
	Ports        []int  `json:"ports"` // on loopback
}

// JobParams names a job.
type JobParams struct {
	ID int `json:"id"`
}

// A CheckResult says how some content fared in its checks.
type CheckResult = event.CheckResult

// FixParams begin a turn on the failures in a file or folder, at one line of it, or by default on all.
type FixParams struct {
	Path     string `json:"path,omitzero"`
	Line     int    `json:"line,omitzero"`
	Attended bool   `json:"attended,omitzero"` // as in TurnParams
}
