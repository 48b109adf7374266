package team

import (
	"cmp"
	"maps"
	"slices"

	"jarvis/agent/event"
)

// An Outcome is how a subtask ended.
type Outcome struct {
	Task    string // as it was assigned
	Joined  bool
	Report  string   // the worker's last
	Files   []string // that it changed
	Checked string   // how they fared
	Reasons []string // why it was given up, or never began
}

// Finished returns, by id, the subtasks of a log whose work has joined the draft, and none of whose files the user has turned down since.
func Finished(events []event.Event) map[string]Outcome {
	outcomes := map[string]Outcome{}
	for _, e := range events {
		switch data := e.Data.(type) {
		case event.DraftUpdate:
			if TurnsDown(data) {
				maps.DeleteFunc(outcomes, func(_ string, o Outcome) bool {
					return slices.ContainsFunc(o.Files, func(file string) bool { return slices.Contains(data.Paths, file) })
				})
			} else if o, ok := outcomes[data.Subtask]; ok { // it comes before the message that says so, and a crash may fall between them
				o.Joined, o.Files = true, data.Paths
				outcomes[data.Subtask] = o
			}
		case event.AgentMessage:
			o, underWay := outcomes[data.Subtask]
			if !underWay && data.Kind != event.Assigned {
				continue
			}
			switch data.Kind {
			case event.Assigned:
				o = Outcome{Task: data.Payload.Text}
			case event.Reported:
				o.Report = data.Payload.Text
			case event.Joined:
				o.Joined, o.Files, o.Checked = true, data.Payload.Files, data.Payload.Text
			}
			outcomes[data.Subtask] = o
		}
	}
	maps.DeleteFunc(outcomes, func(_ string, o Outcome) bool { return !o.Joined })
	return outcomes
}

// TurnsDown reports whether the user has rejected work, or undone it.
func TurnsDown(u event.DraftUpdate) bool { return u.Cause == event.Rejected || u.Cause == event.Undone }

// Run does each subtask once its dependencies have joined, in the plan's order and at most limit at a time.
// One that has finished with the same task is not done again. After an error no other begins.
// It returns the outcomes by id, with the earlier ones, and the first error.
func (p Plan) Run(limit int, finished map[string]Outcome, do func(s Subtask, given map[string]Outcome) (Outcome, error)) (map[string]Outcome, error) {
	type ending struct {
		id string
		Outcome
		err error
	}
	outcomes, endings := maps.Clone(finished), make(chan ending)
	waiting := slices.DeleteFunc(slices.Clone(p.Subtasks), func(s Subtask) bool { return finished[s.ID].Task == s.Task })
	for _, s := range waiting {
		delete(outcomes, s.ID)
	}
	unmet := func(s Subtask) int {
		return slices.IndexFunc(s.DependsOn, func(id string) bool { return !outcomes[id].Joined })
	}
	var failure error
	for running := 0; ; running-- {
		waiting = slices.DeleteFunc(waiting, func(s Subtask) bool {
			if failure != nil || running == limit || unmet(s) >= 0 {
				return false
			}
			running++
			given := maps.Clone(outcomes)
			go func() {
				outcome, err := do(s, given)
				endings <- ending{s.ID, outcome, err}
			}()
			return true
		})
		if running == 0 {
			break
		}
		ended := <-endings
		outcomes[ended.id], failure = ended.Outcome, cmp.Or(failure, ended.err)
	}
	for _, s := range waiting {
		reason := "it was not begun"
		if at := unmet(s); at >= 0 {
			reason += ", since " + s.DependsOn[at] + " did not finish"
		}
		outcomes[s.ID] = Outcome{Reasons: []string{reason}}
	}
	return outcomes, failure
}
