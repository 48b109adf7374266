package agent

import (
	"cmp"
	"context"
	"slices"

	"jarvis/agent/draft"
)

// A Step is one entry of a workspace's history. Its files are in the store.
type Step struct {
	Number       int64    `json:"number"` // rises across the workspace
	Kind         StepKind `json:"kind"`
	Conversation string   `json:"conversation"`
	Seq          int64    `json:"seq"`   // of the event that first made its change; undo and redo keep it
	Group        int64    `json:"group"` // shared by the steps that are undone as one
	Paths        []string `json:"paths,omitempty"`
	Folders      []string `json:"folders,omitempty"` // the ones that it made
}

// A StepKind says what a step's files are.
type StepKind string

// The kinds of step.
const (
	Landed     StepKind = "landed"     // what a landing changed; undo reverses it
	Undone     StepKind = "undone"     // what an undo changed; redo reverses it
	Checkpoint StepKind = "checkpoint" // the draft as it was at a prompt
)

func (c *conversation) newStep(kind StepKind) *Step {
	c.agent.mu.Lock()
	defer c.agent.mu.Unlock()
	c.agent.lastStep++
	return &Step{Number: c.agent.lastStep, Kind: kind, Conversation: c.id, Group: c.agent.lastStep}
}

// steps are a history, oldest first. Its methods return new values.
type steps []Step

func (a *Agent) history() steps {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.steps
}

func (a *Agent) filesOf(ctx context.Context, some steps) ([]draft.Draft, error) {
	files := make([]draft.Draft, len(some))
	for i, step := range some {
		var err error
		if files[i], err = a.store.StepFiles(ctx, step.Number); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (s steps) where(test func(Step) bool) steps {
	return slices.DeleteFunc(slices.Clone(s), func(step Step) bool { return !test(step) })
}

func (s steps) after(u Update) steps {
	if u.Step != nil {
		s = append(slices.Clip(s), *u.Step)
	}
	s = s.where(func(step Step) bool { return !slices.Contains(u.Forget, step.Number) })
	slices.SortFunc(s, func(a, b Step) int { return cmp.Compare(a.Number, b.Number) })
	return s
}

// latest returns the last group of one kind, of one conversation unless that is "".
func (s steps) latest(kind StepKind, conversation string) steps {
	s = s.where(func(step Step) bool {
		return step.Kind == kind && (conversation == "" || step.Conversation == conversation)
	})
	return s.where(func(step Step) bool { return step.Group == s[len(s)-1].Group })
}

func (s steps) numbers() []int64 {
	numbers := make([]int64, len(s))
	for i, step := range s {
		numbers[i] = step.Number
	}
	return numbers
}

// outgrown returns the steps beyond the newest groups and checkpoints, of which limit each are kept.
// A checkpoint goes too once a later landing has, since a rewind could no longer take that back.
func (s steps) outgrown(limit int) []int64 {
	var dropped []int64
	groups, checkpoints, full := map[int64]bool{}, 0, false
	for _, step := range slices.Backward(s) {
		switch {
		case step.Kind == Checkpoint && !full && checkpoints < limit:
			checkpoints++
		case step.Kind != Checkpoint && (groups[step.Group] || len(groups) < limit):
			groups[step.Group] = true
		default:
			dropped, full = append(dropped, step.Number), full || step.Kind != Checkpoint
		}
	}
	return dropped
}

func isLanding(step Step) bool { return step.Kind != Checkpoint }

// LastLanding returns the number of the last landing or undo, or 0.
func (a *Agent) LastLanding() int64 {
	return slices.Max(append(a.history().where(isLanding).numbers(), 0))
}

// Landings are what some landings and undos have changed.
type Landings struct {
	Paths   []string
	Renamed map[string]string // new paths, by old
	Last    int64             // the number of the last
}

// LandedAfter returns what landings and undos have changed since a step.
func (a *Agent) LandedAfter(ctx context.Context, number int64) Landings {
	a.mu.Lock()
	number = max(number, a.inherited) // the store may have been out of reach when the caller began
	a.mu.Unlock()
	since := Landings{Renamed: map[string]string{}, Last: number}
	for _, step := range a.history().where(func(s Step) bool { return isLanding(s) && s.Number > number }) {
		since.Paths, since.Last = append(since.Paths, step.Paths...), step.Number
		files, _ := a.store.StepFiles(ctx, step.Number) // an undo may have dropped them; a rename then reads as a deletion
		for _, item := range files.Items() {
			if item.From != nil {
				since.Renamed[item.From.Path] = item.File.Path
			}
		}
	}
	since.Paths = slices.Compact(slices.Sorted(slices.Values(since.Paths)))
	return since
}
