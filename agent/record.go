package agent

import (
	"slices"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/guard"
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

	Lent    bool          `json:"lent,omitempty"` // it has only another agent's calls
	Worker  event.Worker  `json:"worker,omitzero"`
	Turns   int           `json:"turns"`
	Usage   event.Usage   `json:"usage"`
	Model   string        `json:"model,omitempty"` // of the latest turn, as are the next six
	Mode    guard.Mode    `json:"mode,omitempty"`
	Choices event.Choices `json:"choices,omitzero"`
	Plan    bool          `json:"plan,omitempty"`
	Team    bool          `json:"team,omitempty"`
	Open    bool          `json:"open,omitempty"` // it has not ended
	Offer   string        `json:"offer,omitempty"`
	Queue   []Waiting     `json:"queue,omitempty"` // oldest first
}

// Waiting is a queued prompt.
type Waiting struct {
	Seq   int64  `json:"seq"` // of its event
	Title string `json:"title"`
	Steer bool   `json:"steer,omitempty"`
	Held  bool   `json:"held,omitempty"` // a turn has stopped short since, so it waits until the user goes on
}

func (r Record) queues(seq int64) bool {
	return slices.ContainsFunc(r.Queue, func(w Waiting) bool { return w.Seq == seq })
}

func (r Record) holds(seq int64) bool {
	return slices.ContainsFunc(r.Queue, func(w Waiting) bool { return w.Seq == seq && w.Held })
}

func (r Record) queueHeld(held bool) []Waiting {
	queue := slices.Clone(r.Queue)
	for i := range queue {
		queue[i].Held = held
	}
	return queue
}

// due returns the queued prompts that are not held.
func (r Record) due() []Waiting {
	return slices.DeleteFunc(slices.Clone(r.Queue), func(w Waiting) bool { return w.Held })
}

func (r Record) queueWithout(seqs ...int64) []Waiting {
	return slices.DeleteFunc(slices.Clone(r.Queue), func(w Waiting) bool { return slices.Contains(seqs, w.Seq) })
}

const maxTitle, maxChecksKept = 72, 8

func (r Record) after(e event.Event, draftWasEmpty bool) Record {
	r.Seq = e.Seq
	switch data := e.Data.(type) {
	case event.Opened:
		r.Prompted, r.Title, r.Lent, r.Worker = e.Time, data.Client, data.Client != "", data.Worker
	case event.UserMessage:
		if r.Prompted, r.Origin = e.Time, data.Origin; r.Title == "" {
			r.Title = text.Abridge(data.Content, maxTitle)
		}
		if data.Given {
			break
		}
		r.Lent, r.Turns, r.Model, r.Mode, r.Plan = false, r.Turns+1, data.Model, guard.Mode(data.Approval), data.Plan
		r.Team = data.Team
		if data.Resumes || r.holds(data.Queued) {
			r.Queue = r.queueHeld(false)
		}
		r.Open, r.Offer, r.Choices, r.Queue = true, "", data.Choices, r.queueWithout(data.Queued)
	case event.Done:
		if r.Open, r.Offer = false, data.Offer; data.Outcome != event.Completed {
			r.Queue = r.queueHeld(true)
		}
	case event.Error:
		if r.Open, r.Queue = false, r.queueHeld(true); !data.Unfit {
			r.Offer = event.GoOn
		}
	case event.Usage:
		r.Usage = r.Usage.Plus(data)
	case event.Queued:
		r.Queue = append(slices.Clip(r.Queue), Waiting{Seq: e.Seq, Title: text.Abridge(data.Content, maxTitle), Steer: data.Steer})
	case event.Steer:
		r.Queue = r.queueWithout(data.Queued)
	case event.Unqueued:
		r.Queue = r.queueWithout(data.Queued...)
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
		r.Drafted, r.Offer = e.Time, ""
	}
	return r
}
