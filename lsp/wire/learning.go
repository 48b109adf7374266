package wire

import (
	"time"

	"jarvis/agent/event"
)

// FeedbackParams rate a turn.
type FeedbackParams struct {
	Conversation string `json:"conversation,omitzero"` // by default the one prompted last
	Turn         int64  `json:"turn,omitzero"`         // the number of any of its events; by default it is the last turn
	Rating       string `json:"rating"`                // good or bad
	Content      string `json:"content,omitzero"`      // why
}

// A Memory is one thing that Jarvis has learnt.
type Memory struct {
	ID          string       `json:"id"`
	Kind        string       `json:"kind"`  // experience, lesson, preference or skill
	Title       string       `json:"title"` // a task, a preference, or a skill's name
	State       string       `json:"state"` // current, doubtful, expired or withdrawn; the last two are not recalled
	Outcome     string       `json:"outcome,omitzero"`
	Files       []string     `json:"files,omitzero"`
	Description string       `json:"description,omitzero"` // of a skill
	Note        string       `json:"note,omitzero"`        // why it is withdrawn, or why no model has worded it
	Detail      string       `json:"detail"`               // Markdown; of a skill, its SKILL.md
	Source      MemorySource `json:"source"`
}

// A MemorySource is the prompt that a memory comes from.
type MemorySource struct {
	Conversation string    `json:"conversation"` // which may be deleted, or another clone's
	Seq          int64     `json:"seq"`
	Time         time.Time `json:"time"`
	Memories     []string  `json:"memories,omitzero"` // that a skill or a preference was made of; the prompt is the last one's
}

// A MemoryQuery asks for the newest memories.
type MemoryQuery struct {
	Kind  string `json:"kind,omitzero"`
	Limit int    `json:"limit,omitzero"` // by default 50
	Wait  bool   `json:"wait,omitzero"`  // for the background work to end first
}

// Memories are the newest first.
type Memories struct {
	Memories []Memory `json:"memories"`
	Omitted  int      `json:"omitted"`
	Enabled  bool     `json:"enabled"` // learning is on
}

// MemoryParams name a memory, or a forged skill.
type MemoryParams struct {
	ID string `json:"id"`
}

// RecallParams give a task.
type RecallParams struct {
	Task string `json:"task"`
}

// Recalled is what a turn with that task would be told.
type Recalled = event.Recalled
