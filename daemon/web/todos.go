package web

import (
	"context"

	"jarvis/lsp/wire"
)

type todoQuery struct {
	wire.TodoQuery
	inWorkspace
}

type newTodo struct {
	Title  string  `json:"title"`
	Status string  `json:"status,omitzero"`
	Notes  *string `json:"notes,omitzero"`
	inWorkspace
}

type todoChange struct {
	wire.TodoParams
	inWorkspace
}

type todoName struct {
	ID string `json:"id"`
	inWorkspace
}

func (s *server) listTodos(ctx context.Context, query todoQuery) (wire.Todos, error) {
	return callWithin(ctx, s, query.inWorkspace, wire.TodoList, query.TodoQuery)
}

func (s *server) addTodo(ctx context.Context, todo newTodo) (wire.Todo, error) {
	return callWithin(ctx, s, todo.inWorkspace, wire.TodoAdd, wire.TodoFields{Title: &todo.Title, Status: todo.Status, Notes: todo.Notes})
}

func (s *server) updateTodo(ctx context.Context, change todoChange) (wire.Todo, error) {
	return callWithin(ctx, s, change.inWorkspace, wire.TodoUpdate, change.TodoParams)
}

func (s *server) deleteTodo(ctx context.Context, name todoName) (wire.TodoIDs, error) {
	return callWithin(ctx, s, name.inWorkspace, wire.TodoDelete, wire.TodoIDs{IDs: []string{name.ID}})
}
