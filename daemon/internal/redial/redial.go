// Package redial keeps a long-lived door connected to a daemon that may exit, or be stopped.
package redial

import (
	"context"
	"sync"

	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

// A Line connects when it is first used, and again when it is used after the daemon has gone. It is safe for concurrent use.
type Line struct {
	Options client.Options

	mu      sync.Mutex
	current *client.Client
}

// Client returns the connection.
func (l *Line) Client(ctx context.Context) (_ *client.Client, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current != nil {
		select {
		case <-l.current.Done():
			l.current.Close()
		default:
			return l.current, nil
		}
	}
	if l.current, err = client.Connect(ctx, l.Options); err == nil {
		l.Options.Version = "" // the installed program may be rolled back, and replacing its daemon would never end
	}
	return l.current, err
}

// Close ends the connection, if there is one.
func (l *Line) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current != nil {
		l.current.Close()
	}
}

// Call is client.Call on the line's connection.
func Call[P, R any](ctx context.Context, l *Line, method wire.Method[P, R], params P) (none R, _ error) {
	c, err := l.Client(ctx)
	if err != nil {
		return none, err
	}
	return client.Call(ctx, c, method, params)
}
