package mcppool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"jarvis/daemon/internal/place"
	"jarvis/index/text"
	"jarvis/index/watch"
	"jarvis/lsp/wire"
)

const (
	firstWait, longestWait = 500 * time.Millisecond, 5 * time.Minute
	steadyTime             = time.Minute // a server that has run for this long starts its backoff afresh
	maxFaultBytes          = 500
)

// A server is one spec's process or connection, across its restarts.
type server struct {
	pool     *Pool
	prefix   string
	began    time.Time
	life     context.Context
	end      context.CancelFunc
	unwanted *time.Timer
	retry    chan struct{} // cuts a backoff short

	mu      sync.Mutex
	spec    Spec // as it was wanted last
	state   state
	changed chan struct{}
}

// A state is immutable.
type state struct {
	phase    string
	link     *link    // while it is ready
	tools    []listed // nil until they are known
	protocol string
	restarts int
	fault    string
}

func (p *Pool) newServer(spec Spec) *server {
	s := &server{pool: p, prefix: spec.Prefix, began: time.Now(), spec: spec, retry: make(chan struct{}, 1), changed: make(chan struct{})}
	s.state = state{phase: wire.Starting, tools: spec.remembered()}
	s.life, s.end = context.WithCancel(p.life)
	s.unwanted = time.AfterFunc(idleTime, s.end)
	return s
}

func (s *server) renew(spec Spec) {
	s.unwanted.Reset(idleTime)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state.phase == wire.Failed && place.Env(spec.Environ).Get("PATH") != place.Env(s.spec.Environ).Get("PATH") { // its program may be on this one
		nudge(s.retry)
	}
	s.spec = spec
}

func nudge(channel chan struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

func (s *server) wanted() Spec {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.spec
}

func (s *server) current() (state, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state, s.changed
}

func (s *server) update(change func(*state)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.state)
	close(s.changed)
	s.changed = make(chan struct{})
}

// await returns the state once it passes a test, or as it is when ctx ends.
func (s *server) await(ctx context.Context, test func(state) bool) state {
	for {
		now, changed := s.current()
		if test(now) || ctx.Err() != nil || s.life.Err() != nil {
			return now
		}
		select {
		case <-changed:
		case <-ctx.Done():
		case <-s.life.Done():
		}
	}
}

func (s *server) report(fault error) string {
	said := text.Abridge(s.wanted().redact(fault.Error()), maxFaultBytes)
	s.pool.logger.Warn("an MCP server is at fault", "server", s.prefix, "fault", said)
	return said
}

// note keeps a fault that does not end the connection.
func (s *server) note(fault error) {
	said := s.report(fault)
	s.update(func(now *state) { now.fault = said })
}

// supervise is the server's whole life.
func (s *server) supervise() {
	defer s.unwanted.Stop()
	if manifest := s.wanted().Manifest; manifest != "" {
		defer watch.UntilGone(manifest, s.end)()
	}
	for wait := firstWait; ; wait = min(2*wait, longestWait) {
		began := time.Now()
		err := s.run()
		if s.life.Err() != nil {
			return
		} else if time.Since(began) > max(steadyTime, 3*s.wanted().Timeout) {
			wait = firstWait
		}
		fault := s.report(err)
		s.update(func(now *state) {
			if now.link == nil { // one that cannot even start is not worth the model's calls
				now.tools = nil
			}
			now.phase, now.link, now.fault = wire.Failed, nil, fault
		})
		select {
		case <-time.After(wait):
		case <-s.retry:
		case <-s.life.Done():
			return
		}
		s.update(func(now *state) { now.phase, now.restarts = wire.Starting, now.restarts+1 })
	}
}

// run connects, and follows the list of tools until the connection ends. It returns why that did.
func (s *server) run() error {
	spec, relist := s.wanted(), make(chan struct{}, 1)
	l, err := s.connect(newClient(s.pool.version, spec, func() { nudge(relist) }), spec)
	if err != nil {
		return err
	}
	defer l.close()
	for {
		tools, err := list(l.life, l.session, spec.Timeout)
		if err != nil {
			return l.explain(fmt.Errorf("it does not list its tools (%w)", err))
		}
		was, _ := s.current()
		changed := was.tools == nil || !slices.Equal(was.tools, tools)
		if changed {
			spec.remember(tools)
		}
		s.update(func(now *state) {
			now.phase, now.link, now.tools, now.protocol = wire.Ready, l, tools, l.session.InitializeResult().ProtocolVersion
		})
		if !changed && was.link == l { // some announce a change whenever they are listed
			select {
			case <-time.After(firstWait):
			case <-l.life.Done():
			}
		}
		select {
		case <-relist:
		case <-l.life.Done():
			return l.explain(errors.New("it closed the connection"))
		}
	}
}
