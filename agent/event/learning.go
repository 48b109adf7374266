package event

// Recalled lists what the model is told of earlier work.
type Recalled struct {
	Items []Recollection `json:"items"`
	Note  string         `json:"note,omitempty"` // why only words were compared
}

// A Recollection is one memory, as the model is told it.
type Recollection struct {
	ID       string `json:"id"`
	Kind     string `json:"kind"` // one of the kinds below
	Title    string `json:"title"`
	Content  string `json:"content"`
	Doubtful bool   `json:"doubtful,omitempty"` // its code has changed much
}

// The kinds of memory.
const (
	Experience = "experience" // work that the user took
	Lesson     = "lesson"     // work that they did not
	Preference = "preference"
	Skill      = "skill"
)

// Reflection notes how a turn went, just before its end. No model writes it.
type Reflection struct {
	Outcome    string   `json:"outcome"` // as of Done, or Failed
	Tools      []string `json:"tools"`   // those that it called, in order, with repeats run together
	DurationMS int64    `json:"duration_ms"`
	Requests   int      `json:"requests"`
	Rework     Rework   `json:"rework"`
}

// Rework counts what had to be done again.
type Rework struct {
	FailedCalls  int `json:"failed_calls"`
	Reedits      int `json:"reedits"` // edits that changed the turn's own earlier hunks
	FailedChecks int `json:"failed_checks"`
	SentBack     int `json:"sent_back"` // by the inspector
	Steered      int `json:"steered"`
}

// Feedback is the user's rating of a turn. A later one replaces it.
type Feedback struct {
	Turn    int64  `json:"turn"`   // the number of its prompt's event
	Rating  string `json:"rating"` // Good or Bad
	Content string `json:"content,omitempty"`
}

// The ratings.
const (
	Good = "good"
	Bad  = "bad"
)

// Type implements Data.
func (Recalled) Type() string { return "recalled" }

// Type implements Data.
func (Reflection) Type() string { return "reflection" }

// Type implements Data.
func (Feedback) Type() string { return "feedback" }
