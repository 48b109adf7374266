package wire

import "jarvis/agent/event"

// An Event is one entry of a conversation's log.
type Event = event.Event

// TurnParams begins a turn.
type TurnParams struct {
	Prompt       string `json:"prompt"`
	Conversation string `json:"conversation,omitzero"` // continues this one
	Continue     bool   `json:"continue,omitzero"`     // continues the latest
	// Attended says that somebody can answer approvals for as long as this connection lasts.
	Attended  bool      `json:"attended,omitzero"`
	Overrides Overrides `json:"overrides,omitzero"`
}

// Overrides beat every other source of settings, for one turn.
type Overrides struct {
	Approval         string `json:"approval,omitzero"`
	Provider         string `json:"provider,omitzero"`
	Model            string `json:"model,omitzero"`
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
}

// ConversationParams names a conversation. It may be left out where only one can be meant.
type ConversationParams struct {
	Conversation string `json:"conversation,omitzero"`
}

// A Conversation is one that is running or has pending hunks.
type Conversation struct {
	ID        string      `json:"id"`
	Title     string      `json:"title"`
	Running   bool        `json:"running"`
	Approval  *Approval   `json:"approval,omitzero"`
	Hunks     int         `json:"hunks"`
	Conflicts int         `json:"conflicts"`
	Paths     []string    `json:"paths"`
	Branch    *Branch     `json:"branch,omitzero"`
	Check     CheckResult `json:"check"`
}

// An Approval is a call that needs the user's consent.
type Approval struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Preview string   `json:"preview"`         // the command, or the diff
	Reason  string   `json:"reason,omitzero"` // why it asks
	Grants  []string `json:"grants,omitzero"` // what a wider scope would allow
}

// A Decision answers an approval. Conversation and ID may be left out while only one waits.
type Decision struct {
	Conversation string `json:"conversation,omitzero"`
	ID           string `json:"id,omitzero"`
	Approve      bool   `json:"approve"`
	Reason       string `json:"reason,omitzero"`
	Scope        string `json:"scope,omitzero"` // of an approval: once (the default), conversation or workspace
}

// Grants are the approvals that hold for the workspace.
type Grants struct {
	Grants []string `json:"grants"`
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
