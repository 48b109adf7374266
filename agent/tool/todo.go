package tool

import (
	"context"
	"fmt"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/phrase"
	"jarvis/index/text"
)

// A Backlog is the workspace's todos.
type Backlog interface {
	List(ctx context.Context, status string) (todos []event.Todo, omitted int, err error)
	Add(ctx context.Context, fields TodoFields) (event.Todo, error)
	Update(ctx context.Context, id string, fields TodoFields) (event.Todo, error)
	Delete(ctx context.Context, ids []string) error
}

// TodoFields are what can be set of a todo. Those that are left out stay as they are.
type TodoFields struct {
	Title  *string `json:"title,omitempty"`
	Status string  `json:"status,omitempty" jsonschema:"pending, in_progress, completed, cancelled or blocked"`
	Notes  *string `json:"notes,omitempty"`
}

type todoListArguments struct {
	Status string `json:"status,omitempty"`
}

var todoList = define("todo.list", guard.Reads,
	"List the workspace's backlog, which the user shares and which outlives this conversation. It is not for the steps of your present task.",
	func(ctx context.Context, env Env, a todoListArguments) (Result, error) {
		todos, omitted, err := env.Todos.List(ctx, a.Status)
		if len(todos) == 0 {
			return Result{Text: "There are no such todos."}, err
		}
		var out strings.Builder
		for _, todo := range todos {
			out.WriteString(phrase.Todo(todo) + "\n")
			for line := range strings.Lines(todo.Notes) {
				out.WriteString("    " + text.TrimEnding(line) + "\n")
			}
		}
		if omitted > 0 {
			fmt.Fprintf(&out, "[cut: %d more, past [limits].todos_listed; ask for one status]\n", omitted)
		}
		return env.cut(out.String()), err
	})

type todoAddArguments struct {
	Title  string `json:"title"`
	Status string `json:"status,omitempty"`
	Notes  string `json:"notes,omitempty"`
}

var todoAdd = define("todo.add", guard.Notes,
	"Add work that is left for later to the backlog.",
	func(ctx context.Context, env Env, a todoAddArguments) (Result, error) {
		todo, err := env.Todos.Add(ctx, TodoFields{&a.Title, a.Status, &a.Notes})
		return Result{Text: "Added: " + phrase.Todo(todo)}, err
	})

type todoUpdateArguments struct {
	ID string `json:"id"`
	TodoFields
}

var todoUpdate = define("todo.update", guard.Notes,
	"Change a todo's title, status or notes.",
	func(ctx context.Context, env Env, a todoUpdateArguments) (Result, error) {
		todo, err := env.Todos.Update(ctx, a.ID, a.TodoFields)
		return Result{Text: "Updated: " + phrase.Todo(todo)}, err
	})

type todoDeleteArguments struct {
	IDs []string `json:"ids,omitempty"`
	ID  string   `json:"id,omitempty"`
}

var todoDelete = define("todo.delete", guard.Notes,
	"Delete todos that the user wants gone. Mark finished ones completed instead.",
	func(ctx context.Context, env Env, a todoDeleteArguments) (Result, error) {
		if a.ID != "" {
			a.IDs = append(a.IDs, a.ID)
		}
		return Result{Text: "Deleted: " + strings.Join(a.IDs, ", ")}, env.Todos.Delete(ctx, a.IDs)
	})
