package event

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

// Type implements Data.
func (PlanUpdate) Type() string { return "plan_update" }
