package lsp

import (
	"context"

	"jarvis/agent"
	"jarvis/agent/tool"
	"jarvis/lsp/wire"
)

func withBacklog[R any](s *session, use func(agent.Backlog) (R, error)) (none R, err error) {
	settings, err := s.checkSettings()
	if err != nil {
		return none, err
	}
	return use(s.Agent.Backlog(settings))
}

func fieldsOf(params wire.TodoFields) tool.TodoFields {
	return tool.TodoFields{Title: params.Title, Status: params.Status, Notes: params.Notes}
}

func (s *session) listTodos(ctx context.Context, query wire.TodoQuery) (wire.Todos, error) {
	return withBacklog(s, func(b agent.Backlog) (list wire.Todos, err error) {
		list.Todos, list.Omitted, list.Revision, err = b.Watch(ctx, query.Status, query.After)
		return list, err
	})
}

func (s *session) addTodo(ctx context.Context, params wire.TodoFields) (wire.Todo, error) {
	return withBacklog(s, func(b agent.Backlog) (wire.Todo, error) { return b.Add(ctx, fieldsOf(params)) })
}

func (s *session) updateTodo(ctx context.Context, params wire.TodoParams) (wire.Todo, error) {
	return withBacklog(s, func(b agent.Backlog) (wire.Todo, error) { return b.Update(ctx, params.ID, fieldsOf(params.TodoFields)) })
}

func (s *session) deleteTodos(ctx context.Context, named wire.TodoIDs) (wire.TodoIDs, error) {
	return withBacklog(s, func(b agent.Backlog) (wire.TodoIDs, error) { return named, b.Delete(ctx, named.IDs) })
}
