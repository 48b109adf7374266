package team

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"jarvis/agent/event"
	"jarvis/index/text"
)

// A Tree is the team as the user sees it: the orchestrator, its subtasks, and under each the worker's steps and the inspector's verdicts.
// The zero value is ready.
type Tree struct {
	title    string
	branches []*branch
}

type branch struct {
	event.PlanItem
	steps, verdicts []event.PlanItem
	replanned       bool // a later plan has dealt with how it ended
}

const maxTitle = 100

// Add shows a plan's subtasks, in place of any with their ids.
func (t *Tree) Add(request string, p Plan, finished map[string]Outcome) {
	if t.title == "" {
		if t.title = text.Abridge(request, maxTitle); p.Stack != "" {
			t.title += " — " + text.Abridge(p.Stack, maxTitle)
		}
	}
	for _, b := range t.branches {
		b.replanned = true
	}
	for _, s := range p.Subtasks {
		b := &branch{PlanItem: event.PlanItem{ID: s.ID, Title: text.Abridge(s.Title, maxTitle), Status: event.Pending, Agent: s.Role, Depth: 1}}
		if len(s.DependsOn) > 0 {
			b.Title += ", after " + strings.Join(s.DependsOn, " and ")
		}
		if finished[s.ID].Task == s.Task {
			b.Status = event.Completed
		}
		if earlier := t.branch(s.ID); earlier == nil {
			t.branches = append(t.branches, b)
		} else if b.Status == event.Pending {
			*earlier = *b
		}
	}
}

func (t *Tree) branch(id string) *branch {
	if at := slices.IndexFunc(t.branches, func(b *branch) bool { return b.ID == id }); at >= 0 {
		return t.branches[at]
	}
	return nil
}

// Follow shows what a message says of its subtask.
func (t *Tree) Follow(m event.AgentMessage) {
	b := t.branch(m.Subtask)
	conclude := func(status, title string) {
		first, _, _ := strings.Cut(title, "\n")
		b.verdicts = slices.DeleteFunc(b.verdicts, func(item event.PlanItem) bool { return item.Status == event.InProgress })
		b.verdicts = append(b.verdicts, event.PlanItem{Title: text.Abridge(strings.TrimRight(first, ".:"), maxTitle), Status: status, Agent: event.Inspector})
	}
	switch m.Kind {
	case event.Assigned:
		b.Status = event.InProgress
	case event.Reported:
		conclude(event.InProgress, "Inspecting")
	case event.SentBack:
		conclude(event.Completed, "Sent back: "+m.Payload.Reasons[0])
	case event.Joined:
		b.Status, b.steps = event.Completed, nil
		conclude(event.Completed, "Joined the draft: "+m.Payload.Text)
	case event.GivenUp:
		b.Status, b.steps = event.Blocked, nil
		conclude(event.Blocked, "Given up: "+m.Payload.Reasons[0])
	}
}

// SetSteps shows a worker's own plan.
func (t *Tree) SetSteps(id string, steps []event.PlanItem) { t.branch(id).steps = steps }

// Stop gives the subtasks that have not ended a last status.
func (t *Tree) Stop(status string) {
	for _, b := range t.branches {
		if b.Status == event.Pending || b.Status == event.InProgress {
			b.Status, b.steps = status, nil
			b.verdicts = slices.DeleteFunc(b.verdicts, func(item event.PlanItem) bool { return item.Status == event.InProgress })
		}
	}
}

// Plan returns the tree, each item before its children.
func (t *Tree) Plan() event.PlanUpdate {
	items := []event.PlanItem{{ID: "/", Title: t.title, Agent: event.Orchestrator}}
	var working, stopped string
	for _, b := range t.branches {
		items = append(items, b.PlanItem)
		for i, child := range slices.Concat(b.steps, b.verdicts) {
			child.ID, child.Depth = b.ID+"/"+strconv.Itoa(i+1), 2
			items = append(items, child)
		}
		switch b.Status {
		case event.Pending, event.InProgress:
			working = event.InProgress
		case event.Blocked, event.Cancelled:
			if !b.replanned {
				stopped = b.Status
			}
		}
	}
	items[0].Status = cmp.Or(working, stopped, event.Completed)
	return event.PlanUpdate{Items: items}
}
