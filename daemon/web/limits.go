package web

import (
	"context"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

func (s *server) countRequest() error {
	if s.requests.Allow() {
		return nil
	}
	return tooMany.because("there were over %d requests in a minute; slow down, or raise [server].requests_per_minute", s.RequestsPerMinute).
		passesIn(time.Minute / time.Duration(s.RequestsPerMinute))
}

func (s *server) readBody(r *http.Request) ([]byte, error) {
	if r.ContentLength > int64(s.BodyBytes) {
		return nil, s.oversized()
	}
	return s.readLimited(r.Body)
}

// readLimited reads a body or a frame, and stops as soon as that is too large.
func (s *server) readLimited(from io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(from, int64(s.BodyBytes)+1))
	if len(content) > s.BodyBytes {
		return nil, s.oversized()
	} else if err != nil {
		return nil, invalid.because("the request was cut short (%v); send it again", err)
	}
	return content, nil
}

func (s *server) oversized() error {
	return tooLarge.because("the request is over [server].body_bytes, which is %d; send less", s.BodyBytes)
}

// A turnCount knows the conversations in which this door began turns.
// It asks the daemon which have ended only when it is full, so it need not follow them.
type turnCount struct {
	mu       sync.Mutex
	begun    []string
	starting int
}

// admit makes room for a turn, which settle must follow. A conversation runs one turn at a time, so it counts once.
func (t *turnCount) admit(ctx context.Context, daemon *client.Client, conversation string, limit int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	full := func() bool { return len(t.begun)+t.starting >= limit && !slices.Contains(t.begun, conversation) }
	if full() {
		t.begun = slices.DeleteFunc(t.begun, func(id string) bool {
			listed, _ := client.Call(context.WithoutCancel(ctx), daemon, wire.ConversationGet, wire.ConversationParams{Conversation: id})
			return !listed.Running // nor is one that was deleted
		})
	}
	if full() {
		const aShortTurn = 5 * time.Second
		return tooMany.because("the limit on turns at once, %d, is reached; wait for one to end, or raise [server].concurrent_turns", limit).passesIn(aShortTurn)
	}
	t.starting++
	return nil
}

// settle takes the conversation that the turn began in, or "" if it was refused.
func (t *turnCount) settle(conversation string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.starting--; conversation != "" && !slices.Contains(t.begun, conversation) {
		t.begun = append(t.begun, conversation)
	}
}

func (s *server) writeTimeout() time.Duration {
	return time.Duration(s.WriteTimeoutMS) * time.Millisecond
}

// An impatientWriter gives up on a client that has stopped reading.
type impatientWriter struct {
	http.ResponseWriter
	timeout time.Duration
}

func (s *server) impatient(w http.ResponseWriter) impatientWriter {
	return impatientWriter{w, s.writeTimeout()}
}

func (w impatientWriter) Write(content []byte) (written int, err error) {
	const stride = 256 << 10 // each has the whole timeout, so that a slow line can still carry a long answer
	for part := range slices.Chunk(content, stride) {
		_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(w.timeout)) // the write fails too
		n, err := w.ResponseWriter.Write(part)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// FlushError is for go-sse. Given Unwrap instead, that would write past the deadlines.
func (w impatientWriter) FlushError() error {
	return http.NewResponseController(w.ResponseWriter).Flush()
}
