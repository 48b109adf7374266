package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"

	"jarvis/agent"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// resigned returns the function at a line whose signature the user has changed since opening its file, if it has callers to update.
func (s *session) resigned(ctx context.Context, path string, line int) (agent.Resigned, bool) {
	d := s.document(path)
	// If another program has written the file, as git does, the change need not be the user's.
	if d == nil || d.text == d.opened || !d.written.Equal(s.written(path)) {
		return agent.Resigned{}, false
	}
	return s.Agent.Resigned(ctx, path, line, func(path string) (string, bool) {
		if d := s.document(path); d != nil {
			return d.opened, true
		}
		return "", false
	})
}

func (s *session) callerActions(ctx context.Context, path string, here askArguments) []protocol.CodeAction {
	changed, ok := s.resigned(ctx, path, int(here.Range.Start.Line)+1)
	if !ok {
		return nil
	}
	return []protocol.CodeAction{quickFix("Update "+text.Count(len(changed.Callers), "caller"), "jarvis.updateCallers", here)}
}

func (s *session) updateCallers(ctx context.Context, arguments askArguments) (wire.Turn, error) {
	focus, err := s.focus(arguments)
	if err != nil {
		return wire.Turn{}, err
	}
	if focus != nil {
		if changed, ok := s.resigned(ctx, focus.Path, focus.FirstLine); ok {
			return asking((*agent.Agent).Start, changed.Prompt(), "")(s, ctx, arguments)
		}
	}
	return wire.Turn{}, errors.New("no signature there has changed since the file was opened, or its callers have changed too")
}
