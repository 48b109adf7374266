package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/tool"
)

const maxTodoTitle, maxTodoNotes = 500, 16 << 10

// A Backlog is the workspace's todos, for one client. It implements tool.Backlog.
type Backlog struct {
	agent  *Agent
	limits tool.Limits
	redact func(string) string
}

// Backlog returns the workspace's todos.
func (a *Agent) Backlog(settings Settings) Backlog {
	return Backlog{a, settings.Limits, guard.Redactor(settings.Environ)}
}

// List returns the todos of one status, or of all, the open ones first, and how many the limit left out.
func (b Backlog) List(ctx context.Context, status string) (todos []event.Todo, omitted int, err error) {
	if err := tool.CheckStatus(cmp.Or(status, event.Pending)); err != nil {
		return nil, 0, err
	}
	todos, err = b.agent.store.Todos(ctx)
	todos = slices.DeleteFunc(todos, func(t event.Todo) bool { return status != "" && t.Status != status })
	order := []string{event.InProgress, event.Pending, event.Blocked, event.Completed, event.Cancelled}
	slices.SortStableFunc(todos, func(x, y event.Todo) int { return slices.Index(order, x.Status) - slices.Index(order, y.Status) })
	listed := min(len(todos), b.limits.TodosListed)
	return todos[:listed], len(todos) - listed, err
}

// Watch is List, but waits until the list differs from the one of a revision. It also returns the new revision.
func (b Backlog) Watch(ctx context.Context, status, revision string) ([]event.Todo, int, string, error) {
	for {
		changed := b.agent.todosChanged.next()
		todos, omitted, err := b.List(ctx, status)
		encoded, _ := json.Marshal([]any{todos, omitted}) // plain values always encode
		if now := fmt.Sprintf("%.8x", sha256.Sum256(encoded)); now != revision || err != nil {
			return todos, omitted, now, err
		}
		select {
		case <-changed:
		case <-b.agent.poll():
		case <-ctx.Done():
			return nil, 0, "", ctx.Err()
		}
	}
}

// Add makes a todo, which is pending unless the fields say otherwise.
func (b Backlog) Add(ctx context.Context, fields tool.TodoFields) (event.Todo, error) {
	fields.Title = cmp.Or(fields.Title, new(""))
	apply, err := b.change(fields)
	if err != nil {
		return event.Todo{}, err
	}
	todo := event.Todo{ID: strings.ToLower(rand.Text()[:6]), Status: event.Pending}
	apply(&todo)
	todo.Created = todo.Updated
	defer b.agent.todosChanged.fire()
	return todo, b.agent.store.AddTodo(ctx, todo)
}

// Update changes the fields that are set.
func (b Backlog) Update(ctx context.Context, id string, fields tool.TodoFields) (event.Todo, error) {
	if fields == (tool.TodoFields{}) {
		return event.Todo{}, errors.New("there is nothing to change; give a title, a status or notes")
	}
	apply, err := b.change(fields)
	if err != nil {
		return event.Todo{}, err
	}
	defer b.agent.todosChanged.fire()
	todo, err := b.agent.store.ChangeTodo(ctx, id, apply)
	return todo, explainTodos(err, id)
}

// Delete removes todos, all or none.
func (b Backlog) Delete(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return errors.New("no todo is named; give the ids of those to delete")
	} else if len(ids) > b.limits.TodosDeleted {
		return fmt.Errorf("that is %d todos, and [limits].todos_deleted is %d; delete fewer at a time", len(ids), b.limits.TodosDeleted)
	}
	defer b.agent.todosChanged.fire()
	return explainTodos(b.agent.store.DeleteTodos(ctx, slices.Compact(slices.Sorted(slices.Values(ids)))), ids...)
}

func explainTodos(err error, ids ...string) error {
	if errors.Is(err, ErrNoTodo) {
		return fmt.Errorf("%w (%s), so nothing changed; list the todos for their ids", ErrNoTodo, strings.Join(ids, " or "))
	}
	return err
}

// change checks some fields, and returns what sets them.
func (b Backlog) change(fields tool.TodoFields) (func(*event.Todo), error) {
	switch {
	case fields.Title != nil && strings.TrimSpace(*fields.Title) == "":
		return nil, errors.New("the title is empty; say what is to be done")
	case fields.Title != nil && len(*fields.Title) > maxTodoTitle:
		return nil, fmt.Errorf("the title is over %d bytes; put the rest in the notes", maxTodoTitle)
	case fields.Notes != nil && len(*fields.Notes) > maxTodoNotes:
		return nil, fmt.Errorf("the notes are over %d bytes; save them in a file, and name that", maxTodoNotes)
	}
	return func(todo *event.Todo) {
		if fields.Title != nil {
			todo.Title = b.redact(strings.Join(strings.Fields(*fields.Title), " "))
		}
		if fields.Notes != nil {
			todo.Notes = b.redact(*fields.Notes)
		}
		todo.Status, todo.Updated = cmp.Or(fields.Status, todo.Status), time.Now().UTC()
	}, tool.CheckStatus(cmp.Or(fields.Status, event.Pending))
}
