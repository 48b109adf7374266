package web

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"

	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

// A kind of fault has a name for programs, and a status.
type kind struct {
	name   string
	status int
}

var (
	invalid      = kind{"invalid", http.StatusBadRequest}
	unauthorized = kind{"unauthorized", http.StatusUnauthorized}
	forbidden    = kind{wire.Forbidden, http.StatusForbidden}
	notFound     = kind{wire.NotFound, http.StatusNotFound}
	wrongMethod  = kind{"wrong_method", http.StatusMethodNotAllowed}
	conflict     = kind{wire.Conflict, http.StatusConflict}
	tooLarge     = kind{wire.TooLarge, http.StatusRequestEntityTooLarge}
	notWebSocket = kind{"not_websocket", http.StatusUpgradeRequired}
	tooMany      = kind{"too_many", http.StatusTooManyRequests}
	internal     = kind{"internal", http.StatusInternalServerError}
	turnFailed   = kind{"turn_failed", http.StatusBadGateway}
	unavailable  = kind{"unavailable", http.StatusServiceUnavailable}
)

// A fault is the body of every answer that is an error.
type fault struct {
	Message      string `json:"error" jsonschema:"the cause, and the remedy"`
	Kind         string `json:"kind"`
	Conversation string `json:"conversation,omitzero" jsonschema:"of a turn that failed"`

	status     int
	retryAfter time.Duration
}

func (f *fault) Error() string { return f.Message }

func (k kind) because(format string, arguments ...any) *fault {
	return &fault{Message: fmt.Sprintf(format, arguments...), Kind: k.name, status: k.status}
}

func (f *fault) passesIn(wait time.Duration) *fault {
	f.retryAfter = wait
	return f
}

func (f *fault) in(conversation string) *fault {
	f.Conversation = conversation
	return f
}

func faultOf(err error) *fault {
	if f, ok := errors.AsType[*fault](err); ok {
		return f
	}
	for _, k := range []kind{notFound, conflict, forbidden, tooLarge} {
		if wire.KindOf(err) == k.name {
			return k.because("%v", err)
		}
	}
	coded, _ := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case errors.Is(err, client.ErrLost):
		return unavailable.because("%v", err).passesIn(time.Second)
	case errors.Is(err, context.Canceled):
		return unavailable.because("the request was cancelled, or the server is stopping; try again")
	case coded != nil && (coded.Code == wire.CodeRefused || coded.Code == jsonrpc2.InvalidParams):
		return invalid.because("%v", err)
	}
	return internal.because("%v", err)
}

func (s *server) fail(w http.ResponseWriter, err error) {
	f := faultOf(err)
	if f.retryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(f.retryAfter.Seconds()))))
	}
	if f.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	_ = s.reply(w, f.status, f) // strings always encode
}

// reply fails only before it has sent anything.
func (s *server) reply(w http.ResponseWriter, status int, body any) error {
	encoded, err := json.Marshal(body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // as on the wire: an empty list is [], never null
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = s.impatient(w).Write(append(encoded, '\n')) // there is nobody left to tell
	return nil
}
