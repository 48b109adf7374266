package store

import (
	"context"
	"slices"
	"strings"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/event"
)

func (d *database) Append(ctx context.Context, r agent.Record, u agent.Update) error {
	return d.transact(ctx, func(s *session) {
		if !d.advance(s, r, u.After) {
			s.fail(agent.ErrBehind)
		}
		s.exec(`INSERT INTO jarvis_events (workspace, conversation, seq, type, event) VALUES (?, ?, ?, ?, ?)`,
			d.workspace, r.ID, u.Event.Seq, u.Event.Data.Type(), s.encode(u.Event))
		for _, f := range u.Files {
			s.exec(`DELETE FROM jarvis_draft_files WHERE workspace = ? AND conversation = ? AND path = ?`, d.workspace, r.ID, digest(f.Path))
			if len(f.Hunks) > 0 {
				s.exec(`INSERT INTO jarvis_draft_files (workspace, conversation, path, file) VALUES (?, ?, ?, ?)`, d.workspace, r.ID, digest(f.Path), s.encode(f))
			}
		}
		if u.Step != nil {
			s.exec(`INSERT INTO jarvis_steps (checkout, number, workspace, conversation, step, files) VALUES (?, ?, ?, ?, ?, ?)`,
				d.checkout, u.Step.Number, d.workspace, r.ID, s.encode(u.Step), s.encode(u.StepFiles))
		}
		for _, number := range u.Forget {
			s.exec(`DELETE FROM jarvis_steps WHERE checkout = ? AND number = ?`, d.checkout, number)
		}
		for _, grant := range u.Grants {
			s.exec(`INSERT INTO jarvis_grants (checkout, digest, covers) VALUES (?, ?, ?) `+d.unlessTaken("digest"), d.checkout, digest(grant), s.encode(grant))
		}
	})
}

// advance replaces a record, if it stands at after. Its row stays locked, so of two writers only one succeeds.
func (d *database) advance(s *session, r agent.Record, after int64) bool {
	if after == 0 {
		return s.exec(`INSERT INTO jarvis_conversations (workspace, id, seq, record) VALUES (?, ?, ?, ?) `+d.unlessTaken("id"), d.workspace, r.ID, r.Seq, s.encode(r))
	}
	return s.exec(`UPDATE jarvis_conversations SET seq = ?, record = ? WHERE workspace = ? AND id = ? AND seq = ?`, r.Seq, s.encode(r), d.workspace, r.ID, after)
}

func (d *database) Events(ctx context.Context, conversation string, first int64) ([]event.Event, error) {
	return list[event.Event](ctx, d, `SELECT event FROM jarvis_events WHERE workspace = ? AND conversation = ? AND seq >= ? ORDER BY seq`, d.workspace, conversation, first)
}

func (d *database) EachEvent(ctx context.Context, types []string, visit func(string, event.Event)) error {
	arguments := []any{d.workspace}
	for _, name := range types {
		arguments = append(arguments, name)
	}
	return d.call(ctx, func(s *session) {
		var id string
		var e decoded[event.Event]
		s.each([]any{&id, &e}, func() { visit(id, e.value) }, `SELECT conversation, event FROM jarvis_events
			WHERE workspace = ? AND type IN (NULL`+strings.Repeat(", ?", len(types))+`) ORDER BY conversation, seq`, arguments...)
	})
}

func (d *database) Records(ctx context.Context) ([]agent.Record, error) {
	return list[agent.Record](ctx, d, `SELECT record FROM jarvis_conversations WHERE workspace = ? ORDER BY id`, d.workspace)
}

func (d *database) Drafts(ctx context.Context) (map[string]draft.Draft, error) {
	drafts := map[string]draft.Draft{}
	return drafts, d.call(ctx, func(s *session) {
		var id string
		var f decoded[draft.File]
		s.each([]any{&id, &f}, func() { drafts[id] = append(drafts[id], f.value) }, `SELECT conversation, file FROM jarvis_draft_files WHERE workspace = ?`, d.workspace)
	})
}

func (d *database) Delete(ctx context.Context, conversation string) error {
	return d.transact(ctx, func(s *session) {
		s.exec(`DELETE FROM jarvis_conversations WHERE workspace = ? AND id = ?`, d.workspace, conversation)
	})
}

func (d *database) Steps(ctx context.Context) ([]agent.Step, error) {
	return list[agent.Step](ctx, d, `SELECT step FROM jarvis_steps WHERE checkout = ?`, d.checkout)
}

func (d *database) StepFiles(ctx context.Context, number int64) (draft.Draft, error) {
	found, err := list[draft.Draft](ctx, d, `SELECT files FROM jarvis_steps WHERE checkout = ? AND number = ?`, d.checkout, number)
	if err == nil && len(found) == 0 {
		return nil, noStep(number)
	}
	return slices.Concat(found...), err
}

func (d *database) Grants(ctx context.Context) ([]string, error) {
	return list[string](ctx, d, `SELECT covers FROM jarvis_grants WHERE checkout = ?`, d.checkout)
}

func (d *database) ForgetGrants(ctx context.Context) error {
	return d.transact(ctx, func(s *session) { s.exec(`DELETE FROM jarvis_grants WHERE checkout = ?`, d.checkout) })
}

func (d *database) Todos(ctx context.Context) ([]event.Todo, error) {
	return list[event.Todo](ctx, d, `SELECT todo FROM jarvis_todos WHERE workspace = ?`, d.workspace)
}

func (d *database) AddTodo(ctx context.Context, todo event.Todo) error {
	return d.transact(ctx, func(s *session) {
		if !s.exec(`INSERT INTO jarvis_todos (workspace, id, todo) VALUES (?, ?, ?) `+d.unlessTaken("id"), d.workspace, todo.ID, s.encode(todo)) {
			s.fail(taken("todo", todo.ID))
		}
	})
}

func (d *database) ChangeTodo(ctx context.Context, id string, change func(*event.Todo)) (todo event.Todo, err error) {
	err = d.transact(ctx, func(s *session) {
		found := column[event.Todo](s, `SELECT todo FROM jarvis_todos WHERE workspace = ? AND id = ? `+d.forUpdate, d.workspace, id)
		if len(found) == 0 {
			s.fail(noTodo(id))
			return
		}
		todo = found[0]
		change(&todo)
		s.exec(`UPDATE jarvis_todos SET todo = ? WHERE workspace = ? AND id = ?`, s.encode(todo), d.workspace, id)
	})
	return todo, err
}

func (d *database) DeleteTodos(ctx context.Context, ids []string) error {
	return d.transact(ctx, func(s *session) {
		for _, id := range ids {
			if !s.exec(`DELETE FROM jarvis_todos WHERE workspace = ? AND id = ?`, d.workspace, id) {
				s.fail(noTodo(id))
			}
		}
	})
}
