package lsp

import (
	"context"

	"jarvis/agent"
	"jarvis/agent/event"
	"jarvis/agent/prompt"
	"jarvis/lsp/wire"
)

// A long log is read in pieces, so that no frame grows with it.
const maxEventsRead = 256

func (s *session) startTurn(ctx context.Context, params wire.TurnParams) (wire.Turn, error) {
	return s.start(ctx, params, nil)
}

func (s *session) start(ctx context.Context, params wire.TurnParams, focus *prompt.Focus) (wire.Turn, error) {
	settings, err := s.Host.Settings(s.greeting(), params.Overrides)
	if err != nil {
		return wire.Turn{}, err
	}
	request := agent.Request{
		Prompt: params.Prompt, Conversation: params.Conversation, Continue: params.Continue,
		Focus: focus, Settings: settings, Editor: s,
	}
	if params.Attended {
		request.Attended = s.life.Done()
	}
	turn, err := s.Agent.Start(ctx, request)
	return wire.Turn(turn), err
}

func (s *session) cancelTurn(ctx context.Context, params wire.ConversationParams) (wire.ConversationParams, error) {
	id, err := s.Agent.Cancel(ctx, params.Conversation)
	return wire.ConversationParams{Conversation: id}, err
}

func (s *session) readEvents(ctx context.Context, from wire.Turn) ([]wire.Event, error) {
	events, err := s.Agent.Events(ctx, from.Conversation, from.After)
	return events[:min(len(events), maxEventsRead)], err
}

func (s *session) decide(_ context.Context, decision wire.Decision) (wire.Approval, error) {
	request, err := s.Agent.Decide(agent.Decision(decision))
	return wireApproval(request), err
}

func (s *session) getDraft(ctx context.Context, selection wire.Selection) (wire.Draft, error) {
	review, err := s.Agent.Review(ctx, agent.Selection(selection))
	return wireDraft(review), err
}

func (s *session) accept(ctx context.Context, selection wire.Selection) (wire.Draft, error) {
	landing, err := s.Agent.Accept(ctx, agent.Selection(selection), s)
	landed := wireDraft(landing.Review)
	landed.Unsaved = landing.Unsaved
	return landed, err
}

func (s *session) reject(ctx context.Context, selection wire.Selection) (wire.Draft, error) {
	review, err := s.Agent.Reject(ctx, agent.Selection(selection))
	return wireDraft(review), err
}

func wireApproval(request event.ApprovalRequest) wire.Approval {
	return wire.Approval{ID: request.ID, Name: request.Name, Preview: request.Preview}
}

func wireDraft(review agent.Review) wire.Draft {
	result := wire.Draft{Conversation: review.Conversation, Patch: []byte(review.Draft.Patch())}
	for _, f := range review.Draft {
		for _, h := range f.Hunks {
			result.Hunks = append(result.Hunks, wire.Hunk{ID: h.ID, Path: f.Path, Line: h.Start + 1, Diff: f.Show(h), Conflict: h.Conflict})
		}
	}
	return result
}
