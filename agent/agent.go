// Package agent runs conversations against a workspace.
//
// Every door calls the same operations here, and this package knows none of
// them. It guarantees that an event is stored before it is announced, that every
// call gets a result, and that a file changes only when a hunk lands.
//
// # Reading guide
//
// The loop is turn.go. A turn begins in start.go and ends in ending.go, and a step is:
//
//	ask.go       one request; attempts.go retries it, and remember.go makes the history fit
//	calls.go     the calls: admit.go is the guard, and approval.go asks the user
//	edits.go     the one write path, into the draft; commands.go runs in the shadow
//	briefing.go  what the model is told unasked
//	verify.go    the checks, after its last word
//
// What outlasts a turn:
//
//	conversation.go  the log; ledger.go and record.go follow from it, and store.go keeps it
//	pending.go       the draft as it stands; review.go and accept.go decide on it
//	landing.go       the only way into the user's files; undo.go and rewind.go go back along it
//	settle.go        a landing that was cut short
//
// Workers (teamwork.go) and learning (learning.go) are built on those. Every
// other file is one operation that doors call, or a part of one of the above.
package agent

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"jarvis/agent/event"
	"jarvis/agent/internal/journal"
	"jarvis/agent/learn"
	"jarvis/agent/shadow"
	"jarvis/index"
)

// Options say what an agent works with.
type Options struct {
	Workspace   *index.Workspace
	Store       Store
	Logger      *slog.Logger
	JournalDir  string // must outlast the process
	MaxUndos    int    // how many landings are remembered
	MaxExchange int    // the size of an import or export, in bytes
	Shadows     shadow.Options
	OutputDir   string // for the output of commands that the model may page through
	// Fault, if set, is called before each write of a landing, and may fail it. It is for tests.
	Fault func(operation string) error
}

// An Agent holds the conversations of one workspace.
type Agent struct {
	workspace    *index.Workspace
	store        Store
	logger       *slog.Logger
	journal      journal.Journal
	shadows      *shadow.Pool
	outputDir    string
	maxUndos     int
	maxExchange  int
	life         context.Context
	end          context.CancelFunc
	running      sync.WaitGroup
	changed      signal
	todosChanged signal
	library      *learn.Library
	learning     atomic.Int64 // the reviews and the background work that have not been learnt from yet
	learnt       signal

	restoring sync.Mutex // every operation on what is stored passes it first
	restored  bool

	landing    sync.Mutex       // one landing at a time, since drafts may share a file
	unfinished *journal.Landing // one that failed, and could not be taken back either; guarded by landing

	mu            sync.Mutex // guards the fields below, and the state of each conversation and turn
	conversations map[string]*conversation
	editors       map[string]Editor
	steps         steps
	lastStep      int64
	problem       string   // why landings cannot go on
	grants        []string // the approvals that hold for the workspace
	findings      findings
}

// Open resumes the stored conversations with their pending drafts, and settles a landing that a crash cut short.
// If the store is on a server that does not answer, that waits for the first operation that finds it back.
func Open(ctx context.Context, o Options) (*Agent, error) {
	a := &Agent{
		workspace: o.Workspace, store: o.Store, logger: o.Logger, maxUndos: o.MaxUndos, maxExchange: o.MaxExchange,
		journal:       journal.Journal{Root: o.Workspace.Root(), Dir: o.JournalDir, MaxBytes: o.Workspace.Limits().SearchedBytes, Fault: o.Fault},
		conversations: map[string]*conversation{}, editors: map[string]Editor{}, outputDir: o.OutputDir,
		library: learn.NewLibrary(o.Store),
	}
	a.shadows = shadow.NewPool(o.Shadows, a.changed.fire)
	a.life, a.end = context.WithCancel(context.WithoutCancel(ctx))
	restored := make(chan error, 1)
	a.running.Go(func() { restored <- a.restore() })
	select {
	case err := <-restored:
		if err != nil && !a.store.Shared() {
			a.Close()
			return nil, err
		}
	case <-a.poll():
	}
	return a, nil
}

