// Package codex uses a ChatGPT subscription, through the service that the Codex CLI uses.
//
// It can share that CLI's login. A refresh token works only once, so tokens
// are refreshed only under a lock, and always written back.
package codex

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"jarvis/agent/model"
	"jarvis/agent/model/responses"
)

// Notice is what everyone who uses this provider should know.
const Notice = "codex uses your ChatGPT subscription through a service that is not a public API; it may change or stop without notice"

// Window is the most context that the service allows any model.
const Window = 272_000

// A Provider implements model.Provider. With a Key it uses that as its access token, and not the Login.
type Provider struct {
	responses.Provider
	Login     Login
	AccountID string // in place of the token's own
}

// Reply implements model.Provider. If the token is refused, it asks once more with a new one.
func (p Provider) Reply(ctx context.Context, request model.Request, stream func(model.Piece)) (model.Reply, error) {
	if p.Key != "" {
		return p.ask(ctx, Tokens{Access: p.Key}, request, stream)
	}
	tokens, err := p.Login.current(ctx)
	if err := cmp.Or(err, tokens.mayGoTo(p.BaseURL)); err != nil {
		return model.Reply{}, err
	}
	reply, err := p.ask(ctx, tokens, request, stream)
	if fault, ok := errors.AsType[*model.Fault](err); !ok || !fault.Unauthorised {
		return reply, err
	}
	if tokens, err = p.Login.renew(ctx, tokens); err != nil {
		return model.Reply{}, err
	}
	return p.ask(ctx, tokens, request, stream)
}

func (p Provider) ask(ctx context.Context, tokens Tokens, request model.Request, stream func(model.Piece)) (model.Reply, error) {
	p.Key, p.Capped = tokens.Access, false // the service refuses an output limit
	p.Header = http.Header{}
	for name, value := range map[string]string{
		"ChatGPT-Account-Id": cmp.Or(p.AccountID, tokens.account()), "originator": p.Login.Originator, "session_id": request.CacheKey,
	} {
		if value != "" {
			p.Header.Set(name, value)
		}
	}
	return p.Provider.Reply(ctx, request, stream)
}
