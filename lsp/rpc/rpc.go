// Package rpc carries JSON-RPC in LSP's framing. It is apart from lsp/wire so that the Go client's API shows no JSON-RPC library.
package rpc

import (
	"cmp"
	"context"
	"io"
	"math"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"jarvis/lsp/wire"
)

// NoLimit is for reading from the daemon, which bounds its own answers.
const NoLimit = math.MaxInt32

// EnvelopeBytes is room in a frame for the version, the id and the method.
const EnvelopeBytes = 128

// Accept returns the daemon's end of a connection. The protocol package's own
// connection would handle notifications out of order.
func Accept(conn io.ReadWriteCloser, limit int) jsonrpc2.Conn {
	return jsonrpc2.NewConn(NewStream(conn, limit), jsonrpc2.WithCodec(codec{NoLimit}))
}

// Join returns a client's end. It refuses to send what the daemon would hang up on, so that costs one request.
func Join(conn io.ReadWriteCloser, daemon wire.Welcome) jsonrpc2.Conn {
	return jsonrpc2.NewConn(NewStream(conn, NoLimit), jsonrpc2.WithCodec(codec{cmp.Or(daemon.FrameBytes, DefaultFrameBytes)}))
}

// Call sends a request. If ctx ends first, it tells the other side to stop.
func Call[P, R any](ctx context.Context, conn jsonrpc2.Conn, method wire.Method[P, R], params P) (R, error) {
	var result R
	err := protocol.Call(ctx, conn, string(method), params, &result)
	return result, err
}

// Only the protocol package can encode its union types.
type codec struct{ limit int }

func (c codec) Marshal(v any) ([]byte, error) {
	encoded, err := protocol.Marshal(v)
	if length := len(encoded) + EnvelopeBytes; length > c.limit {
		data, _ := protocol.Marshal(wire.Refusal{Kind: wire.TooLarge})
		return nil, &jsonrpc2.Error{Code: wire.CodeRefused, Message: tooLarge(uint64(length), c.limit), Data: data}
	}
	return encoded, err
}

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
