// Package lsp is the door for editors and for the command line: LSP and the
// jarvis/* methods on one connection.
//
// It translates and draws, and decides nothing. Notifications are handled in
// the order in which they arrive, and never wait for the index or the client,
// so typing is not delayed. A bad message costs only itself.
package lsp

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"jarvis/agent"
	"jarvis/agent/tool"
	"jarvis/index"
	"jarvis/lsp/rpc"
	"jarvis/lsp/wire"
)

// A Host is what the door needs from the daemon around it.
type Host interface {
	// Settings works out a client's settings as they stand now.
	Settings(client wire.Hello, overrides wire.Overrides) (agent.Settings, error)
	// Describe fills in the daemon's and the settings' part of a status.
	Describe(ctx context.Context, client wire.Hello, status *wire.Status)
	// Providers lists those that a client can choose.
	Providers(client wire.Hello) ([]wire.Provider, error)
	// Skills lists a client's.
	Skills(client wire.Hello) (wire.Skills, error)
	// Stop begins the daemon's exit, and reports whether it did.
	Stop(ifIdle bool) bool
}

// A Server serves any number of connections.
type Server struct {
	Workspace *index.Workspace
	Agent     *agent.Agent
	Host      Host
	Logger    *slog.Logger
	Welcome   wire.Welcome
	Roll      *Roll
	ViewDir   string // for the plans, diffs and answers that editors are asked to open
}

// A session is one connection.
type session struct {
	*Server
	id       string
	conn     jsonrpc2.Conn
	life     context.Context
	end      context.CancelFunc
	running  sync.WaitGroup
	redraw   chan struct{}
	detach   func()      // set once the client is an editor
	replayed atomic.Bool // it is on the roll

	mu        sync.Mutex // guards the fields below
	hello     wire.Hello
	client    client
	documents map[string]*document // by path
	typed     map[string]*document // by path, the version that was last given to the index as dirty
	arrivals  map[string]*arrival  // by path
	edited    chan struct{}        // closed at the next change to a document
	lastPath  string               // the document that was touched last
	note      *note
	reported  map[string][]tool.Diagnostic // by path, what the editor's other tools say
}

// Serve handles a connection until it or ctx ends, and closes it.
func (s *Server) Serve(ctx context.Context, stream net.Conn) {
	c := &session{
		Server: s, id: rand.Text(), redraw: make(chan struct{}, 1),
		documents: map[string]*document{}, arrivals: map[string]*arrival{}, edited: make(chan struct{}),
		typed: map[string]*document{}, reported: map[string][]tool.Diagnostic{},
	}
	c.life, c.end = context.WithCancel(ctx)
	c.conn = rpc.Accept(hangUp{stream, c.end}, s.Welcome.FrameBytes)
	c.conn.Go(c.life, c.contain(protocol.CancelHandler(c.dispatch)))
	select {
	case <-c.life.Done():
	case <-c.conn.Done():
	}
	c.end()
	_ = stream.Close() // unblocks a write to a client that has stopped reading
	<-c.conn.Done()
	c.running.Wait()
	if err := c.conn.Err(); errors.Is(err, rpc.ErrBroken) {
		s.Logger.Warn("a client was cut off", "error", err)
	} else if err != nil {
		s.Logger.Debug("connection ended", "error", err)
	}
	for path := range c.documents {
		s.Workspace.ReleaseBuffer(c.id, path)
	}
	if c.replayed.Load() && ctx.Err() == nil { // else it is the daemon that goes
		s.Roll.add(-1)
	}
	if c.detach != nil {
		c.detach()
		_ = os.RemoveAll(c.viewDir()) // else the next daemon clears it
	}
}

// hangUp ends a session when its client goes. The library would instead wait
// for the requests in flight, and one that waits for an event might never return.
type hangUp struct {
	net.Conn
	end context.CancelFunc
}

func (h hangUp) Read(p []byte) (int, error) {
	n, err := h.Conn.Read(p)
	if err != nil {
		h.end()
	}
	return n, err
}

// spawn runs work beside the requests. A panic there costs only that work.
func (s *session) spawn(what string, work func()) {
	s.running.Go(func() {
		defer s.survive(what, nil)
		work()
	})
}

// notify sends a notification. A failure ends the connection by itself.
func (s *session) notify(method string, params any) {
	_ = s.conn.Notify(s.life, method, params)
}

func (s *session) say(kind protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: "Jarvis: " + message})
}
