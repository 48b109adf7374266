package event

import "time"

// A Todo is one item of a workspace's backlog, which outlives conversations.
type Todo struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Status  string    `json:"status"` // as of a PlanItem
	Notes   string    `json:"notes,omitempty"`
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
}
