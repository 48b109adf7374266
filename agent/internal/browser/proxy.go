package browser

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"time"

	"jarvis/agent/guard"
)

var errUnapproved = errors.New("the user has not approved that host")

// dial makes a connection for a page, and remembers why not.
func (b *Browser) dial(ctx context.Context, network, address string) (conn net.Conn, err error) {
	o, host := b.current(), guard.HostAt(address)
	if !o.Gate.IsOwn(host) {
		if err = o.Gate.Policy.CheckName(host); err == nil && !b.Admits(host) && !o.Approves(host) {
			err = errUnapproved
		}
	}
	if err == nil {
		conn, err = o.Gate.Dial(ctx, network, address)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.activity.refused[host.String()] = err
	return conn, err
}

// A proxy serves one browser, on loopback.
type proxy struct {
	address string
	close   func()
}

func listen(dial func(ctx context.Context, network, address string) (net.Conn, error)) (proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return proxy{}, err
	}
	// With no answer at all, the page sees a failure of the network, and not an error of the host's.
	abort := func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	plain := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery }, ErrorHandler: abort, ErrorLog: log.New(io.Discard, "", 0),
		Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true},
	}
	life, end := context.WithCancel(context.Background())
	server := &http.Server{ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return life }}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			plain.ServeHTTP(w, r)
		} else if far, err := dial(r.Context(), "tcp", r.Host); err != nil {
			abort(w, r, err)
		} else {
			tunnel(w, far)
		}
	})
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	return proxy{listener.Addr().String(), func() { end(); _ = server.Close() }}, nil
}

// tunnel joins the browser to a host, until either hangs up.
func tunnel(w http.ResponseWriter, far net.Conn) {
	defer far.Close() //nolint:errcheck // nothing is left to say
	near, unread, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(near, far)
		_ = near.Close()
	}()
	_, _ = io.Copy(far, unread.Reader)
}
