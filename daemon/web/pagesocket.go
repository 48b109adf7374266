package web

import (
	"context"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"jarvis/lsp/wire"
)

// A relay passes one of the page's requests on to the daemon.
type relay struct {
	method string
	free   bool // of the rate limit, since it comes many times a second while a reply streams
	call   func(ctx context.Context, s *server, params []byte) (any, error)
}

func relayOf[P, R any](method wire.Method[P, R]) relay {
	return relay{method: string(method), call: func(ctx context.Context, s *server, encoded []byte) (any, error) {
		var params P
		if err := decode(encoded, &params, json.RejectUnknownMembers(true)); err != nil {
			return nil, err
		}
		switch turn := any(&params).(type) {
		case *wire.TurnParams:
			turn.Attended = true
		case *wire.RetryParams:
			turn.Attended = true
		case *wire.FixParams:
			turn.Attended = true
		}
		return call(ctx, s, method, params)
	}}
}

// relays returns what the page may call: all that the routes do, what only it draws, and what it needs to stay up to date.
func (s *server) relays() map[string]relay {
	byMethod := map[string]relay{}
	for _, route := range s.routes {
		if route.relay.call != nil {
			byMethod[route.relay.method] = route.relay
		}
	}
	for _, r := range []relay{relayOf(wire.IndexComplete), relayOf(wire.IndexModules)} {
		byMethod[r.method] = r
	}
	for _, r := range []relay{relayOf(wire.EventsRead), relayOf(wire.TurnAwait), relayOf(wire.OverviewRead), relayOf(wire.TodoList), relayOf(wire.MarkdownParse)} {
		r.free = true
		byMethod[r.method] = r
	}
	return byMethod
}

type pageRequest struct {
	ID     int64          `json:"id"`
	Method string         `json:"method"`
	Params jsontext.Value `json:"params"`
	Cancel bool           `json:"cancel"`
}

type pageResponse struct {
	ID     int64      `json:"id"`
	Result any        `json:"result,omitzero"`
	Error  *pageError `json:"error,omitzero"`
}

type pageError struct {
	Message string `json:"message"`
	Kind    string `json:"kind"`
}

// The page has a few long polls open. This bounds one that has gone wrong.
const maxOpenRequests = 256

// A pageSocket carries all of a page's requests, since a browser allows only six connections to a host.
type pageSocket struct {
	*socket
	allowed map[string]relay

	mu   sync.Mutex
	open map[int64]context.CancelFunc
}

func (s *server) servePageSocket(w http.ResponseWriter, r *http.Request) error {
	k, err := s.accept(w, r)
	if err != nil {
		return err
	}
	p := &pageSocket{socket: k, allowed: s.relays(), open: map[int64]context.CancelFunc{}}
	k.receive(func(frame []byte) {
		var request pageRequest
		err := decode(frame, &request, json.RejectUnknownMembers(true))
		if err == nil {
			err = p.handle(request)
		}
		if err != nil {
			p.respond(request.ID, nil, err)
		}
	})
	return nil
}

func (p *pageSocket) handle(request pageRequest) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	relay, allowed := p.allowed[request.Method]
	switch cancel, isOpen := p.open[request.ID]; {
	case request.Cancel:
		if isOpen {
			cancel()
		}
		return nil
	case !allowed:
		return forbidden.because("the page may not call %q; reload it, in case it is from another version", request.Method)
	case isOpen:
		return invalid.because("request %d is still open; give each its own id", request.ID)
	case len(p.open) >= maxOpenRequests:
		return tooMany.because("%d requests are open; cancel some, or reload the page", maxOpenRequests)
	case !relay.free:
		if err := p.countRequest(); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithCancel(p.life)
	p.open[request.ID] = cancel
	p.tasks.Go(func() {
		defer cancel()
		result, err := relay.call(ctx, p.server, request.Params)
		p.respond(request.ID, result, err)
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.open, request.ID)
	})
	return nil
}

func (p *pageSocket) respond(id int64, result any, err error) {
	if err == nil {
		p.send(pageResponse{ID: id, Result: result})
		return
	}
	f := faultOf(err)
	p.send(pageResponse{ID: id, Error: &pageError{f.Message, f.Kind}})
}
