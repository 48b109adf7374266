package lsp

import (
	"context"

	"jarvis/agent"
	"jarvis/lsp/wire"
)

func (s *session) listConversations(ctx context.Context, params wire.ListParams) (all []wire.Listed, err error) {
	found, err := s.Agent.Conversations(ctx, params.Query)
	if params.Limit > 0 {
		found = found[:min(len(found), params.Limit)]
	}
	for _, c := range found {
		all = append(all, wireListed(c))
	}
	return all, err
}

func (s *session) getConversation(_ context.Context, params wire.ConversationParams) (wire.Listed, error) {
	c, err := s.Agent.Conversation(params.Conversation)
	return wireListed(c), err
}

func (s *session) deleteConversation(ctx context.Context, params wire.DeleteParams) (wire.Listed, error) {
	c, err := s.Agent.Delete(ctx, params.Conversation, params.Force)
	return wireListed(c), err
}

func wireListed(c agent.Listed) wire.Listed {
	return wire.Listed{
		ID: c.ID, Title: c.Title, Prompted: c.Prompted, Turns: c.Turns, Model: c.Model,
		Running: c.Open, Hunks: c.Hunks, Usage: c.Usage, Seq: c.Seq, Excerpt: c.Excerpt,
	}
}
