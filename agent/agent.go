// Package agent runs conversations against a workspace.
//
// Every door calls the same operations here, and this package knows none of
// them. It guarantees that an event is stored before it is announced, that every
// call gets a result, and that a file changes only when a hunk lands.
package agent

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/index"
)

// A Store keeps the conversations of one workspace.
type Store interface {
	// Append stores an event, the record as it then stands and the draft's
	// changed files, all or none. A file with no hunks is removed.
	Append(ctx context.Context, record Record, e event.Event, files []draft.File) error
	Events(ctx context.Context, conversation string) ([]event.Event, error)
	Records(ctx context.Context) ([]Record, error)
	// Drafts returns the pending files of each conversation that has some.
	Drafts(ctx context.Context) (map[string]draft.Draft, error)
}

// A Record sums a conversation's log up, so that a start need not read every log.
type Record struct {
	ID       string
	Title    string
	Origin   event.Place // where the latest turn began
	Prompted time.Time   // when the latest turn began
	Drafted  time.Time   // when the agent last changed the draft
}

// An Agent holds the conversations of one workspace.
type Agent struct {
	workspace *index.Workspace
	store     Store
	logger    *slog.Logger
	life      context.Context
	end       context.CancelFunc
	running   sync.WaitGroup
	changed   signal
	landing   sync.Mutex // one landing at a time, since drafts may share a file

	mu            sync.Mutex // guards the fields below, and the state of each conversation and turn
	conversations map[string]*conversation
	editors       map[string]Editor
}

// Open resumes the stored conversations, with their pending drafts.
func Open(ctx context.Context, workspace *index.Workspace, store Store, logger *slog.Logger) (*Agent, error) {
	records, err := store.Records(ctx)
	if err != nil {
		return nil, err
	}
	drafts, err := store.Drafts(ctx)
	if err != nil {
		return nil, err
	}
	a := &Agent{workspace: workspace, store: store, logger: logger, conversations: map[string]*conversation{}, editors: map[string]Editor{}}
	for _, record := range records {
		a.conversations[record.ID] = &conversation{agent: a, id: record.ID, record: record, draft: drafts[record.ID]}
	}
	a.life, a.end = context.WithCancel(context.WithoutCancel(ctx))
	return a, nil
}

// Close cancels the running turns, and waits until each has recorded its end.
func (a *Agent) Close() {
	a.mu.Lock()
	a.end()
	a.mu.Unlock()
	a.running.Wait()
}

// Changed is closed when a turn next begins or ends, or an approval or a draft changes.
func (a *Agent) Changed() <-chan struct{} { return a.changed.next() }

// Busy reports whether a turn is running.
func (a *Agent) Busy() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.where(isRunning)) > 0
}

// Events returns a conversation's events after a number, waiting until there is
// one. The log is the only queue, so a slow reader costs the daemon nothing.
func (a *Agent) Events(ctx context.Context, id string, after int64) ([]event.Event, error) {
	a.mu.Lock()
	c, err := a.find(id)
	a.mu.Unlock()
	if err != nil {
		return nil, err
	}
	for {
		grown := c.grown.next()
		if events, err := c.eventsAfter(after); len(events) > 0 || err != nil {
			return events, err
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// find returns a conversation. The caller holds a.mu, as for where.
func (a *Agent) find(id string) (*conversation, error) {
	if c := a.conversations[id]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("this workspace has no conversation %q; `jarvis status` lists those that wait for you", id)
}

// where returns the conversations that pass a test, the one prompted last first.
func (a *Agent) where(test func(*conversation) bool) []*conversation {
	found := slices.DeleteFunc(slices.Collect(maps.Values(a.conversations)), func(c *conversation) bool { return !test(c) })
	slices.SortFunc(found, func(x, y *conversation) int {
		return cmp.Or(y.record.Prompted.Compare(x.record.Prompted), cmp.Compare(x.id, y.id))
	})
	return found
}

func isRunning(c *conversation) bool { return c.turn != nil }
func isPending(c *conversation) bool { return len(c.draft) > 0 }

// A signal wakes all who wait for the next change. The zero value is ready.
type signal struct {
	mu      sync.Mutex
	channel chan struct{}
}

func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.channel == nil {
		s.channel = make(chan struct{})
	}
	return s.channel
}

func (s *signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.channel != nil {
		close(s.channel)
		s.channel = nil
	}
}
