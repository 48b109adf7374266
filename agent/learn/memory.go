// Package learn turns reviews into memories, and recalls those that bear on a task.
//
// A memory is derived from a conversation's log, and stands without a model: one only
// words it better. Work that was rejected or undone is never an experience, and no
// text is stored before secrets have been taken out of it.
package learn

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"strings"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/model"
	"jarvis/index/text"
)

// A Store keeps the memories of one repository, and is safe for concurrent use.
type Store interface {
	// Memories returns those that have changed since a revision, and the latest revision.
	Memories(ctx context.Context, after int64) ([]Memory, int64, error)
	// ChangeMemory reads, changes and writes one as one. One that is not stored yet has only its id.
	ChangeMemory(ctx context.Context, id string, change func(*Memory)) error
}

// Settings are one client's.
type Settings struct {
	Enabled        bool
	SkillThreshold int
	RecallTokens   int
	Provider       string         // Model's
	Model          model.Provider // words the memories; may be nil
	Embedder       model.Embedder // may be nil
	Redact         func(string) string
	IsSensitive    func(path string) bool
}

// A Memory is stored as JSON.
type Memory struct {
	ID     string `json:"id"`
	Kind   string `json:"kind,omitempty"` // as of an event.Recollection, or Forgotten
	Source Source `json:"source,omitzero"`
	Text   string `json:"text,omitempty"` // the lesson, the preference, or the skill's instructions

	// Of an experience or a lesson.
	Record   Record    `json:"record,omitzero"`
	Analysis Analysis  `json:"analysis,omitzero"`
	Rewrites []Rewrite `json:"rewrites,omitempty"`
	Anchors  []Anchor  `json:"anchors,omitempty"`
	Vector   Vector    `json:"vector,omitzero"`

	// Of a skill or a preference.
	Name        string   `json:"name,omitempty"`
	Description string   `json:"description,omitempty"`
	From        []string `json:"from,omitempty"` // the memories that it was made of
	Withdrawn   string   `json:"withdrawn,omitempty"`

	Worded string      `json:"worded,omitempty"` // a digest of what a model was last asked to word
	Fault  string      `json:"fault,omitempty"`  // why it did not
	Usage  event.Usage `json:"usage,omitzero"`
}

// Forgotten is the kind of what is left of a memory, so that it is not learnt again.
const Forgotten = "forgotten"

// A Source is the prompt that a memory comes from.
type Source struct {
	Conversation string    `json:"conversation"`
	Seq          int64     `json:"seq"`
	Time         time.Time `json:"time"`
	Provider     string    `json:"provider,omitempty"` // that it went to
}

// A Record is what the log says of a task.
type Record struct {
	AsOf      int64            `json:"as_of"` // the number of the last event that bears on it
	Task      string           `json:"task"`
	Outcome   string           `json:"outcome"`
	Pending   int              `json:"pending,omitempty"` // of its hunks
	Steps     []string         `json:"steps,omitempty"`
	Decisions []string         `json:"decisions,omitempty"` // the user's answers, and a team's stack
	Files     []string         `json:"files,omitempty"`     // in which the user took changes
	Refused   []string         `json:"refused,omitempty"`   // and did not
	Reasons   []string         `json:"reasons,omitempty"`
	Echoes    []string         `json:"echoes,omitempty"` // the reasons that count for a later task, or one rejection would seem to recur
	Checks    string           `json:"checks,omitempty"`
	Rating    string           `json:"rating,omitempty"`
	Feedback  string           `json:"feedback,omitempty"`
	Effort    event.Reflection `json:"effort"`
	Skill     string           `json:"skill,omitempty"`    // the one that it was offered
	Landings  []int64          `json:"landings,omitempty"` // the numbers of their events
}

// The outcomes of a Record.
const (
	Accepted   = "accepted"
	Kept       = "kept" // it landed by itself
	Partly     = "partly_accepted"
	Rejected   = "rejected"
	Undone     = "undone"
	Unreviewed = "unreviewed"
	Answered   = "answered" // it changed nothing
)

// An Analysis is a model's, of what went wrong.
type Analysis struct {
	Goal          string `json:"goal,omitempty"`
	Decisions     string `json:"decisions,omitempty"`
	Execution     string `json:"execution,omitempty"`
	Collaboration string `json:"collaboration,omitempty"`
	Tools         string `json:"tools,omitempty"`
	Rule          string `json:"rule,omitempty"`
}

// kind returns what a record is remembered as, or "" if the user has not said.
func (r Record) kind() string {
	switch {
	case r.Rating == event.Bad, r.Outcome == Rejected, r.Outcome == Undone:
		return event.Lesson
	case r.Rating == event.Good, r.Outcome == Accepted, r.Outcome == Partly, r.Outcome == Kept && r.Effort.Outcome == event.Completed:
		return event.Experience
	}
	return ""
}

func (m *Memory) isTask() bool { return m.Kind == event.Experience || m.Kind == event.Lesson }

// succeeded reports whether a task was done wholly as the user wanted.
func (m *Memory) succeeded() bool {
	r := m.Record
	return m.Kind == event.Experience && r.Outcome != Partly && (r.Rating == event.Good || r.Pending == 0 && !strings.HasPrefix(r.Checks, event.Failed))
}

// failed reports whether a task went wrong. One hunk's rejection does not tell, while others wait.
func (m *Memory) failed() bool {
	r := m.Record
	return m.Kind == event.Lesson && (r.Outcome != Rejected || r.Pending == 0 || r.Rating == event.Bad)
}

const maxTitle = 100

// Title names it in a list.
func (m *Memory) Title() string {
	return text.Abridge(cmp.Or(m.Record.Task, m.Name, m.Text), maxTitle)
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:10])
}

// safe returns a text as it may be stored. It is cut last, or half of a secret could pass.
func (s Settings) safe(said string, size int) string {
	const reach = 8 << 10 // no secret is longer
	said = strings.TrimSpace(strings.ToValidUTF8(guard.Scrub(s.Redact(text.Prefix(said, size+reach))), "\uFFFD"))
	if len(said) > size {
		return text.Prefix(said, size) + "…"
	}
	return said
}

// safeLine is safe for one line.
func (s Settings) safeLine(said string, size int) string {
	return strings.Join(strings.Fields(s.safe(said, size)), " ")
}
