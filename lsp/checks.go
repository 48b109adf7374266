package lsp

import (
	"cmp"
	"context"

	"go.lsp.dev/protocol"

	"jarvis/agent"
	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// checkSettings needs no model, so a missing key must not stand in the way.
func (s *session) checkSettings() (agent.Settings, error) {
	return s.Host.Settings(s.greeting(), wire.Overrides{Provider: "demo"})
}

func (s *session) verify(ctx context.Context, selection wire.Selection) (wire.CheckResult, error) {
	settings, err := s.checkSettings()
	if err := cmp.Or(err, s.mayChange()); err != nil {
		return wire.CheckResult{}, err
	}
	return s.Agent.Verify(ctx, selectionOf(selection), settings)
}

func (s *session) check(ctx context.Context, _ wire.None) (wire.CheckResult, error) {
	settings, err := s.checkSettings()
	if err := cmp.Or(err, s.mayChange()); err != nil {
		return wire.CheckResult{}, err
	}
	return s.Agent.Check(ctx, settings)
}

func (s *session) fix(ctx context.Context, params wire.FixParams) (wire.Turn, error) {
	request, err := s.turnRequest(wire.TurnParams{Attended: params.Attended})
	if err := cmp.Or(err, s.mayChange()); err != nil {
		return wire.Turn{}, err
	}
	turn, err := s.Agent.Fix(ctx, event.Place{Path: params.Path, Line: params.Line}, request)
	return wire.Turn(turn), err
}

// reporting shows that checks are running, and then how they ended.
func reporting[P any](run func(*session, context.Context, P) (wire.CheckResult, error)) func(*session, context.Context, P) (wire.CheckResult, error) {
	return func(s *session, ctx context.Context, params P) (wire.CheckResult, error) {
		s.say(protocol.MessageTypeInfo, "checking…")
		result, err := run(s, ctx, params)
		if err == nil {
			s.logFailures(result)
			s.say(protocol.MessageTypeInfo, text.Abridge(phrase.Checks(result), maxMessage))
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
