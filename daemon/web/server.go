// Package web is the HTTP door: a JSON API, event streams and the web page.
//
// It is a restricted client of the daemon, so it holds no logic, and those it
// speaks for cannot loosen its settings. It keeps no events either: each
// subscriber reads the log at its own pace, so a slow one delays nobody.
package web

import (
	"context"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"jarvis/daemon/client"
	"jarvis/daemon/config"
	"jarvis/daemon/internal/redial"
)

// Options configure the door.
type Options struct {
	Settings config.Server
	Token    string
	Daemon   client.Options // whose environment gives every turn its settings
}

type server struct {
	config.Server
	token    string
	root     string
	version  string
	daemon   *redial.Line
	requests *rate.Limiter
	turns    turnCount
	routes   []route
	handling sync.WaitGroup // http.Server forgets a connection that becomes a WebSocket
}

// Serve answers on the listener until ctx ends. Turns go on after that, with nobody to ask.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	s := &server{
		Server: options.Settings, token: options.Token, root: options.Daemon.Workspace, version: options.Daemon.Version,
		daemon:   newLine(options.Daemon, options.Token),
		requests: rate.NewLimiter(rate.Limit(options.Settings.RequestsPerMinute)/60, options.Settings.RequestsPerMinute),
		routes:   routes(),
	}
	defer s.daemon.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	web := &http.Server{
		Handler: s.handler(), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 5 * time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	stop()
	const farewell = time.Second // for handlers to tell their clients
	brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
	defer cancel()
	if web.Shutdown(brief) != nil {
		_ = web.Close() // the listener is closed already
	}
	s.handling.Wait()
	return err
}

// A handler leaves it to its caller to report an error.
type handler func(s *server, w http.ResponseWriter, r *http.Request) error

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	mount := func(pattern string, handle handler) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(s, w, r); err != nil {
				s.fail(w, err)
			}
		})
	}
	for _, route := range s.routes {
		if route.public {
			mount(route.pattern, route.handle)
		} else {
			mount(route.pattern, guarded(route.handle))
		}
	}
	mount("GET /{$}", (*server).servePage)
	mount("GET /ui/", (*server).servePage)
	mount("GET /ui/socket", guarded((*server).servePageSocket))
	mount(anyRoute, guarded(func(_ *server, w http.ResponseWriter, r *http.Request) error { return noRoute(mux, w, r) }))

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.handling.Add(1)
		defer s.handling.Done()
		setSafetyHeaders(w.Header())
		if err := s.checkSite(r); err != nil {
			s.fail(w, err)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

const anyRoute = "/"

// noRoute stands in for the mux's own answers, which are not JSON.
func noRoute(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) error {
	allowed := slices.DeleteFunc([]string{http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete}, func(method string) bool {
		_, pattern := mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL})
		return pattern == anyRoute
	})
	if len(allowed) == 0 {
		return notFound.because("there is no route %s; GET /v1/openapi.json lists them", r.URL.Path)
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return wrongMethod.because("%s does not take %s; use %s", r.URL.Path, r.Method, strings.Join(allowed, " or "))
}
