package agent

import (
	"slices"
	"time"

	"jarvis/agent/event"
	"jarvis/index/text"
)

// A Record sums a conversation's log up, so that a start need not read every log. It is stored as JSON.
type Record struct {
	ID       string              `json:"id"`
	Seq      int64               `json:"seq"` // of the last stored event
	Title    string              `json:"title"`
	Origin   event.Place         `json:"origin,omitzero"`   // where the latest turn began
	Prompted time.Time           `json:"prompted,omitzero"` // when the latest turn began
	Drafted  time.Time           `json:"drafted,omitzero"`  // when the agent last changed the draft
	Branch   string              `json:"branch,omitempty"`  // that the draft was made on, if any
	Checks   []event.CheckResult `json:"checks,omitempty"`  // the latest of this draft, oldest first, without their details
}

const maxTitle, maxChecksKept = 72, 8

func (r Record) after(e event.Event, draftWasEmpty bool) Record {
	r.Seq = e.Seq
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