// restore takes up what the last daemon left, unless that is done.
func (a *Agent) restore() error {
	a.restoring.Lock()
	defer a.restoring.Unlock()
	if a.restored {
		return nil
	}
	history, err := a.store.Steps(a.life)
	if err != nil {
		return err
	}
	grants, err := a.store.Grants(a.life)
	if err != nil {
		return err
	}
	a.mu.Lock()
	a.steps, a.grants, a.lastStep = history, grants, slices.Max(append(steps(history).numbers(), 0))
	a.mu.Unlock()
	if err := a.readStore(); err != nil {
		return err
	}
	_ = a.settle() // Problems has it, and all but landing works meanwhile
	for _, c := range a.all() {
		if err := c.recover(); err != nil { // its next use tries again
			a.logger.Warn("cannot close a broken turn", "conversation", c.id, "error", err)
		}
	}
	for _, c := range a.workers("") {
		if c.summary().Open || len(c.stored()) > 0 { // its subtask begins afresh
			c.dismiss()
		}
	}
	a.inBackground(func(ctx context.Context) { a.warn(a.library.Load(ctx)) })
	a.restored = true
	return nil
}

// Close cancels the running turns, waits until each has recorded its end, and ends the jobs.
func (a *Agent) Close() {
	a.mu.Lock()
	a.end()
	a.mu.Unlock()
	a.running.Wait()
	for _, c := range a.all() {
		c.browser.Close()
	}
	a.shadows.Close()
}

// Changed is closed when a turn or a job next begins or ends, or an approval or a draft changes.
func (a *Agent) Changed() <-chan struct{} { return a.changed.next() }

// Busy reports whether a turn is running.
func (a *Agent) Busy() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.where(isRunning)) > 0
}

// A long log is read in pieces, so that no frame grows with it.
const maxEventsRead = 256

// Events returns a conversation's next events after a number, waiting until there is
// one. The log is the only queue, so a slow reader costs the daemon nothing.
func (a *Agent) Events(ctx context.Context, id string, after int64) ([]event.Event, error) {
	for {
		c, err := a.lookUp(id)
		if err != nil && id != "" {
			c, err = a.named(id)
		}
		if err != nil {
			return nil, err
		}
		grown := c.grown.next()
		if events, err := c.eventsAfter(after, maxEventsRead); len(events) > 0 || err != nil {
			return untilImages(events), err
		}
		if err := c.recover(); err != nil {
			return nil, err
		}
		select {
		case <-grown:
		case <-a.poll():
			_ = a.catchUp() // a lost store is for its writers to report
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// untilImages ends a list after the first event with images, since few of those fill a frame.
func untilImages(events []event.Event) []event.Event {
	for i, e := range events {
		_, images := promptOf(e.Data)
		if result, _ := e.Data.(event.ToolEnd); len(images)+len(result.Images) > 0 {
			return events[:i+1]
		}
	}
	return events
}

// find returns a conversation. The caller holds a.mu, as for where.
func (a *Agent) find(id string) (*conversation, error) {
	if c := a.conversations[id]; c != nil {
		return c, nil
	}
	return nil, NotFound.Errorf("this workspace has no conversation %q; `jarvis conversations` lists them", id)
}

func (a *Agent) lookUp(id string) (*conversation, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.find(id)
}

// named returns a conversation as it is stored now, or if id is "" the one prompted last.
func (a *Agent) named(id string) (*conversation, error) {
	if err := a.catchUp(); err != nil {
		return nil, err
	}
	if id != "" {
		return a.lookUp(id)
	}
	if all := a.all(); len(all) > 0 {
		return all[0], nil
	}
	return nil, NotFound.Errorf("this workspace has no conversation yet; begin one with `jarvis run`")
}

// usersOwn is named, for an operation that a worker's conversation does not allow.
func (a *Agent) usersOwn(id string) (*conversation, error) {
	c, err := a.named(id)
	if err == nil && c.summary().Worker.Parent != "" {
		return nil, c.summary().notTheUsers()
	}
	return c, err
}

func (a *Agent) all() []*conversation {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.where(func(*conversation) bool { return true })
}

// where returns the user's conversations that pass a test, the one prompted last first. Other agents' come at the end, so that none is taken for the user's latest.
func (a *Agent) where(test func(*conversation) bool) []*conversation {
	found := slices.DeleteFunc(slices.Collect(maps.Values(a.conversations)), func(c *conversation) bool { return c.isWorker() || !test(c) })
	slices.SortFunc(found, func(x, y *conversation) int {
		switch {
		case x.record.Lent && !y.record.Lent:
			return 1
		case y.record.Lent && !x.record.Lent:
			return -1
		}
		return cmp.Or(y.record.Prompted.Compare(x.record.Prompted), cmp.Compare(x.id, y.id))
	})
	return found
}

func isRunning(c *conversation) bool { return c.turn != nil }
func isPending(c *conversation) bool { return len(c.draft) > 0 }
