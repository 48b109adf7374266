package lsp

import (
	"context"

	"jarvis/agent"
	"jarvis/lsp/wire"
)

func (s *session) greet(_ context.Context, hello wire.Hello) (wire.Welcome, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hello = hello
	return s.Welcome, nil
}

func (s *session) greeting() wire.Hello {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hello
}

func (s *session) stop(_ context.Context, params wire.StopParams) (wire.Stopping, error) {
	return wire.Stopping{Stopping: s.Host.Stop(params.IfIdle)}, nil
}

func (s *session) indexStatus(ctx context.Context, _ wire.None) (wire.IndexProgress, error) {
	snapshot, err := s.Workspace.Sync(ctx)
	if err != nil {
		return wire.IndexProgress{}, err
	}
	return wireProgress(snapshot.Progress()), nil
}

func (s *session) status(ctx context.Context, _ wire.None) (wire.Status, error) {
	snapshot, err := s.Workspace.Sync(ctx)
	if err != nil {
		return wire.Status{}, err
	}
	problems := s.Agent.Problems() // which catches up with a shared store
	overview, err := s.Agent.Overview(ctx)
	if err != nil {
		return wire.Status{}, err
	}
	indexed := snapshot.Status()
	status := wire.Status{
		Index:    wire.IndexState{IndexProgress: wireProgress(indexed.Files, indexed.Pending), Symbols: indexed.Symbols, Watches: indexed.Watches, WatchFault: indexed.WatchFault},
		Problems: append(indexed.Problems, problems...), Editors: s.Agent.Editors(), Unsaved: snapshot.Unsaved(),
	}
	for _, c := range overview.Conversations {
		status.Conversations = append(status.Conversations, wireConversation(c))
		for _, problem := range c.Draft.Over(snapshot).SetAside(snapshot) {
			status.Problems = append(status.Problems, "in the draft of "+c.ID+", "+problem)
		}
	}
	for _, job := range s.Agent.Jobs() {
		status.Jobs = append(status.Jobs, wireJob(job))
	}
	s.Host.Describe(ctx, s.greeting(), &status)
	return status, nil
}

func wireConversation(c agent.Summary) wire.Conversation {
	conversation := wire.Conversation{
		ID: c.ID, Title: c.Title, Running: c.Running, Question: c.Question, Queue: wireQueue(c.Queue), Offer: c.Offer,
		Hunks: len(c.Draft.IDs()), Conflicts: len(c.Draft.Conflicts().IDs()), Paths: c.Draft.Paths(), Branch: wireBranch(c.Branch), Check: c.Check,
	}
	if c.Approval != nil {
		conversation.Approval = new(wireApproval(*c.Approval))
	}
	return conversation
}

func (s *session) listProviders(context.Context, wire.None) ([]wire.Provider, error) {
	return s.Host.Providers(s.greeting())
}

func wireProgress(files, pending int) wire.IndexProgress {
	state := wire.Ready
	if pending > 0 {
		state = wire.Indexing
	}
	return wire.IndexProgress{State: state, Files: files, Pending: pending}
}
