// Package forward joins an editor's standard streams to its workspace's daemon.
//
// The editor outlives the daemon. When one goes, another is started and told
// all that the editor had told the last, so the user sees only a notice.
package forward

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"jarvis/daemon/config"
	"jarvis/daemon/internal/dial"
	"jarvis/lsp"
	"jarvis/lsp/rpc"
	"jarvis/lsp/wire"
)

// A Forwarder passes messages both ways.
type Forwarder struct {
	Source  config.Source
	Clues   config.Clues // Editor is taken from the initialize request
	Program string
	Version string
}

// A relay is one editor's session, across any number of daemons.
type relay struct {
	editor     *rpc.Stream
	incoming   chan jsonrpc2.Message // from the editor
	dialer     dial.Dialer
	initialize *jsonrpc2.Call
	documents  *documents
	unsettled  *unsettled
	leaving    bool // the editor has asked to shut down
}

var errExit = errors.New("the editor has left")

// Run forwards until the editor exits, or sends a broken frame.
func (f Forwarder) Run(ctx context.Context, in io.ReadCloser, out io.Writer) error {
	r := &relay{incoming: make(chan jsonrpc2.Message), editor: rpc.NewStream(struct {
		io.ReadCloser
		io.Writer
	}{in, out}, rpc.DefaultFrameBytes)}
	// Nothing interrupts a read of standard input, so this returns without its goroutines.
	// The socket closes with the process, which is how the daemon learns that the editor has left.
	ctx, end := context.WithCancelCause(ctx)
	go func() {
		first, err := r.begin(ctx, f)
		if err == nil {
			go r.serve(ctx, first)
			err = r.listen(ctx)
		}
		end(err)
	}()
	<-ctx.Done()
	if err := context.Cause(ctx); !errors.Is(err, errExit) && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// begin reaches the daemon of the workspace that the initialize request names, and passes its answer on.
func (r *relay) begin(ctx context.Context, f Forwarder) (_ *link, err error) {
	first, _, err := r.editor.Read(ctx)
	if r.initialize, _ = first.(*jsonrpc2.Call); r.initialize == nil || r.initialize.Method() != protocol.MethodInitialize {
		return nil, errors.Join(errors.New("expected an LSP initialize request; `jarvis lsp` is for an editor to run"), err)
	}
	defer func() {
		if err != nil {
			r.tell(ctx, jsonrpc2.NewResponse(r.initialize.ID(), nil, jsonrpc2.NewError(jsonrpc2.InternalError, "Jarvis: "+err.Error())))
		}
	}()
	var params protocol.InitializeParams
	if err := protocol.Unmarshal(r.initialize.Params(), &params); err != nil {
		return nil, fmt.Errorf("wrong parameters for initialize: %w", err)
	}
	f.Clues.Editor = lsp.Root(params)
	root, err := config.FindWorkspace(f.Source, f.Clues)
	if err != nil {
		return nil, err
	}
	r.documents, r.unsettled = newDocuments(lsp.EncodingOf(params)), newUnsettled()
	r.dialer = dial.Dialer{
		Root: root, Program: f.Program, Hello: wire.Hello{Version: f.Version, Environ: f.Source.Environ, ConfigFile: f.Source.File},
		Notice: func(message string) { r.say(ctx, protocol.MessageTypeWarning, message) },
	}
	daemon, answer, err := r.connect(ctx)
	if err == nil {
		r.editor.Limit = cmp.Or(daemon.FrameBytes, rpc.DefaultFrameBytes)
		r.dialer.Hello.Version = "" // the installed program may be rolled back, and replacing its daemon would never end
		daemon.send(ctx, notification(lsp.MethodReplayed, wire.None{}))
		r.tell(ctx, answer)
	}
	return daemon, err
}

// listen reads the editor's messages until it leaves.
func (r *relay) listen(ctx context.Context) error {
	for {
		message, _, err := r.editor.Read(ctx)
		switch {
		case errors.Is(err, rpc.ErrBroken):
			r.say(ctx, protocol.MessageTypeError, "the editor sent "+err.Error())
			return fmt.Errorf("the editor sent %w", err)
		case err != nil:
			return err
		case methodOf(message) == protocol.MethodExit:
			return errExit
		}
		select {
		case r.incoming <- message:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// A daemon that lasts for less than steadyLife makes the next start wait longer.
const (
	steadyLife = 5 * time.Second
	firstPause = 50 * time.Millisecond
	longPause  = time.Second // from here on, requests are refused rather than kept waiting
	maxPause   = 15 * time.Second
)

func longer(pause time.Duration) time.Duration { return min(max(2*pause, firstPause), maxPause) }

// serve carries messages through one daemon after another.
func (r *relay) serve(ctx context.Context, daemon *link) {
	for pause := time.Duration(0); daemon != nil; pause = longer(pause) {
		began, last := time.Now(), daemon.Version
		r.carry(ctx, daemon)
		r.tell(ctx, r.unsettled.lose()...)
		if time.Since(began) > steadyLife {
			pause = 0
		}
		daemon, pause = r.revive(ctx, pause)
		if daemon != nil && daemon.Version != last {
			r.say(ctx, protocol.MessageTypeInfo, "restarted as version "+daemon.Version)
		} else if daemon != nil {
			r.say(ctx, protocol.MessageTypeInfo, "the daemon stopped, and was restarted")
		}
	}
}

// revive tries, at ever longer pauses, until it has a daemon or the editor has left.
func (r *relay) revive(ctx context.Context, pause time.Duration) (*link, time.Duration) {
	for problem := "the daemon keeps stopping; `jarvis logs` may say why"; ; pause = longer(pause) {
		if r.wait(ctx, pause, problem); ctx.Err() != nil {
			return nil, 0
		}
		daemon, _, err := r.connect(ctx)
		if err == nil {
			messages, tooLarge := r.documents.replay(cmp.Or(daemon.FrameBytes, rpc.DefaultFrameBytes))
			for _, path := range tooLarge {
				r.say(ctx, protocol.MessageTypeWarning, path+" is over [limits].frame_bytes, so it is read from the disk; raise that, and run `jarvis stop`")
			}
			daemon.send(ctx, append(messages, notification(lsp.MethodReplayed, wire.None{}))...)
			daemon.send(ctx, r.unsettled.repeat()...)
			return daemon, pause
		}
		problem = err.Error()
	}
}

// wait lets a pause pass with no daemon. Typing is still followed.
func (r *relay) wait(ctx context.Context, pause time.Duration, problem string) {
	var incoming <-chan jsonrpc2.Message
	if pause >= longPause || r.leaving {
		incoming = r.incoming
	}
	if pause >= longPause && pause < 2*longPause {
		r.say(ctx, protocol.MessageTypeError, problem)
	}
	// A daemon that another client starts waits for its editors only briefly.
	for over, look := time.After(pause), time.Tick(longPause/2); ; {
		if incoming != nil {
			r.tell(ctx, r.unsettled.refuse(problem)...)
		}
		select {
		case message := <-incoming:
			r.note(message)
		case <-look:
			if !r.leaving && r.dialer.Answers(ctx) {
				return
			}
		case <-over:
			if !r.leaving {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}

// note keeps what a later daemon will need of the editor's message. It returns what to send to this one, if anything.
func (r *relay) note(message jsonrpc2.Message) jsonrpc2.Message {
	r.leaving = r.leaving || methodOf(message) == protocol.MethodShutdown
	if notification, ok := message.(*jsonrpc2.Notification); ok {
		r.documents.note(notification)
	}
	return r.unsettled.fromEditor(message)
}

func (r *relay) tell(ctx context.Context, messages ...jsonrpc2.Message) {
	for _, message := range messages {
		_, _ = r.editor.Write(ctx, message) // an editor that has gone closes our input too
	}
}

func (r *relay) say(ctx context.Context, kind protocol.MessageType, message string) {
	r.tell(ctx, notification(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: "Jarvis: " + message}))
}

func notification(method string, params any) *jsonrpc2.Notification {
	encoded, _ := protocol.Marshal(params) // plain values always encode
	return jsonrpc2.NewNotification(method, encoded)
}

func methodOf(message jsonrpc2.Message) string {
	if request, ok := message.(interface{ Method() string }); ok {
		return request.Method()
	}
	return ""
}
