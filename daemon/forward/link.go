package forward

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/jsonrpc2"

	"jarvis/lsp"
	"jarvis/lsp/rpc"
	"jarvis/lsp/wire"
)

// A link is the connection to one daemon.
type link struct {
	*rpc.Stream
	wire.Welcome
}

// connect reaches a daemon, starting one if need be, and returns its answer to the editor's initialize request.
func (r *relay) connect(ctx context.Context) (*link, jsonrpc2.Message, error) {
	conn, welcome, err := r.dialer.Connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	daemon := &link{rpc.NewStream(conn, rpc.NoLimit), welcome}
	daemon.send(ctx, r.initialize)
	answer, _, err := daemon.Read(ctx) // nothing may be sent to an editor before that
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("the daemon stopped as it began (%w); see `jarvis logs`", err), conn.Close())
	}
	return daemon, answer, nil
}

// send reports whether the messages were written. If not, the daemon has gone, and reading will say so.
func (l *link) send(ctx context.Context, messages ...jsonrpc2.Message) bool {
	var failed error
	for _, message := range messages {
		_, err := l.Write(ctx, message)
		failed = cmp.Or(failed, err)
	}
	return failed == nil
}

// carry passes messages both ways until the daemon has gone.
func (r *relay) carry(ctx context.Context, daemon *link) {
	lost := make(chan struct{})
	go func() {
		defer close(lost)
		defer daemon.Close() //nolint:errcheck // the other end is gone
		for {
			message, _, err := daemon.Read(ctx)
			if err != nil {
				return
			}
			if n, ok := message.(*jsonrpc2.Notification); ok && (n.Method() == lsp.MethodClean || n.Method() == lsp.MethodDirty) {
				r.documents.note(n)
			}
			if message = r.unsettled.fromDaemon(message); message != nil {
				r.tell(ctx, message)
			}
		}
	}()
	for {
		select {
		case message := <-r.incoming:
			if message = r.note(message); message != nil && daemon.send(ctx, message) {
				r.unsettled.sent(message)
			}
		case <-lost:
			return
		}
	}
}
