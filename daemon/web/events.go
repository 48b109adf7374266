package web

import (
	"context"
	"iter"

	"github.com/go-json-experiment/json/jsontext"

	"jarvis/agent/event"
	"jarvis/lsp/wire"
)

// An entry is an event on its way to a subscriber. Most of it is passed on unread.
type entry struct {
	Type         string         `json:"type"`
	Seq          int64          `json:"seq"`
	Conversation string         `json:"conversation,omitzero"`
	Rest         jsontext.Value `json:",embed"` //nolint:staticcheck // an option of this JSON package
}

func (e entry) beginsTurn() bool { return e.Type == event.UserMessage{}.Type() }

func (e entry) endsTurn() bool {
	return e.Type == event.Done{}.Type() || e.Type == event.Error{}.Type()
}

// checkReached refuses a place beyond a conversation's end, where a subscriber would silently miss the next turns.
// While a turn runs the end is not known, since its pieces are not stored.
func checkReached(listed wire.Listed, after int64) error {
	if listed.Running || after <= listed.Seq {
		return nil
	}
	return conflict.because("conversation %s ends at event %d, so it has no event %d; resume from 0, or from one that it has", listed.ID, listed.Seq, after)
}

// subscribe yields a conversation's events from a place on, in batches. It ends only with an error.
// It reads a batch when the last has been taken, so that is all that a slow subscriber holds.
func (s *server) subscribe(ctx context.Context, from wire.Turn) iter.Seq2[[]entry, error] {
	return func(yield func([]entry, error) bool) {
		for {
			batch, err := call(ctx, s, wire.Method[wire.Turn, []entry](wire.EventsRead), from)
			if err != nil {
				yield(nil, err)
				return
			}
			for i, e := range batch {
				if from.After, from.Queued = e.Seq, 0; e.beginsTurn() || e.endsTurn() {
					batch[i].Conversation = from.Conversation
				}
			}
			if !yield(batch, nil) {
				return
			}
		}
	}
}

// A refusal is a fault within a stream. It has the type of the event that ends a failed turn, but a kind and no number.
type refusal struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Kind    string `json:"kind"`
}

func refusalOf(err error) refusal {
	f := faultOf(err)
	return refusal{event.Error{}.Type(), f.Message, f.Kind}
}
