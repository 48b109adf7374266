package event

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

var kinds = []Data{
	Opened{}, UserMessage{}, Context{}, Delta{}, ReasoningDelta{}, AssistantMessage{}, Usage{},
	ToolStart{}, ToolProgress{}, ToolEnd{}, PlanUpdate{},
	ApprovalRequest{}, ApprovalDecision{}, DraftUpdate{}, Rewind{}, Done{}, Error{},
	GuardDecision{}, CheckStart{}, CheckResult{},
	Queued{}, Unqueued{}, Steer{}, Question{}, Answer{}, Retry{}, CompactionStart{}, Compaction{},
	AgentMessage{}, Recalled{}, Reflection{}, Feedback{},
}

// Context is what Jarvis told the model without being asked.
type Context struct {
	Content      string   `json:"content"`
	Instructions []string `json:"instructions,omitempty"` // the instruction files that it includes
	Conflicts    []string `json:"conflicts,omitempty"`    // the hunks that it reports as conflicts
	Reviews      int64    `json:"reviews,omitempty"`      // the number of the last DraftUpdate that it reports
}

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

// PlanUpdate replaces the plan.
type PlanUpdate struct {
	Items []PlanItem `json:"items"`
}

// A PlanItem is one step of a plan.
type PlanItem struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"`
	// In a team's plan, an item is a child of the nearest earlier one with less Depth.
	Depth int    `json:"depth,omitempty"`
	Agent string `json:"agent,omitempty"` // whose item it is
}

// The statuses of a PlanItem.
const (
	Pending    = "pending"
	InProgress = "in_progress"
	Completed  = "completed"
	Cancelled  = "cancelled"
	Blocked    = "blocked"
)

// CheckStatus refuses what is none of those.
func CheckStatus(status string) error {
	if statuses := []string{Pending, InProgress, Completed, Cancelled, Blocked}; !slices.Contains(statuses, status) {
		return fmt.Errorf("%q is not a status; use one of %s", status, strings.Join(statuses, ", "))
	}
	return nil
}

// ApprovalRequest asks whether a call may go ahead.
type ApprovalRequest struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Preview   string          `json:"preview"`          // the command, the diff that would land, or the request
	Reason    string          `json:"reason,omitempty"` // why it asks
	Grants    []string        `json:"grants,omitempty"` // what approving it for longer would allow
}

// The names of approvals that are no tool's.
const (
	ShellChanges = "shell.changes" // what a command wrote
	DraftAccept  = "draft.accept"  // landing hunks before a command runs in place
	TeamJoin     = "team.join"     // what a worker made
)

// ApprovalDecision answers an ApprovalRequest.
type ApprovalDecision struct {
	ID       string   `json:"id"`
	Decision string   `json:"decision"` // Approve or Deny
	Reason   string   `json:"reason,omitempty"`
	Scope    string   `json:"scope,omitempty"`  // if it holds for more than this call
	Grants   []string `json:"grants,omitempty"` // that then hold, or are ruled out
}

// The decisions on an approval, and with Allow and Ask those of the guard.
const (
	Approve = "approve"
	Deny    = "deny"
	Allow   = "allow"
	Ask     = "ask"
)

// The scopes of an approval.
const (
	Once         = "once"
	Conversation = "conversation"
	Workspace    = "workspace"
)

// GuardDecision says what one layer of the guard made of a call: each refusal, and each verdict on a command.
type GuardDecision struct {
	ID       string `json:"id"`
	Layer    string `json:"layer"`
	Decision string `json:"decision"` // Allow, Ask or Deny
	Reason   string `json:"reason,omitempty"`
}

// Type implements Data.
func (GuardDecision) Type() string { return "guard_decision" }

// DraftUpdate says that the draft changed.
type DraftUpdate struct {
	Cause   string   `json:"cause"`   // one of the causes below
	Hunks   []string `json:"hunks"`   // the ids concerned
	Paths   []string `json:"paths"`   // their files
	Pending int      `json:"pending"` // hunks in the draft afterwards
	// Excerpts has a line for each of the first hunks: where it is, and how it starts.
	Excerpts []string `json:"excerpts,omitempty"`
	Reason   string   `json:"reason,omitempty"`   // the user's, for rejecting
	Branch   string   `json:"branch,omitempty"`   // that a new draft is made on
	Subtask  string   `json:"subtask,omitempty"`  // whose work is proposed
	Replaces []string `json:"replaces,omitempty"` // the hunks that proposed ones take the place of
	Reverses int64    `json:"reverses,omitempty"` // the number of the event whose landing is undone or redone
	Rule     string   `json:"rule,omitempty"`     // that proposed hunks add to the instruction file
}

// The causes of a DraftUpdate.
const (
	Proposed  = "proposed"
	Accepted  = "accepted"
	Rejected  = "rejected"
	Landed    = "landed" // by the approval mode
	Typed     = "typed"  // the user made the same change
	Imported  = "imported"
	Replaced  = "replaced"  // conflicts that the agent has worked out afresh
	Dismissed = "dismissed" // a worker's draft, once its subtask has ended
	Undone    = "undone"
	Redone    = "redone"
)

// Rewind takes a conversation back to before a prompt. The events from that one to this no longer count.
type Rewind struct {
	To      int64    `json:"to"`      // the number of the prompt's event
	Paths   []string `json:"paths"`   // the files in which landings were taken back
	Pending int      `json:"pending"` // hunks in the draft afterwards
}

// Type implements Data.
func (Context) Type() string { return "context" }

// Type implements Data.
func (ToolStart) Type() string { return "tool_start" }

// Type implements Data.
func (ToolProgress) Type() string { return "tool_progress" }

// Type implements Data.
func (ToolEnd) Type() string { return "tool_end" }

// Type implements Data.
func (PlanUpdate) Type() string { return "plan_update" }

// Type implements Data.
func (ApprovalRequest) Type() string { return "approval_request" }

// Type implements Data.
func (ApprovalDecision) Type() string { return "approval_decision" }

// Type implements Data.
func (DraftUpdate) Type() string { return "draft_update" }

// Type implements Data.
func (Rewind) Type() string { return "rewind" }
