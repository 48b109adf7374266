package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"jarvis/agent"
	"jarvis/agent/event"
	"jarvis/agent/prompt"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// checkSettings needs no model, so a missing key must not stand in the way.
func (s *session) checkSettings() (agent.Settings, error) {
	return s.Host.Settings(s.greeting(), wire.Overrides{Provider: "demo"})
}

func (s *session) verify(ctx context.Context, selection wire.Selection) (wire.CheckResult, error) {
	settings, err := s.checkSettings()
	if err != nil {
		return wire.CheckResult{}, err
	}
	return s.Agent.Verify(ctx, selectionOf(selection), settings)
}

func (s *session) check(ctx context.Context, _ wire.None) (wire.CheckResult, error) {
	settings, err := s.checkSettings()
	if err != nil {
		return wire.CheckResult{}, err
	}
	return s.Agent.Check(ctx, settings)
}

func (s *session) fix(ctx context.Context, params wire.FixParams) (wire.Turn, error) {
	return s.fixAt(ctx, params, nil)
}

func (s *session) fixAt(ctx context.Context, params wire.FixParams, focus *prompt.Focus) (wire.Turn, error) {
	request, err := s.turnRequest(wire.TurnParams{Attended: params.Attended})
	if err != nil {
		return wire.Turn{}, err
	}
	request.Focus = focus
	turn, err := s.Agent.Fix(ctx, event.Place{Path: params.Path, Line: params.Line}, request)
	return wire.Turn(turn), err
}

// fixHere mends a failure that Jarvis's own check found at the cursor, unless other servers' diagnostics come along.
func (s *session) fixHere(ctx context.Context, arguments askArguments) (wire.Turn, error) {
	focus, _ := s.focus(arguments) // asking reports the error
	overview, _ := s.Agent.Overview(ctx)
	if focus == nil || len(focus.Diagnostics) > 0 || !slices.ContainsFunc(overview.Findings, func(f agent.Finding) bool {
		return f.Path == focus.Path && f.Line == focus.FirstLine
	}) {
		return asking(prompt.Fix, "")(s, ctx, arguments)
	}
	turn, err := s.fixAt(ctx, wire.FixParams{Path: focus.Path, Line: focus.FirstLine, Attended: true}, focus)
	if err == nil {
		place := s.placeOf(focus)
		s.running.Go(func() { s.present(turn, place) })
	}
	return turn, err
}

// reporting shows that checks are running, and then how they ended.
func reporting[P any](run func(*session, context.Context, P) (wire.CheckResult, error)) func(*session, context.Context, P) (wire.CheckResult, error) {
	return func(s *session, ctx context.Context, params P) (wire.CheckResult, error) {
		s.say(protocol.MessageTypeInfo, "checking…")
		result, err := run(s, ctx, params)
		if err == nil {
			s.logFailures(result)
			s.say(protocol.MessageTypeInfo, text.Abridge(result.Summary(), maxMessage))
		}
		return result, err
	}
}

func (s *session) logFailures(result wire.CheckResult) {
	for _, c := range result.Checks {
		if c.Status != event.Passed {
			s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeInfo, Message: c.Command + ": " + c.Note + "\n" + c.Output})
		}
	}
}
