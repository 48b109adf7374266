package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/event"
)

// look returns a copy of some part of the state.
func look[T any](f *folder, part func() T) (T, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return part(), nil
}

func (f *folder) Append(_ context.Context, r agent.Record, u agent.Update) error {
	return f.locked(func() error {
		if f.records[r.ID].Seq != u.After {
			return agent.ErrBehind
		}
		if _, known := f.logs[r.ID]; !known {
			if _, err := f.readLog(r.ID); err != nil {
				return err
			}
		}
		if u.Step != nil {
			if _, held := f.steps[u.Step.Number]; held {
				return taken("step", u.Step.Number)
			}
			if _, err := (lineFile{path: f.stepPath(u.Step.Number)}).with(u.StepFiles); err != nil {
				return err
			}
		}
		log, err := f.logs[r.ID].with(u.Event)
		if err == nil {
			err = f.commit(change{Record: &r, Files: u.Files, Step: u.Step, ForgetSteps: u.Forget, Grants: u.Grants})
		}
		if err == nil {
			f.logs[r.ID] = log
		}
		return err
	})
}

// readLog returns the events up to the one that the record names, and notes where they end.
func (f *folder) readLog(id string) (events []event.Event, err error) {
	r, exists := f.records[id]
	if !exists {
		f.logs[id] = lineFile{path: f.logPath(id)}
		return nil, nil
	}
	var last int64
	log, err := readLines(f.logPath(id), func(e event.Event) bool {
		if last == r.Seq || e.Seq <= last {
			return false
		}
		events, last = append(events, e), e.Seq
		return true
	})
	if errors.Is(err, fs.ErrNotExist) || err == nil && last != r.Seq {
		err = damaged(log.path, fmt.Errorf("its events should run in order up to %d, but stop at %d", r.Seq, last))
	}
	if err != nil {
		return nil, err
	}
	f.logs[id] = log
	return events, nil
}

func (f *folder) Events(_ context.Context, conversation string, first int64) (events []event.Event, err error) {
	err = f.locked(func() error {
		events, err = f.readLog(conversation)
		return err
	})
	return slices.DeleteFunc(events, func(e event.Event) bool { return e.Seq < first }), err
}

func (f *folder) EachEvent(ctx context.Context, types []string, visit func(string, event.Event)) error {
	records, _ := f.Records(ctx)
	for _, r := range records {
		events, err := f.Events(ctx, r.ID, 0)
		if err != nil {
			return err
		}
		for _, e := range events {
			if slices.Contains(types, e.Data.Type()) {
				visit(r.ID, e)
			}
		}
	}
	return nil
}

func (f *folder) Records(context.Context) ([]agent.Record, error) { return look(f, f.sortedRecords) }

func (f *folder) Drafts(context.Context) (map[string]draft.Draft, error) {
	return look(f, func() map[string]draft.Draft { return maps.Clone(f.drafts) })
}

func (f *folder) Delete(_ context.Context, conversation string) error {
	return f.locked(func() error {
		delete(f.logs, conversation)
		return f.commit(change{Delete: conversation})
	})
}

func (f *folder) Steps(context.Context) ([]agent.Step, error) {
	return look(f, func() []agent.Step { return slices.Collect(maps.Values(f.steps)) })
}

func (f *folder) StepFiles(_ context.Context, number int64) (files draft.Draft, err error) {
	err = f.locked(func() error {
		if _, held := f.steps[number]; !held {
			return noStep(number)
		}
		file, err := readLines(f.stepPath(number), func(line draft.Draft) bool {
			files = line
			return true
		})
		if errors.Is(err, fs.ErrNotExist) || err == nil && file.end == 0 {
			return damaged(file.path, errors.New("it is missing or cut short"))
		}
		return err
	})
	return files, err
}

func (f *folder) Grants(context.Context) ([]string, error) {
	return look(f, func() []string { return slices.Collect(maps.Keys(f.grants)) })
}

func (f *folder) ForgetGrants(context.Context) error {
	return f.locked(func() error { return f.commit(change{ForgetGrants: true}) })
}

func (f *folder) Todos(context.Context) ([]event.Todo, error) {
	return look(f, func() []event.Todo { return slices.Collect(maps.Values(f.todos)) })
}

func (f *folder) AddTodo(_ context.Context, todo event.Todo) error {
	return f.locked(func() error {
		if _, held := f.todos[todo.ID]; held {
			return taken("todo", todo.ID)
		}
		return f.commit(change{Todo: &todo})
	})
}

func (f *folder) ChangeTodo(_ context.Context, id string, edit func(*event.Todo)) (todo event.Todo, err error) {
	err = f.locked(func() error {
		var held bool
		if todo, held = f.todos[id]; !held {
			return noTodo(id)
		}
		edit(&todo)
		return f.commit(change{Todo: &todo})
	})
	return todo, err
}

func (f *folder) DeleteTodos(_ context.Context, ids []string) error {
	return f.locked(func() error {
		for _, id := range ids {
			if _, held := f.todos[id]; !held {
				return noTodo(id)
			}
		}
		return f.commit(change{DeleteTodos: ids})
	})
}
