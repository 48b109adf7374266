package web

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tmaxmax/go-sse"
	"go.lsp.dev/protocol"

	"jarvis/lsp/wire"
)

const lastEventID = "Last-Event-ID"

// streaming is a route that takes a P, and gives server-sent events.
func streaming[P any](pattern string, handle handler, summary string) route {
	return route{pattern: pattern, summary: summary, request: reflect.TypeFor[P](), status: http.StatusOK, handle: handle, streams: true}
}

// streamTurn begins a turn and sends its events. With Last-Event-ID it begins none, and sends the rest of that event's turn.
func streamTurn[P prompt](s *server, w http.ResponseWriter, r *http.Request) error {
	if r.Header.Get(lastEventID) != "" {
		return s.resumeTurn(w, r)
	}
	asked, err := bind[P](s, r)
	if err != nil {
		return err
	}
	turn, err := asked.begin(r.Context(), s)
	if err != nil {
		return err
	}
	return s.stream(w, r, turn, entry.endsTurn)
}

func (s *server) resumeTurn(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.readBody(r); err != nil { // until it is read, net/http does not notice a client that leaves
		return err
	}
	from, err := resumedFrom(r)
	if err != nil {
		return err
	}
	if ended, err := s.endsAt(r.Context(), from); err != nil {
		return err
	} else if ended {
		w.WriteHeader(http.StatusNoContent) // which tells a client to stop reconnecting
		return nil
	}
	return s.stream(w, r, from, entry.endsTurn)
}

// endsAt reports whether nothing is left of the turn that an event is in.
func (s *server) endsAt(ctx context.Context, at wire.Turn) (bool, error) {
	listed, err := call(ctx, s, wire.ConversationGet, wire.ConversationParams{Conversation: at.Conversation})
	if err != nil || at.After > listed.Seq {
		return !listed.Running, err
	}
	for batch, err := range s.subscribe(ctx, wire.Turn{Conversation: at.Conversation, After: at.After - 1}) {
		return err == nil && batch[0].Seq == at.After && batch[0].endsTurn(), err
	}
	return false, nil
}

type subscription struct {
	Conversation string `json:"conversation"`
	After        int64  `json:"after,omitzero" jsonschema:"the number of the last event that the client has; Last-Event-ID beats it"`
	Queued       int64  `json:"queued,omitzero" jsonschema:"the number of a queued prompt, to begin where that is taken up"`
}

// streamEvents sends all of a conversation's events, for as long as the client stays.
func (s *server) streamEvents(w http.ResponseWriter, r *http.Request) error {
	asked, err := bind[subscription](s, r)
	from := wire.Turn(asked)
	if err == nil && r.Header.Get(lastEventID) != "" {
		from, err = resumedFrom(r)
	}
	if err != nil {
		return err
	}
	listed, err := call(r.Context(), s, wire.ConversationGet, wire.ConversationParams{Conversation: from.Conversation})
	if err := cmp.Or(err, checkReached(listed, from.After)); err != nil {
		return err
	}
	return s.stream(w, r, from, func(entry) bool { return false })
}

// An event's id is its number, after its conversation and a colon unless the path names that.
func resumedFrom(r *http.Request) (wire.Turn, error) {
	id, inPath := r.Header.Get(lastEventID), r.PathValue("id")
	conversation, number, named := strings.Cut(id, ":")
	if !named {
		conversation, number = inPath, id
	}
	seq, err := strconv.ParseUint(number, 10, 63)
	if err != nil || conversation == "" || conversation != cmp.Or(inPath, conversation) {
		return wire.Turn{}, invalid.because("%s is %q, which is no id of this stream; send that of the last event that you got, or none", lastEventID, id)
	}
	return wire.Turn{Conversation: conversation, After: int64(seq)}, nil
}

// stream sends events up to and including the last.
func (s *server) stream(w http.ResponseWriter, r *http.Request, from wire.Turn, isLast func(entry) bool) error {
	w.Header().Set("Jarvis-Conversation", from.Conversation)
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	session, err := sse.Upgrade(s.impatient(w), r)
	if err != nil {
		return err
	}
	out := &eventStream{session: session}
	if r.PathValue("id") == "" {
		out.idPrefix = from.Conversation + ":"
	}
	ctx, stop := context.WithCancel(r.Context())
	var beating sync.WaitGroup
	defer beating.Wait()
	defer stop()
	if out.send() != nil || r.Method == http.MethodHead {
		return nil
	}
	beating.Go(func() { out.keepOpen(ctx) })
	if err := s.feed(ctx, out, from, isLast); err != nil {
		_ = out.send(dataOf(refusalOf(err))) // the client may be what failed
	}
	return nil
}

func (s *server) feed(ctx context.Context, out *eventStream, from wire.Turn, isLast func(entry) bool) error {
	for batch, err := range s.subscribe(ctx, from) {
		if err != nil {
			return err
		}
		if last := slices.IndexFunc(batch, isLast); last >= 0 {
			return out.sendEvents(batch[:last+1])
		}
		if err := out.sendEvents(batch); err != nil {
			return err
		}
	}
	return nil
}

// An eventStream is safe for concurrent use. Its events have no name, since EventSource takes one named error for its own.
type eventStream struct {
	idPrefix string

	mu      sync.Mutex
	session *sse.Session
}

func dataOf(value any) *sse.Message {
	encoded, _ := protocol.Marshal(value) // it is strings, or was JSON already
	m := &sse.Message{}
	m.AppendData(string(encoded))
	return m
}

func (e *eventStream) sendEvents(batch []entry) error {
	messages := make([]*sse.Message, len(batch))
	for i, event := range batch {
		messages[i] = dataOf(event)
		messages[i].ID = sse.ID(e.idPrefix + strconv.FormatInt(event.Seq, 10))
	}
	return e.send(messages...)
}

func (e *eventStream) send(messages ...*sse.Message) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, m := range messages {
		if err := e.session.Send(m); err != nil {
			return err
		}
	}
	return e.session.Flush()
}

func (e *eventStream) keepOpen(ctx context.Context) {
	beat := &sse.Message{}
	beat.AppendComment("waiting")
	for {
		select {
		case <-time.After(keepAlive):
			_ = e.send(beat) // a failed write ends the request's context
		case <-ctx.Done():
			return
		}
	}
}
