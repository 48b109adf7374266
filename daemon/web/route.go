package web

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"jarvis/lsp/wire"
)

// A route is all that the mux, the OpenAPI document and the page's socket know of one operation.
type route struct {
	pattern  string // as for http.ServeMux
	summary  string
	request  reflect.Type
	response reflect.Type
	status   int
	public   bool // it needs no token
	streams  bool // its answer is server-sent events
	handle   handler
	relay    relay // the daemon's method that it offers, if it is one
}

// forward is a route that is one of the daemon's methods, and no more.
func forward[P, R any](pattern string, method wire.Method[P, R], summary string) route {
	return answer(pattern, func(s *server, ctx context.Context, params P) (R, error) { return call(ctx, s, method, params) }, summary).
		offering(relayOf(method))
}

// answer is a route that takes JSON and gives JSON.
func answer[P, R any](pattern string, work func(*server, context.Context, P) (R, error), summary string) route {
	status := successOf(pattern, reflect.TypeFor[R]())
	return route{
		pattern: pattern, summary: summary, request: reflect.TypeFor[P](), response: reflect.TypeFor[R](), status: status,
		handle: func(s *server, w http.ResponseWriter, r *http.Request) error {
			params, err := bind[P](s, r)
			if err != nil {
				return err
			}
			result, err := work(s, r.Context(), params)
			if err != nil {
				return err
			}
			return s.reply(w, status, result)
		},
	}
}

// successOf tells the status from what is returned: a turn that has only begun, a thing that was made, or else a result.
func successOf(pattern string, response reflect.Type) int {
	switch response {
	case reflect.TypeFor[wire.Turn]():
		return http.StatusAccepted
	case reflect.TypeFor[wire.Listed](), reflect.TypeFor[wire.Todo]():
		if strings.HasPrefix(pattern, http.MethodPost) {
			return http.StatusCreated
		}
	}
	return http.StatusOK
}

func (r route) offering(method relay) route {
	r.relay = method
	return r
}

func (r route) open() route {
	r.public = true
	return r
}
