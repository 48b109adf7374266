// Package forward joins an editor's standard streams to its workspace's daemon.
package forward

import (
	"context"
	"errors"
	"fmt"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"jarvis/daemon/config"
	"jarvis/daemon/internal/dial"
	"jarvis/lsp"
	"jarvis/lsp/wire"
)

// A Forwarder passes frames both ways, unchanged.
type Forwarder struct {
	Source  config.Source
	Clues   config.Clues // Editor is taken from the initialize request
	Program string
	Version string
}

// frames is the part of the library's stream that moves a message without decoding it.
type frames interface {
	jsonrpc2.Stream
	ReadFrame(context.Context) ([]byte, int64, error)
	WriteFrame(context.Context, []byte) (int64, error)
}

func framed(stream io.ReadWriteCloser) frames { return jsonrpc2.NewHeaderStream(stream).(frames) }

// Run forwards until the editor exits or the daemon goes away.
func (f Forwarder) Run(ctx context.Context, in io.ReadCloser, out io.Writer) error {
	editor := framed(struct {
		io.ReadCloser
		io.Writer
	}{in, out})
	ended := make(chan error, 2)
	go func() { ended <- f.serve(ctx, editor, ended) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

var errLost = errors.New("the daemon went away; restart the language server in your editor")

func (f Forwarder) serve(ctx context.Context, editor frames, ended chan<- error) error {
	first, _, err := editor.Read(ctx)
	if errors.Is(err, io.EOF) {
		return nil
	}
	initialize, ok := first.(*jsonrpc2.Call)
	if !ok || initialize.Method() != protocol.MethodInitialize {
		return errors.Join(errors.New("expected an LSP initialize request; `jarvis lsp` is for an editor to run"), err)
	}
	daemon, err := f.connect(ctx, initialize, editor)
	if err != nil {
		refusal := jsonrpc2.NewError(jsonrpc2.InternalError, "Jarvis: "+err.Error())
		_, _ = editor.Write(ctx, jsonrpc2.NewResponse(initialize.ID(), nil, refusal))
		return err
	}
	go func() {
		for {
			frame, _, err := daemon.ReadFrame(ctx)
			if err != nil {
				ended <- errLost
				return
			}
			_, _ = editor.WriteFrame(ctx, frame) // an editor that has gone closes our input too
		}
	}()
	// The socket closes with the process, which is how the daemon learns that the editor has left.
	for {
		frame, _, err := editor.ReadFrame(ctx)
		if errors.Is(err, io.EOF) || err == nil && isExit(frame) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the editor sent a broken frame: %w", err)
		}
		if _, err := daemon.WriteFrame(ctx, frame); err != nil {
			return errLost
		}
	}
}

// connect reaches the daemon of the workspace that initialize names, and passes the request on.
func (f Forwarder) connect(ctx context.Context, initialize *jsonrpc2.Call, editor frames) (frames, error) {
	var params protocol.InitializeParams
	if err := protocol.Unmarshal(initialize.Params(), &params); err != nil {
		return nil, fmt.Errorf("wrong parameters for initialize: %w", err)
	}
	f.Clues.Editor = lsp.Root(params)
	root, err := config.FindWorkspace(f.Source, f.Clues)
	if err != nil {
		return nil, err
	}
	conn, err := dial.Dialer{
		Root: root, Program: f.Program,
		Hello: wire.Hello{Version: f.Version, Environ: f.Source.Environ, ConfigFile: f.Source.File},
		Notice: func(message string) {
			encoded, _ := protocol.Marshal(&protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: "Jarvis: " + message})
			_, _ = editor.Write(ctx, jsonrpc2.NewNotification(protocol.MethodWindowShowMessage, encoded))
		},
	}.Connect(ctx)
	if err != nil {
		return nil, err
	}
	daemon := framed(conn)
	_, err = daemon.Write(ctx, initialize)
	return daemon, err
}

func isExit(frame []byte) bool {
	message, _ := jsonrpc2.DecodeMessage(frame)
	notification, ok := message.(*jsonrpc2.Notification)
	return ok && notification.Method() == protocol.MethodExit
}
