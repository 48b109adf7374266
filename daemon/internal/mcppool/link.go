package mcppool

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"jarvis/daemon/internal/place"
	"jarvis/lsp/wire"
)

const (
	olderProtocol = "2025-11-25"
	// An older server may pass over a request that it does not know, and the library would wait for ever.
	discoveryTime = 10 * time.Second
)

// A link is one connection, with its process if it has one.
type link struct {
	session *sdk.ClientSession
	life    context.Context
	end     context.CancelCauseFunc
	process *process
	refused atomic.Int32 // an HTTP status that says that the user must sign in
}

// connect speaks the newer protocol if the server can. Some older servers exit at its first request, so they get a second start without it.
func (s *server) connect(client *sdk.Client, spec Spec) (*link, error) {
	expanded, err := spec.expand()
	if err != nil {
		return nil, err
	}
	l, exited, err := s.dial(client, spec, expanded, "")
	if exited {
		l, _, err = s.dial(client, spec, expanded, olderProtocol)
	}
	return l, err
}

func (s *server) dial(client *sdk.Client, spec Spec, to wire.MCPServer, version string) (_ *link, exited bool, err error) {
	l := &link{}
	l.life, l.end = context.WithCancelCause(s.life)
	var transport sdk.Transport = &sdk.StreamableClientTransport{Endpoint: to.URL, HTTPClient: l.httpClient(to.Headers, spec.Environ)}
	if to.URL == "" {
		if l.process, transport, err = startProcess(to, s.pool.root, spec.environ(to), spec.redact, s.note); err != nil {
			return nil, false, err
		}
	}
	slow := time.AfterFunc(spec.Timeout, func() {
		l.end(fmt.Errorf("it did not answer within %s, which is [limits].mcp_timeout_ms", spec.Timeout))
	})
	defer slow.Stop()
	if l.session, err = client.Connect(l.life, transport, &sdk.ClientSessionOptions{ProtocolVersion: version}); err != nil {
		err = l.explain(fmt.Errorf("it cannot be reached (%w)", err))
		exited = l.process != nil && l.process.hasExited()
		l.close()
		return nil, exited, err
	}
	go func() { l.end(l.session.Wait()) }()
	return l, false, nil
}

func (l *link) close() {
	if l.end(nil); l.process != nil {
		l.process.stop()
	}
	if l.session != nil {
		_ = l.session.Close() // it is past saying anything
	}
}

// endIfStalled tells a slow call from a server that has stopped, since a restart loses what a server holds. Even a refusal is a sign of life.
func (l *link) endIfStalled(timeout time.Duration) {
	ctx, cancel := context.WithTimeout(l.life, min(discoveryTime, timeout))
	defer cancel()
	// The newer protocol has no ping, and no server has this page.
	if _, err := l.session.ListTools(ctx, &sdk.ListToolsParams{Cursor: rand.Text()}); err != nil && ctx.Err() != nil {
		l.end(fmt.Errorf("it stopped answering, after a call that took over %s, which is [limits].mcp_timeout_ms", timeout))
	}
}

// explain returns the likeliest cause of a failure, or else the failure.
func (l *link) explain(failure error) error {
	if status := int(l.refused.Load()); status != 0 {
		return fmt.Errorf("it answers %d %s; give it a token in its headers, since Jarvis cannot sign in for you", status, http.StatusText(status))
	}
	if cause := context.Cause(l.life); cause != nil && !errors.Is(cause, context.Canceled) {
		failure = cause
	}
	if l.process != nil {
		return l.process.explain(failure)
	}
	return failure
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// httpClient leaves redirects to the library, which keeps them, and so the headers, within the origin.
func (l *link) httpClient(headers map[string]string, environ []string) *http.Client {
	proxy := place.Env(environ).Proxy()
	transport := &http.Transport{Proxy: func(r *http.Request) (*url.URL, error) { return proxy(r.URL) }, DisableKeepAlives: true, ForceAttemptHTTP2: true}
	return &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
		r = r.Clone(r.Context())
		for name, value := range headers {
			r.Header.Set(name, value)
		}
		response, err := transport.RoundTrip(r)
		if err == nil && (response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden) {
			l.refused.Store(int32(response.StatusCode))
		}
		return response, err
	})}
}
