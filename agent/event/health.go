package event

import "time"

// Health says how well Jarvis has done in a workspace, by its stored events.
type Health struct {
	Score        *int         `json:"score,omitempty"` // the mean of the capabilities that have one
	Confidence   string       `json:"confidence"`      // the least of theirs: none, low, medium or high
	Summary      string       `json:"summary"`
	Capabilities []Capability `json:"capabilities"`
	Actions      []string     `json:"actions"`
}

// A Capability is one thing that goes well or badly.
type Capability struct {
	Name       string     `json:"name"` // turns, tools, edits or checks
	Title      string     `json:"title"`
	Good       int        `json:"good"`
	Sample     int        `json:"sample"`
	Score      *int       `json:"score,omitempty"` // from 0 to 100, if there is a sample
	Low        int        `json:"low"`             // the true score is between these two, 19 times in 20
	High       int        `json:"high"`
	Confidence string     `json:"confidence"`
	Evidence   []Evidence `json:"evidence"` // the latest failures, the last first
}

// Evidence is a stored event that counts against a Capability.
type Evidence struct {
	Conversation string    `json:"conversation"`
	Seq          int64     `json:"seq"`
	Time         time.Time `json:"time"`
	Summary      string    `json:"summary"`
}
