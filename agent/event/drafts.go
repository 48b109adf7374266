package event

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
func (DraftUpdate) Type() string { return "draft_update" }

// Type implements Data.
func (Rewind) Type() string { return "rewind" }
