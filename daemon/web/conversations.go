package web

import (
	"cmp"
	"context"

	"jarvis/lsp/wire"
)

func (s *server) listConversations(ctx context.Context, params wire.ListParams) ([]wire.Listed, error) {
	params.Limit = cmp.Or(params.Limit, 20)
	return call(ctx, s, wire.ConversationList, params)
}

type transcript struct {
	wire.Listed
	Messages []wire.Message `json:"messages"`
}

func (s *server) readConversation(ctx context.Context, params wire.ConversationParams) (transcript, error) {
	listed, err := call(ctx, s, wire.ConversationGet, params)
	if err != nil {
		return transcript{}, err
	}
	said, err := call(ctx, s, wire.ConversationMessages, params)
	return transcript{listed, said.Messages}, err
}
