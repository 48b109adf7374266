// Package team holds what a team adds to the one agent loop: roles, a plan of
// subtasks, the order in which they run, and the inspector's rules.
//
// It runs no model and writes no file. Each worker is an ordinary turn, in a
// conversation and a draft of its own.
package team

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"jarvis/index"
)

// A Plan is the orchestrator's.
type Plan struct {
	Kind     string    `json:"kind" jsonschema:"new (its stack is yet to be chosen), feature, fix, refactor or other"`
	Stack    string    `json:"stack,omitempty" jsonschema:"for new work, the languages, libraries and storage that were settled on"`
	Subtasks []Subtask `json:"subtasks"`
}

// New is the kind of work that needs a stack.
const New = "new"

// A Subtask is one worker's part.
type Subtask struct {
	ID        string   `json:"id" jsonschema:"one short word"`
	Title     string   `json:"title"`
	Role      string   `json:"role"`
	Task      string   `json:"task" jsonschema:"all that the worker needs, with the exact names and formats that it shares with other subtasks"`
	Paths     []string `json:"paths" jsonschema:"the files, folders or globs that it may change, with its tests, manifests and lock files"`
	DependsOn []string `json:"depends_on,omitempty" jsonschema:"the ids of the subtasks whose work it needs"`
}

const maxSubtasks, maxID = 24, 40

// Check refuses a plan that cannot be carried out. It may depend on subtasks that have finished.
func (p Plan) Check(roles []Role, finished map[string]Outcome) error {
	if len(p.Subtasks) == 0 || len(p.Subtasks) > maxSubtasks {
		return fmt.Errorf("the plan has %d subtasks; give it 1 to %d", len(p.Subtasks), maxSubtasks)
	}
	var faults []error
	if p.Kind == New && strings.TrimSpace(p.Stack) == "" {
		faults = append(faults, errors.New("new work needs a stack; name it"))
	}
	for i, s := range p.Subtasks {
		if p.place(s.ID) != i {
			faults = append(faults, fmt.Errorf("two subtasks have the id %q; rename one", s.ID))
		}
		for _, id := range s.DependsOn {
			if _, earlier := finished[id]; !earlier && p.place(id) < 0 {
				faults = append(faults, fmt.Errorf("%s depends on %q, which is neither in the plan nor finished; add it, or drop the dependency", s.ID, id))
			}
		}
		faults = append(faults, s.check(roles))
	}
	if stuck := p.inCircles(); len(stuck) > 0 {
		faults = append(faults, fmt.Errorf("%s can never begin, since their dependencies go in a circle; drop one", strings.Join(stuck, ", ")))
	}
	return errors.Join(faults...)
}

func (p Plan) place(id string) int {
	return slices.IndexFunc(p.Subtasks, func(s Subtask) bool { return s.ID == id })
}

func (p Plan) inCircles() (ids []string) {
	for _, s := range p.Subtasks {
		ids = append(ids, s.ID)
	}
	for before := -1; before != len(ids); {
		waiting := slices.Clone(ids)
		before, ids = len(ids), slices.DeleteFunc(ids, func(id string) bool {
			return !slices.ContainsFunc(p.Subtasks[p.place(id)].DependsOn, func(needed string) bool { return slices.Contains(waiting, needed) })
		})
	}
	return ids
}

func (s Subtask) check(roles []Role) error {
	if len(strings.Fields(s.ID)) != 1 || len(s.ID) > maxID {
		return fmt.Errorf("%q is not one short word; give the subtask another id", s.ID)
	}
	if strings.TrimSpace(s.Title) == "" || strings.TrimSpace(s.Task) == "" {
		return fmt.Errorf("%s needs a title and a task", s.ID)
	}
	if _, known := Named(roles, s.Role); !known {
		return fmt.Errorf("%s has the role %q; use one of %s", s.ID, s.Role, strings.Join(names(roles), ", "))
	}
	for _, pattern := range s.Paths {
		if _, err := index.Glob(pattern, ""); err != nil || path.IsAbs(pattern) || strings.HasPrefix(path.Clean(pattern)+"/", "../") {
			return fmt.Errorf("%s has the path %q; give a file, folder or glob relative to the workspace", s.ID, pattern)
		}
	}
	return nil
}

// covers reports whether the subtask may change a file.
func (s Subtask) covers(file string) bool {
	return slices.ContainsFunc(s.Paths, func(pattern string) bool {
		if pattern = path.Clean(pattern); pattern == "." || strings.HasPrefix(file+"/", pattern+"/") {
			return true
		}
		matches, err := index.Glob(pattern, "")
		return err == nil && strings.ContainsAny(pattern, "*?{") && matches(file)
	})
}
