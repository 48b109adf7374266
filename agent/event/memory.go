package event

// CompactionStart says that a model is writing a summary.
type CompactionStart struct {
	Tokens int `json:"tokens"` // of the history, as estimated
}

// Compaction shortens what the model is shown, in place of any before it. The log keeps everything.
type Compaction struct {
	TokensBefore int    `json:"tokens_before"`
	TokensAfter  int    `json:"tokens_after"`
	Summary      string `json:"summary,omitempty"` // of the dropped events
	Note         string `json:"note,omitempty"`    // what the user should know, such as why there is no new summary

	// Only Jarvis reads the rest.
	Cleared      int64    `json:"cleared,omitempty"`      // tool output and images up to this number are left out
	Dropped      int64    `json:"dropped,omitempty"`      // so are all events up to this one,
	Kept         []int64  `json:"kept,omitempty"`         // but for these, which state the task
	Clip         int      `json:"clip,omitempty"`         // output, arguments and context before this event are cut to so many bytes
	ContextClip  int      `json:"context_clip,omitempty"` // the same for the task's own context
	Content      string   `json:"content,omitempty"`      // stands in for the dropped events
	Instructions []string `json:"instructions,omitempty"`
}

// Type implements Data.
func (CompactionStart) Type() string { return "compaction_start" }

// Type implements Data.
func (Compaction) Type() string { return "compaction" }

// Context is what Jarvis told the model without being asked.
type Context struct {
	Content      string   `json:"content"`
	Instructions []string `json:"instructions,omitempty"` // the instruction files that it includes
	Conflicts    []string `json:"conflicts,omitempty"`    // the hunks that it reports as conflicts
	Reviews      int64    `json:"reviews,omitempty"`      // the number of the last DraftUpdate that it reports
}

// Type implements Data.
func (Context) Type() string { return "context" }
