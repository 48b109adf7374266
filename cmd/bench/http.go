package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tmaxmax/go-sse"
	"golang.org/x/sync/errgroup"

	"jarvis/agent/event"
	"jarvis/agent/model/modeltest"
	"jarvis/lsp/wire"
)

const (
	crowdTurns, crowdSubscribers = 20, 100
	crowdWriteTimeout            = 5 * time.Second
)

// crowdReply is streamed in 1,000 pieces. The first turn's is more than the kernel buffers for a socket.
func crowdReply(turn int) string {
	size := 100
	if turn == 0 {
		size = 4000
	}
	return strings.Repeat(strings.Repeat("x", size-1)+" ", 1000)
}

// measureCrowd holds 20 turns at once with 100 subscribers, of which the first never reads.
func measureCrowd(s *site, table *report) {
	model, hold := modeltest.Serve(), make(chan struct{})
	defer model.Close()
	door, stop := s.serve(model.Env())
	defer stop()
	daemon := s.connect()
	defer daemon.Close()
	for turn := range crowdTurns {
		ask(daemon, wire.ConversationCreate, wire.CreateParams{ID: strconv.Itoa(turn)})
	}
	stalled := door.stall("0")
	defer stalled.Close() //nolint:errcheck // the server has
	var readers errgroup.Group
	for i := 1; i < crowdSubscribers; i++ {
		subscribe := []func(string) source{door.listen, door.dial}[i/crowdTurns%2]
		next := subscribe(strconv.Itoa(i % crowdTurns))
		readers.Go(func() error { return readTurn(next, crowdReply(i%crowdTurns)) })
	}
	took := timed(func() {
		for turn := range crowdTurns { // none ends until all have begun
			model.Add(modeltest.Step{Text: crowdReply(turn), Hold: hold})
			check(door.request(http.MethodPost, "/v1/turns", fmt.Sprintf(`{"conversation":"%d","prompt":"talk"}`, turn)).Close())
			for e, err := range daemon.Follow(s.ctx, wire.Turn{Conversation: strconv.Itoa(turn)}) {
				if must(e, err).IsPiece() {
					break
				}
			}
		}
		close(hold)
		check(readers.Wait())
	})
	time.Sleep(crowdWriteTimeout)
	check(stalled.SetDeadline(time.Now().Add(crowdWriteTimeout)))
	if got, err := io.ReadAll(stalled); err != nil || strings.Contains(string(got), `"type":"done"`) {
		check(fmt.Errorf("the subscriber that never read was not cut off: it got %d bytes (%w)", len(got), err))
	}
	fmt.Fprintf(os.Stderr, "%d subscribers got every event of %d turns in %s\n", crowdSubscribers-1, crowdTurns, duration(took))
	_, daemonPeak := daemon.memory()
	_, doorPeak := connection{pid: door.pid}.memory()
	table.size("20 turns and 100 subscribers: the daemon's peak memory", daemonPeak, 250<<20)
	table.size("20 turns and 100 subscribers: that of `jarvis serve`", doorPeak, 250<<20)
}

type streamed struct {
	Type, Content string
	Seq           int64
}

// A source gives a subscriber's next event.
type source func() (streamed, error)

// readTurn checks that no number is missing, repeated or out of order, and that the pieces make up the reply.
func readTurn(next source, reply string) error {
	var text strings.Builder
	for seq := int64(1); ; seq++ {
		e, err := next()
		switch {
		case err != nil:
			return fmt.Errorf("a subscriber did not get event %d: %w", seq, err)
		case e.Seq != seq || e.Type == event.Error{}.Type():
			return fmt.Errorf("a subscriber got %s %d as event %d", e.Type, e.Seq, seq)
		case e.Type == event.Delta{}.Type():
			text.WriteString(e.Content)
		case e.Type == event.Done{}.Type() && text.String() != reply:
			return fmt.Errorf("a subscriber got %d bytes of a reply of %d", text.Len(), len(reply))
		case e.Type == event.Done{}.Type():
			return nil
		}
	}
}

// An httpDoor is a running `jarvis serve`.
type httpDoor struct {
	URL, Token string
	ctx        context.Context
	pid        int
}

func (s *site) serve(env []string) (door httpDoor, stop func()) {
	s.stop() // so that the daemon's peak is this measure's
	settings := filepath.Join(filepath.Dir(s.root), "serve.toml")
	check(os.WriteFile(settings, fmt.Appendf(nil, "[server]\nwrite_timeout_ms = %d\n", crowdWriteTimeout.Milliseconds()), 0o600))
	ctx, cancel := context.WithTimeout(s.ctx, 2*time.Minute) // a subscriber that starves fails then
	cmd := exec.CommandContext(ctx, s.program, "serve", "--json", "--addr", "127.0.0.1:0", "--config", settings)
	cmd.Dir, cmd.Env, cmd.Stderr = s.root, slices.Concat(s.env, env), os.Stderr
	announced := must(cmd.StdoutPipe())
	check(cmd.Start())
	check(json.NewDecoder(announced).Decode(&door))
	door.ctx, door.pid = ctx, cmd.Process.Pid
	return door, func() { cancel(); _ = cmd.Wait() }
}

func (d httpDoor) header() http.Header { return http.Header{"Authorization": {"Bearer " + d.Token}} }

func (d httpDoor) request(method, path, body string) io.ReadCloser {
	r := must(http.NewRequestWithContext(d.ctx, method, d.URL+path, strings.NewReader(body)))
	r.Header = d.header()
	got := must(http.DefaultClient.Do(r))
	if got.StatusCode >= http.StatusBadRequest {
		check(fmt.Errorf("%s %s: %s", method, path, must(io.ReadAll(got.Body))))
	}
	return got.Body
}

func (d httpDoor) listen(conversation string) source {
	body := d.request(http.MethodGet, "/v1/conversations/"+conversation+"/events", "")
	pull, _ := iter.Pull2(iter.Seq2[sse.Event, error](sse.Read(body, &sse.ReadConfig{MaxEventSize: 64 << 20})))
	return func() (e streamed, err error) {
		message, err, _ := pull() // at the end its data is empty, which is no JSON
		return e, cmp.Or(err, json.Unmarshal([]byte(message.Data), &e))
	}
}

func (d httpDoor) dial(conversation string) source {
	conn, _, err := websocket.Dial(d.ctx, d.URL+"/v1/chat/ws", &websocket.DialOptions{HTTPHeader: d.header()})
	check(err)
	conn.SetReadLimit(-1)
	next := func() (e streamed, err error) {
		err = wsjson.Read(d.ctx, conn, &e)
		return e, err
	}
	check(wsjson.Write(d.ctx, conn, map[string]any{"type": "resume", "id": conversation, "after": 0}))
	must(next()) // resumed
	return next
}

func (d httpDoor) stall(conversation string) net.Conn {
	conn := must(net.Dial("tcp", strings.TrimPrefix(d.URL, "http://")))
	must(fmt.Fprintf(conn, "GET /v1/conversations/%s/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", conversation, d.Token))
	return conn
}
