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

func (s *session) createConversation(ctx context.Context, params wire.CreateParams) (wire.Listed, error) {
	settings, err := s.checkSettings()
	if err != nil {
		return wire.Listed{}, err
	}
	c, err := s.Agent.Create(ctx, agent.Opening{ID: params.ID, System: params.System, Client: params.Client, Messages: params.Messages, Environ: settings.Environ})
	return wireListed(c), err
}

func (s *session) messages(_ context.Context, params wire.ConversationParams) (all wire.Messages, err error) {
	all.Conversation, all.Messages, err = s.Agent.Messages(params.Conversation)
	return all, err
}

func (s *session) compact(ctx context.Context, params wire.CompactParams) (wire.Compaction, error) {
	request, err := s.turnRequest(wire.TurnParams{Conversation: params.Conversation, Overrides: params.Overrides})
	if err != nil {
		return wire.Compaction{}, err
	}
	made, err := s.Agent.Compact(ctx, request)
	return wire.Compaction{TokensBefore: made.TokensBefore, TokensAfter: made.TokensAfter, Note: made.Note}, err
}
