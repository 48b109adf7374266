package agent

import (
	"context"
	"slices"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/index/text"
)

// A Store keeps the conversations of one workspace.
type Store interface {
	// Append stores an update and the record as it then stands, all or none.
	Append(ctx context.Context, record Record, update Update) error
	Events(ctx context.Context, conversation string) ([]event.Event, error)
	Records(ctx context.Context) ([]Record, error)
	// Drafts returns the pending files of each conversation that has some.
	Drafts(ctx context.Context) (map[string]draft.Draft, error)
	// Steps returns the history in order of number.
	Steps(ctx context.Context) ([]Step, error)
	StepFiles(ctx context.Context, number int64) (draft.Draft, error)
	// Grants returns the approvals that hold for the workspace, in order.
	Grants(ctx context.Context) ([]string, error)
	ForgetGrants(ctx context.Context) error
}

// An Update is an event, and all that changes with it.
type Update struct {
	Event     event.Event  `json:"event"`
	Files     []draft.File `json:"files,omitempty"` // replace the draft's; one with no hunks is removed
	Step      *Step        `json:"step,omitempty"`  // joins the history
	StepFiles draft.Draft  `json:"step_files,omitempty"`
	Forget    []int64      `json:"forget,omitempty"` // the steps that leave it, of any conversation
	Grants    []string     `json:"-"`                // join the workspace's
}

// A Record sums a conversation's log up, so that a start need not read every log.
type Record struct {
	ID       string
	Title    string
	Origin   event.Place         // where the latest turn began
	Prompted time.Time           // when the latest turn began
	Drafted  time.Time           // when the agent last changed the draft
	Branch   string              // that the draft was made on, if any
	Checks   []event.CheckResult // the latest of this draft, oldest first, without their details
}

const maxTitle, maxChecksKept = 72, 8

func (r Record) after(e event.Event, draftWasEmpty bool) Record {
	switch data := e.Data.(type) {
	case event.UserMessage:
		if r.Prompted, r.Origin = e.Time, data.Origin; r.Title == "" {
			r.Title = text.Abridge(data.Content, maxTitle)
		}
	case event.DraftUpdate:
		if data.Cause == event.Imported {
			r.Prompted = e.Time
		}
		if data.Cause == event.Proposed || data.Cause == event.Imported {
			if r.Drafted = e.Time; draftWasEmpty {
				r.Branch, r.Checks = data.Branch, nil
			}
		}
	case event.CheckResult:
		data.Checks = slices.Clone(data.Checks)
		for i := range data.Checks {
			data.Checks[i].Failures, data.Checks[i].Output = nil, ""
		}
		r.Checks = append(slices.Clone(r.Checks[max(len(r.Checks)+1-maxChecksKept, 0):]), data)
	case event.Rewind:
		r.Drafted = e.Time
	}
	return r
}
