// Package attempt is what all APIs share: making one request, gathering its
// reply, explaining its failure, and giving earlier replies back.
//
// Whatever a service does, an attempt ends, reads a bounded amount, and fails
// with the context's error or with a *model.Fault that holds no key.
package attempt

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/model"
)

// An Attempt is one request and its reply.
type Attempt struct {
	Header http.Header // sent with the request
	Usage  event.Usage

	endpoint model.Endpoint
	response response
	reply    reply
	ended    bool
	ending   *model.Fault // why the reply, though it ended, is of no use
}

var errSilent = errors.New("silent")

// An Exchange is a provider's part of an attempt: it sends the request, and reports what comes back.
type Exchange func(context.Context, *Attempt, model.Request) error

func (exchange Exchange) try(ctx context.Context, endpoint model.Endpoint, request model.Request, stream func(model.Piece)) (model.Reply, error) {
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := cmp.Or(endpoint.Silence, math.MaxInt64)
	silence := time.AfterFunc(patience, func() { cancel(errSilent) })
	defer silence.Stop()

	a := &Attempt{Header: http.Header{}, endpoint: endpoint, reply: reply{stream: stream}}
	a.response.heard = func() { silence.Reset(patience) }
	defer a.response.Close() //nolint:errcheck // only read
	err := exchange(watched, a, request)

	a.Usage.CostUSD = cmp.Or(a.Usage.CostUSD, endpoint.Price.Of(a.Usage))
	switch {
	case err == nil && a.ended && a.ending == nil:
		return a.reply.finish(endpoint.Source(), a.Usage), nil
	case ctx.Err() != nil:
		err = ctx.Err()
	default:
		err = a.explain(cmp.Or(context.Cause(watched), err))
	}
	return model.Reply{Usage: a.Usage}, err
}

// An Ending is why a service says that a reply is over.
type Ending int

// The endings.
const (
	Complete    Ending = iota
	OutputLimit        // it took all the tokens that a reply may
	WindowFull         // it took all that the request left
	Filtered           // the service would not let it go on
	Botched            // the service or the model went wrong, and may not next time
)

// End records that the reply is over, and the service's word for why. A reply that never ends was cut off.
func (a *Attempt) End(ending Ending, word string) {
	a.ended = true
	switch ending {
	case OutputLimit:
		a.ending = &model.Fault{
			Kind: model.Overrun, Cause: "the model reached its output limit in mid-reply, so nothing in it was run",
			Remedy: "ask for a smaller step, or raise " + a.setting("output_tokens"),
		}
	case WindowFull:
		a.ending = &model.Fault{Kind: model.Overflow, Cause: "the model's context filled up in mid-reply", Remedy: a.overflowRemedy()}
	case Filtered:
		a.ending = &model.Fault{Cause: "the service's content filter stopped the reply (" + a.quote(word) + ")", Remedy: filterRemedy}
	case Botched:
		a.ending = &model.Fault{Kind: model.Passing, Cause: "the service gave up on the reply (" + a.quote(word) + ")", Remedy: "try again"}
	}
}

// ThinkingBudget returns an effort in tokens, for models that take no level. It is 0 for none.
func ThinkingBudget(effort string) int {
	return map[string]int{"minimal": 1024, "low": 2048, "medium": 8192, "high": 16384, "xhigh": 24576, "max": 24576}[effort]
}
