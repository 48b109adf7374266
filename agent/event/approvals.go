package event

import "encoding/json"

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

// Type implements Data.
func (ApprovalRequest) Type() string { return "approval_request" }

// Type implements Data.
func (ApprovalDecision) Type() string { return "approval_decision" }

// The forms of an approval's preview.
const (
	CommandForm = "command"
	DiffForm    = "diff"
	RequestForm = "request" // what a host or another program would be sent
)

// Form says what the preview is. It goes by the name, since the text of a request could pass for a diff.
func (r ApprovalRequest) Form() string {
	switch r.Name {
	case "shell.exec":
		return CommandForm
	case "fs.edit", "fs.patch", "fs.write", ShellChanges, DraftAccept, TeamJoin:
		return DiffForm
	}
	return RequestForm
}
