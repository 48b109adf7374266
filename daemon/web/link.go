package web

import (
	"context"
	"slices"
	"time"

	"jarvis/daemon/client"
	"jarvis/daemon/config"
	"jarvis/daemon/internal/redial"
	"jarvis/lsp/wire"
)

// newLine returns the one connection to the daemon that all requests share.
// Turns are attended through it, so an approval outlasts the browser tab that began its turn.
func newLine(options client.Options, token string) *redial.Line {
	options.Restricted = true
	options.Environ = slices.Concat(options.Environ, []string{
		config.TokenVariable + "=" + token, // there it is hidden as keys are
		config.Hold(config.Source{Environ: options.Environ, File: options.ConfigFile}, options.Workspace),
	})
	return &redial.Line{Options: options}
}

func (s *server) connect(ctx context.Context) (*client.Client, error) {
	daemon, err := s.daemon.Client(ctx)
	if err != nil {
		return nil, unavailable.because("%v", err).passesIn(time.Second)
	}
	return daemon, nil
}

// call makes one request of the daemon. If that begins a turn, it counts against the limit.
func call[P, R any](ctx context.Context, s *server, method wire.Method[P, R], params P) (result R, err error) {
	daemon, err := s.connect(ctx)
	if err != nil {
		return result, err
	}
	if turn, begins := any(&result).(*wire.Turn); begins && string(method) != string(wire.TurnAwait) {
		joined, _ := any(params).(wire.TurnParams)
		if err := s.turns.admit(ctx, daemon, joined.Conversation, s.ConcurrentTurns); err != nil {
			return result, err
		}
		defer func() { s.turns.settle(turn.Conversation) }()
		ctx = context.WithoutCancel(ctx) // or a client that hangs up could leave a turn uncounted
	}
	return client.Call(ctx, daemon, method, params)
}
