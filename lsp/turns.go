package lsp

import (
	"context"
	"errors"
	"strings"

	"go.lsp.dev/uri"

	"jarvis/agent"
	"jarvis/agent/event"
	"jarvis/agent/prompt"
	"jarvis/agent/shadow"
	"jarvis/lsp/wire"
)

func (s *session) startTurn(ctx context.Context, params wire.TurnParams) (wire.Turn, error) {
	if params.Focus == nil {
		return s.start(ctx, (*agent.Agent).Start, params, nil)
	}
	name := params.Focus.Path
	if address := uri.URI(name); strings.HasPrefix(name, "file:") && address.IsFile() {
		name = address.FsPath()
	}
	path, err := s.Workspace.Resolve(name)
	if err == nil {
		err = s.revealUnsaved(ctx, path)
	}
	if err != nil {
		return wire.Turn{}, err
	}
	first := max(params.Focus.FirstLine, 1)
	return s.start(ctx, (*agent.Agent).Start, params, &prompt.Focus{Path: path, FirstLine: first, LastLine: max(params.Focus.LastLine, first)})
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
	request, err := s.turnRequest(wire.TurnParams{Attended: params.Attended, Overrides: params.Overrides})
	if err != nil {
		return wire.Turn{}, err
	}
	turn, err := s.Agent.Retry(ctx, selectionOf(params.Selection), request)
	return wire.Turn(turn), err
}

func (s *session) turnRequest(params wire.TurnParams) (agent.Request, error) {
	o, client := params.Overrides, s.greeting()
	settings, err := s.Host.Settings(client, o)
	flags := agent.Flags{
		Choices:  event.Choices{Provider: o.Provider, Model: o.Model, ReasoningEffort: o.ReasoningEffort, NoProjectContext: o.NoProjectContext, NoGitRead: o.NoGitRead},
		Mode:     o.Approval != "",
		Settings: s.settingsUnder(o),
	}
	request := agent.Request{
		Prompt: params.Prompt, Images: params.Images, Conversation: params.Conversation, Continue: params.Continue,
		Plan: params.Plan, Team: params.Team, Queue: params.Queue, Steer: params.Steer, Settings: settings, Flags: flags, Editor: s,
	}
	if params.Attended {
		request.Attended = s.life.Done()
	}
	return request, err
}

// settingsUnder returns a way to the client's settings, with other choices.
func (s *session) settingsUnder(o wire.Overrides) func(event.Choices) (agent.Settings, error) {
	client := s.greeting()
	return func(c event.Choices) (agent.Settings, error) {
		o := o
		o.Provider, o.Model, o.ReasoningEffort, o.NoProjectContext, o.NoGitRead = c.Provider, c.Model, c.ReasoningEffort, c.NoProjectContext, c.NoGitRead
		return s.Host.Settings(client, o)
	}
}

func (s *session) cancelTurn(ctx context.Context, params wire.ConversationParams) (wire.ConversationParams, error) {
	id, err := s.Agent.Cancel(ctx, params.Conversation)
	return wire.ConversationParams{Conversation: id}, err
}

func (s *session) readEvents(ctx context.Context, from wire.Turn) ([]wire.Event, error) {
	began, err := s.Agent.Await(ctx, agent.Turn(from)) // or a queued prompt would be given the events of the turn before it
	if err != nil {
		return nil, err
	}
	return s.Agent.Events(ctx, from.Conversation, max(from.After, began.After))
}

func (s *session) awaitTurn(ctx context.Context, queued wire.Turn) (wire.Turn, error) {
	turn, err := s.Agent.Await(ctx, agent.Turn(queued))
	return wire.Turn(turn), err
}

func (s *session) dropQueued(_ context.Context, params wire.QueueParams) ([]wire.QueuedPrompt, error) {
	if params.Queued != nil && len(params.Queued) == 0 {
		return nil, errors.New("the list of queued prompts is empty; name some, or leave it out to mean all")
	}
	dropped, err := s.Agent.Unqueue(params.Conversation, params.Queued)
	return wireQueue(dropped), err
}

func wireQueue(queue []agent.Waiting) (prompts []wire.QueuedPrompt) {
	for _, w := range queue {
		prompts = append(prompts, wire.QueuedPrompt{Queued: w.Seq, Title: w.Title, Steer: w.Steer, Held: w.Held})
	}
	return prompts
}

func (s *session) answer(_ context.Context, answer wire.Answer) (wire.Answered, error) {
	question, content, err := s.Agent.Answer(answer.Conversation, answer.ID, answer.Content)
	return wire.Answered{Question: question, Content: content}, err
}

func (s *session) decide(_ context.Context, decision wire.Decision) (wire.Approval, error) {
	if err := s.mayChange(); err != nil && decision.Approve {
		return wire.Approval{}, err
	}
	request, err := s.Agent.Decide(agent.Decision(decision))
	return wireApproval(request), err
}

func wireApproval(request event.ApprovalRequest) wire.Approval {
	return wire.Approval{ID: request.ID, Name: request.Name, Preview: request.Preview, Form: request.Form(), Reason: request.Reason, Grants: request.Grants}
}

func (s *session) listGrants(context.Context, wire.None) (all wire.Grants, err error) {
	all.Grants, all.Denials, err = s.Agent.Grants()
	return all, err
}

func (s *session) forgetGrants(ctx context.Context, _ wire.None) (wire.Grants, error) {
	forgotten, err := s.listGrants(ctx, wire.None{})
	if err != nil {
		return forgotten, err
	}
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
