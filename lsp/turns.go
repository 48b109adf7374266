package lsp

import (
	"context"

	"jarvis/agent"
	"jarvis/agent/event"
	"jarvis/agent/prompt"
	"jarvis/agent/shadow"
	"jarvis/lsp/wire"
)

// A long log is read in pieces, so that no frame grows with it.
const maxEventsRead = 256

func (s *session) startTurn(ctx context.Context, params wire.TurnParams) (wire.Turn, error) {
	return s.start(ctx, (*agent.Agent).Start, params, nil)
}

// A beginning is one of the agent's ways to begin a turn.
type beginning func(*agent.Agent, context.Context, agent.Request) (agent.Turn, error)

func (s *session) start(ctx context.Context, begin beginning, params wire.TurnParams, focus *prompt.Focus) (wire.Turn, error) {
	request, err := s.turnRequest(params)
	if err != nil {
		return wire.Turn{}, err
	}
	request.Focus = focus
	turn, err := begin(s.Agent, ctx, request)
	return wire.Turn(turn), err
}

func (s *session) retry(ctx context.Context, params wire.RetryParams) (wire.Turn, error) {
	request, err := s.turnRequest(wire.TurnParams{Attended: params.Attended})
	if err != nil {
		return wire.Turn{}, err
	}
	turn, err := s.Agent.Retry(ctx, selectionOf(params.Selection), request)
	return wire.Turn(turn), err
}

func (s *session) turnRequest(params wire.TurnParams) (agent.Request, error) {
	settings, err := s.Host.Settings(s.greeting(), params.Overrides)
	request := agent.Request{Prompt: params.Prompt, Conversation: params.Conversation, Continue: params.Continue, Settings: settings, Editor: s}
	if params.Attended {
		request.Attended = s.life.Done()
	}
	return request, err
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

func wireApproval(request event.ApprovalRequest) wire.Approval {
	return wire.Approval{ID: request.ID, Name: request.Name, Preview: request.Preview, Reason: request.Reason, Grants: request.Grants}
}

func (s *session) listGrants(context.Context, wire.None) (wire.Grants, error) {
	return wire.Grants{Grants: s.Agent.Grants()}, nil
}

func (s *session) forgetGrants(ctx context.Context, _ wire.None) (wire.Grants, error) {
	forgotten := wire.Grants{Grants: s.Agent.Grants()}
	return forgotten, s.Agent.ForgetGrants(ctx)
}

func (s *session) stopJob(_ context.Context, params wire.JobParams) (wire.Job, error) {
	job, err := s.Agent.StopJob(params.ID)
	if err != nil {
		return wire.Job{}, err
	}
	return wireJob(job), nil
}

func wireJob(job *shadow.Job) wire.Job {
	return wire.Job{ID: job.ID, Conversation: job.Conversation, Command: job.Command, Ports: job.Ports()}
}
