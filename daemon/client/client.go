// Package client talks to a workspace's daemon, and starts it on demand.
//
// This package, and the types that it exposes from lsp/wire and agent/event,
// are the only Go API that Jarvis offers. It needs no C compiler.
package client

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"jarvis/daemon/internal/dial"
	"jarvis/lsp/rpc"
	"jarvis/lsp/wire"
)

// Options say which daemon to reach, and as whom.
type Options struct {
	Workspace  string   // the root folder
	Environ    []string // gives turns their keys and settings; default this process's
	ConfigFile string   // the user's settings, if they are not in the usual place
	Program    string   // the executable that starts a daemon; default jarvis, on the PATH
	// Version is Program's. If it is newer than an idle daemon's, that daemon is replaced.
	Version string
	Notice  func(message string) // hears of a busy daemon that could not be replaced
	// Restricted says that the client speaks for others, who may tighten its settings and never loosen them.
	Restricted bool
	MCPServers map[string]wire.MCPServer // by prefix, besides those of the settings
	Editor     Editor                    // if the client has the user's unsaved text
}

// An Editor is asked for a file's text before that is used. Hunks land in it if the file has unsaved typing.
type Editor interface {
	Name() string
	Read(ctx context.Context, path string) (string, error)
	Write(ctx context.Context, path, text string) error
}

// ErrLost is returned when the daemon goes away during a request.
var ErrLost = errors.New("lost the connection to the daemon; `jarvis logs` may say why, and the next command starts a new one")

// A Client is one connection. It is safe for concurrent use.
type Client struct {
	conn  jsonrpc2.Conn
	close func() error
}

// Connect reaches the daemon, starting it if there is none.
func Connect(ctx context.Context, options Options) (*Client, error) {
	dialer, err := options.dialer()
	if err != nil {
		return nil, err
	}
	stream, welcome, err := dialer.Connect(ctx)
	if err != nil {
		return nil, err
	}
	c := &Client{conn: rpc.Join(stream, welcome), close: stream.Close}
	if options.Editor == nil {
		c.conn.Go(context.WithoutCancel(ctx), jsonrpc2.MethodNotFoundHandler)
		return c, nil
	}
	c.conn.Go(context.WithoutCancel(ctx), protocol.CancelHandler(answerFor(options.Editor)))
	if _, err := Call(ctx, c, wire.BufferOffer, wire.BufferHolder{Name: options.Editor.Name()}); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func answerFor(editor Editor) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		var buffer wire.BufferText
		if !request.IsCall() || protocol.Unmarshal(request.Params(), &buffer) != nil {
			return jsonrpc2.MethodNotFoundHandler(ctx, request)
		}
		method := request.Method()
		jsonrpc2.Async(ctx)
		switch method {
		case string(wire.BufferRead):
			text, err := editor.Read(ctx, buffer.Path)
			return wire.BufferText{Path: buffer.Path, Text: text}, err
		case string(wire.BufferWrite):
			return wire.None{}, editor.Write(ctx, buffer.Path, buffer.Text)
		}
		return nil, jsonrpc2.ErrMethodNotFound
	}
}

// Stop ends the workspace's daemon, and waits for that. It reports whether one was running.
func Stop(ctx context.Context, options Options) (bool, error) {
	dialer, err := options.dialer()
	if err != nil {
		return false, err
	}
	return dialer.Stop(ctx)
}

func (o Options) dialer() (dial.Dialer, error) {
	root, err := filepath.Abs(o.Workspace)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err == nil && o.ConfigFile != "" {
		o.ConfigFile, err = filepath.Abs(o.ConfigFile)
	}
	if o.Environ == nil {
		o.Environ = os.Environ()
	}
	hello := wire.Hello{Version: o.Version, Environ: o.Environ, ConfigFile: o.ConfigFile, Restricted: o.Restricted, MCPServers: o.MCPServers}
	return dial.Dialer{Root: root, Hello: hello, Program: cmp.Or(o.Program, "jarvis"), Notice: o.Notice}, err
}

// Close ends the connection. Turns that it began go on.
func (c *Client) Close() {
	_ = c.close() // the daemon may have closed it first
	<-c.conn.Done()
}

// Done is closed once the connection has ended, from either side.
func (c *Client) Done() <-chan struct{} { return c.conn.Done() }

// Call makes one request, as in Call(ctx, c, wire.IndexGrep, wire.GrepParams{Pattern: "x"}).
func Call[P, R any](ctx context.Context, c *Client, method wire.Method[P, R], params P) (R, error) {
	result, err := rpc.Call(ctx, c.conn, method, params)
	refusal, refused := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case err == nil || ctx.Err() != nil:
		return result, err
	case refused && refusal.Code != protocol.CodeRequestCancelled: // only a daemon that is stopping cancels by itself
		return result, err
	}
	return result, ErrLost
}

// Follow yields a turn's events in order, up to and including its last. If its prompt is queued, it waits for that first.
func (c *Client) Follow(ctx context.Context, turn wire.Turn) iter.Seq2[wire.Event, error] {
	return func(yield func(wire.Event, error) bool) {
		from, err := turn, error(nil)
		for err == nil {
			var events []wire.Event
			events, err = Call(ctx, c, wire.EventsRead, from)
			for _, e := range events {
				if !yield(e, nil) || e.EndsTurn() {
					return
				}
				from.After, from.Queued = e.Seq, 0
			}
		}
		yield(wire.Event{}, err)
	}
}
