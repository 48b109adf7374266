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
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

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

	restoring singleflight.Group // every operation on what is stored passes it first
	restored  atomic.Bool

	landing    sync.Mutex       // one landing at a time, since drafts may share a file
	unfinished *journal.Landing // one that failed, and could not be taken back either; guarded by landing

	mu            sync.Mutex // guards the fields below, and the state of each conversation and turn
	conversations map[string]*conversation
	editors       map[string]Editor
	steps         steps
	lastStep      int64
	inherited     int64    // the last step of earlier daemons
	problem       string   // why landings cannot go on
	grants        []string // the approvals that hold for the workspace
	findings      findings
}

// Open resumes the stored conversations with their pending drafts, and settles a landing that a crash cut short.
// If the store is on a server that does not answer, it keeps trying in the background.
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
	a.running.Go(func() {
		err := a.restore()
		for restored <- err; err != nil && a.store.Shared(); err = a.restore() {
			select {
			case <-a.poll():
			case <-a.life.Done():
				return
			}
		}
	})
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

// restore takes up what the last daemon left, unless that is done. Callers that come together share one attempt.
func (a *Agent) restore() error {
	if a.restored.Load() {
		return nil
	}
	_, err, _ := a.restoring.Do("", func() (any, error) { return nil, a.takeUp() })
	return err
}

func (a *Agent) takeUp() error {
	if a.restored.Load() { // by an attempt that ended just now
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
	a.inherited = a.lastStep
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
	a.restored.Store(true)
	a.changed.fire()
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
