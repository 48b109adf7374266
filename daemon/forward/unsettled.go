package forward

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"jarvis/lsp/wire"
)

// unsettled is what a daemon would leave half done if it went now. It is safe for concurrent use.
type unsettled struct {
	mu       sync.Mutex
	requests []*request // the editor's, in order
	// Each daemon numbers its requests from 1, so they get other ids, or a late answer would reach the wrong one.
	asked    map[jsonrpc2.ID]jsonrpc2.ID
	lastID   int64
	marked   map[uri.URI]bool // files with diagnostics
	progress map[string]bool  // tokens that have begun
}

type request struct {
	*jsonrpc2.Call
	heard     int // by how many daemons
	cancelled bool
}

func newUnsettled() *unsettled {
	return &unsettled{asked: map[jsonrpc2.ID]jsonrpc2.ID{}, marked: map[uri.URI]bool{}, progress: map[string]bool{}}
}

// fromEditor returns the message as the daemon should get it, or nil.
func (u *unsettled) fromEditor(message jsonrpc2.Message) jsonrpc2.Message {
	u.mu.Lock()
	defer u.mu.Unlock()
	switch m := message.(type) {
	case *jsonrpc2.Call:
		u.requests = append(u.requests, &request{Call: m})
	case *jsonrpc2.Response:
		id, current := u.asked[m.ID()]
		if delete(u.asked, m.ID()); !current {
			return nil
		}
		return jsonrpc2.NewResponse(id, m.Result(), m.Err())
	case *jsonrpc2.Notification:
		var params protocol.CancelParams
		if m.Method() == protocol.MethodCancelRequest && protocol.Unmarshal(m.Params(), &params) == nil {
			if i := u.find(idOf(params)); i >= 0 {
				u.requests[i].cancelled = true
			}
		}
	}
	return message
}

func idOf(params protocol.CancelParams) jsonrpc2.ID {
	if number, ok := params.ID.(protocol.Integer); ok {
		return jsonrpc2.NewNumberID(int64(number))
	}
	name, _ := params.ID.(protocol.String)
	return jsonrpc2.NewStringID(string(name))
}

// sent records that the daemon may have got a message.
func (u *unsettled) sent(message jsonrpc2.Message) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if call, ok := message.(*jsonrpc2.Call); ok {
		if i := u.find(call.ID()); i >= 0 {
			u.requests[i].heard++
		}
	}
}

// fromDaemon returns the message as the editor should get it, or nil.
func (u *unsettled) fromDaemon(message jsonrpc2.Message) jsonrpc2.Message {
	u.mu.Lock()
	defer u.mu.Unlock()
	switch m := message.(type) {
	case *jsonrpc2.Response:
		if i := u.find(m.ID()); i >= 0 {
			// Only a daemon that is stopping cancels by itself.
			if refusal, ok := errors.AsType[*jsonrpc2.Error](m.Err()); ok && refusal.Code == protocol.CodeRequestCancelled && !u.requests[i].cancelled {
				return nil
			}
			u.requests = slices.Delete(u.requests, i, i+1)
		}
	case *jsonrpc2.Call:
		u.lastID++
		id := jsonrpc2.NewNumberID(u.lastID)
		u.asked[id] = m.ID()
		return jsonrpc2.NewCall(id, m.Method(), m.Params())
	case *jsonrpc2.Notification:
		u.noteShown(m)
	}
	return message
}

func (u *unsettled) noteShown(n *jsonrpc2.Notification) {
	var params struct {
		URI         uri.URI    `json:"uri"`
		Diagnostics []struct{} `json:"diagnostics"`
		Token       string     `json:"token"`
		Value       struct {
			Kind string `json:"kind"`
		} `json:"value"`
	}
	switch method := n.Method(); {
	case method == protocol.MethodTextDocumentPublishDiagnostics && protocol.Unmarshal(n.Params(), &params) == nil:
		if delete(u.marked, params.URI); len(params.Diagnostics) > 0 {
			u.marked[params.URI] = true
		}
	case method == protocol.MethodProgress && protocol.Unmarshal(n.Params(), &params) == nil:
		if delete(u.progress, params.Token); params.Value.Kind != "end" {
			u.progress[params.Token] = true
		}
	}
}

func (u *unsettled) find(id jsonrpc2.ID) int {
	return slices.IndexFunc(u.requests, func(r *request) bool { return r.ID() == id })
}

// lose returns the messages that clear up after a daemon that has gone. The next one draws afresh.
func (u *unsettled) lose() []jsonrpc2.Message {
	u.mu.Lock()
	defer u.mu.Unlock()
	messages := u.fail((*request).mayRepeat, "the daemon stopped before it answered; look at what was done, and try again")
	for address := range u.marked {
		messages = append(messages, notification(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: address, Diagnostics: []protocol.Diagnostic{}}))
	}
	for token := range u.progress {
		messages = append(messages, notification(protocol.MethodProgress, map[string]any{"token": token, "value": map[string]string{"kind": "end"}}))
	}
	clear(u.asked)
	clear(u.marked)
	clear(u.progress)
	return messages
}

// refuse answers the requests that cannot wait for a daemon that is slow to come.
func (u *unsettled) refuse(problem string) []jsonrpc2.Message {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.fail((*request).waits, problem)
}

// fail answers all requests but those that it is told to keep.
func (u *unsettled) fail(keep func(*request) bool, problem string) (answers []jsonrpc2.Message) {
	u.requests = slices.DeleteFunc(u.requests, func(r *request) bool {
		switch {
		case r.cancelled:
			answers = append(answers, jsonrpc2.NewResponse(r.ID(), nil, protocol.ErrRequestCancelled))
		case keep(r):
			return false
		case r.Method() == protocol.MethodShutdown || r.unbidden():
			answers = append(answers, jsonrpc2.NewResponse(r.ID(), jsonrpc2.RawMessage("null"), nil))
		default:
			answers = append(answers, jsonrpc2.NewResponse(r.ID(), nil, jsonrpc2.NewError(wire.CodeRefused, problem)))
		}
		return true
	})
	return answers
}

// repeat returns the requests for a new daemon to answer.
func (u *unsettled) repeat() (messages []jsonrpc2.Message) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, r := range u.requests {
		r.heard++
		messages = append(messages, r.Call)
	}
	return messages
}

// mayRepeat refuses a request that could be done twice, and one that two daemons died on.
func (r *request) mayRepeat() bool {
	return r.heard == 0 || r.waits() || r.heard == 1 && (r.unbidden() || r.reads())
}

// waits reports whether the request only waits for something to happen.
func (r *request) waits() bool {
	return slices.Contains([]string{string(wire.EventsRead), string(wire.TurnAwait), string(wire.OverviewRead)}, r.Method())
}

// unbidden reports whether editors make the request by themselves, and take null for an answer.
func (r *request) unbidden() bool {
	return strings.HasPrefix(r.Method(), "textDocument/") || r.Method() == protocol.MethodWorkspaceSymbol
}

func (r *request) reads() bool {
	resource, verb, _ := strings.Cut(strings.TrimPrefix(r.Method(), "jarvis/"), "/")
	return resource == "index" || slices.Contains([]string{"get", "list", "status", "parse", "file"}, verb)
}
