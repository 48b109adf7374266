// Package rpc carries the methods of lsp/wire. It is apart from them so that the Go client's API shows no JSON-RPC library.
package rpc

import (
	"context"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"jarvis/lsp/wire"
)

// NewConn speaks JSON-RPC in LSP's framing. The protocol package's own
// constructors handle every message on a new goroutine, which reorders edits.
func NewConn(stream io.ReadWriteCloser) jsonrpc2.Conn {
	return jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(stream), jsonrpc2.WithCodec(codec{}))
}

// Call sends a request. If ctx ends first, it tells the other side to stop.
func Call[P, R any](ctx context.Context, conn jsonrpc2.Conn, method wire.Method[P, R], params P) (R, error) {
	var result R
	err := protocol.Call(ctx, conn, string(method), params, &result)
	return result, err
}

// Only the protocol package can encode its union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
