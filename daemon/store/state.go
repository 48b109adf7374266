package store

import (
	"maps"
	"slices"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/learn"
)

// A change is one line of a folder's state file. A new field that an older Jarvis must not ignore needs a new folderFormat.
type change struct {
	Record       *agent.Record `json:"record,omitempty"`
	Files        []draft.File  `json:"files,omitempty"` // of the record's draft
	Step         *agent.Step   `json:"step,omitempty"`
	ForgetSteps  []int64       `json:"forget_steps,omitempty"`
	Grants       []string      `json:"grants,omitempty"`
	ForgetGrants bool          `json:"forget_grants,omitempty"`
	Todo         *event.Todo   `json:"todo,omitempty"`
	DeleteTodos  []string      `json:"delete_todos,omitempty"`
	Memory       *learn.Memory `json:"memory,omitempty"`
	Delete       string        `json:"delete,omitempty"` // a conversation

	header
}

// A header is the first line of a state file, in every format.
type header struct {
	Format    int64  `json:"format,omitempty"`
	Workspace string `json:"workspace,omitempty"` // for people
}

const folderFormat = 1

// A state is what changes add up to: everything but the events and the steps' files.
type state struct {
	records  map[string]agent.Record
	drafts   map[string]draft.Draft
	steps    map[int64]agent.Step
	grants   map[string]bool
	todos    map[string]event.Todo
	memories map[string]revised
	revision *int64          // of the latest memory
	deleted  map[string]bool // conversations that the state file, and perhaps a log, still tell of
}

func newState() state {
	return state{map[string]agent.Record{}, map[string]draft.Draft{}, map[int64]agent.Step{}, map[string]bool{}, map[string]event.Todo{}, map[string]revised{}, new(int64), map[string]bool{}}
}

func (s state) apply(c change) {
	if r := c.Record; r != nil {
		s.records[r.ID] = *r
		delete(s.deleted, r.ID)
		if len(c.Files) > 0 {
			s.drafts[r.ID] = s.drafts[r.ID].With(c.Files...)
		}
		if len(s.drafts[r.ID]) == 0 {
			delete(s.drafts, r.ID)
		}
	}
	if c.Step != nil {
		s.steps[c.Step.Number] = *c.Step
	}
	for _, number := range c.ForgetSteps {
		delete(s.steps, number)
	}
	for _, grant := range c.Grants {
		s.grants[grant] = true
	}
	if c.ForgetGrants {
		clear(s.grants)
	}
	if c.Todo != nil {
		s.todos[c.Todo.ID] = *c.Todo
	}
	for _, id := range c.DeleteTodos {
		delete(s.todos, id)
	}
	if c.Memory != nil {
		*s.revision++
		s.memories[c.Memory.ID] = revised{*c.Memory, *s.revision}
	}
	if c.Delete != "" {
		s.deleted[c.Delete] = true
		delete(s.records, c.Delete)
		delete(s.drafts, c.Delete)
		maps.DeleteFunc(s.steps, func(_ int64, step agent.Step) bool { return step.Conversation == c.Delete })
	}
}

// changes returns the few that lead to the state.
func (s state) changes() (changes []any) {
	for _, r := range s.sortedRecords() {
		changes = append(changes, change{Record: &r, Files: s.drafts[r.ID]})
	}
	for _, step := range s.steps {
		changes = append(changes, change{Step: &step})
	}
	for grant := range s.grants {
		changes = append(changes, change{Grants: []string{grant}})
	}
	for _, todo := range s.todos {
		changes = append(changes, change{Todo: &todo})
	}
	for _, m := range s.memories {
		changes = append(changes, change{Memory: &m.Memory})
	}
	return changes
}

func (s state) sortedRecords() (records []agent.Record) {
	for _, id := range slices.Sorted(maps.Keys(s.records)) {
		records = append(records, s.records[id])
	}
	return records
}
