package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/internal/browser"
	"jarvis/agent/internal/news"
	"jarvis/agent/prompt"
)

// A conversation is a log of events, and the state that follows from it.
// Its locks are taken in the order editing, Agent.landing, logging, Agent.mu.
type conversation struct {
	agent *Agent
	id    string
	grown signal
	known news.Texts

	browser browser.Browser

	editing sync.Mutex // held from reading the draft until its replacement is stored

	logging    sync.Mutex    // guards the fields below
	log        *ledger       // while loaded
	pieces     []event.Event // of the last two turns' streams, which are announced and never stored
	seq        int64
	lastPrompt int64  // the number that the latest turn's events follow
	holders    int    // that need other daemons kept out
	unclaim    func() // lets those in again
	unstored   string // the error that ended the last turn, if the store would not take it

	// Guarded by Agent.mu.
	record Record
	draft  draft.Draft
	seed   draft.Draft // of a worker: the lead's draft, as it was copied into this one
	turn   *turn
	held   bool     // holders is above 0
	window struct { // as the service named it
		model  string
		tokens int
	}
	followed bool              // a goroutine keeps its jobs' shadow up to date
	anchor   string            // the text in which record.Origin was a line; "" after a restart
	focus    *prompt.Focus     // of the latest turn, for one that resumes it
	comment  string            // likewise, its instruction if that was a comment
	settings *Settings         // likewise, for learning from its review
	waiting  map[int64]Request // what this daemon knows of the queued prompts
}

func (a *Agent) newConversation(id string) *conversation {
	id = cmp.Or(id, strings.ToLower(rand.Text()[:10]))
	return &conversation{agent: a, id: id, record: Record{ID: id}, log: newLedger(nil)}
}

func (c *conversation) summary() Record {
	c.agent.mu.Lock()
	defer c.agent.mu.Unlock()
	return c.record
}

// append stores an event, then announces it.
func (c *conversation) append(data event.Data) error { return c.commit(updateOf(data)) }

func updateOf(data event.Data) Update { return Update{Event: event.Event{Data: data}} }

// commit is append for an event that changes more than the log.
func (c *conversation) commit(u Update) error {
	return c.writing(func() error { return c.store(u) })
}

// writing runs work as the only writer of the log, in any daemon.
func (c *conversation) writing(work func() error) error {
	c.logging.Lock()
	defer c.logging.Unlock()
	if err := c.hold(); err != nil {
		return err
	}
	defer c.letGo()
	return work()
}

// store is commit for a caller that is writing.
func (c *conversation) store(u Update) error {
	if err := c.load(); err != nil {
		return err
	}
	a := c.agent
	u.Event.Seq, u.Event.Time = c.seq+1, time.Now().UTC()
	a.mu.Lock()
	u.After = c.record.Seq
	record := c.record.after(u.Event, len(c.draft) == 0)
	if u.Step != nil {
		u.Step.Seq = cmp.Or(u.Step.Seq, u.Event.Seq)
		u.Forget = append(u.Forget, a.steps.after(u).outgrown(a.maxUndos)...)
	}
	a.mu.Unlock()
	// A cancelled turn must still record how it ended.
	if err := a.store.Append(context.WithoutCancel(a.life), record, u); err != nil {
		return fmt.Errorf("cannot store the conversation: %w", err)
	}
	a.mu.Lock()
	if c.record = record; u.Step != nil || len(u.Forget) > 0 {
		a.steps = a.steps.after(u)
	}
	if len(u.Grants) > 0 {
		a.grants = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.grants, u.Grants))))
	}
	if _, checked := u.Event.Data.(event.CheckResult); checked || len(u.Files) > 0 || u.Step != nil {
		c.draft = c.draft.With(u.Files...)
		defer a.changed.fire()
	}
	a.mu.Unlock()
	c.log.add(u.Event)
	c.seq = u.Event.Seq
	c.grown.fire()
	return nil
}

// stream announces an event that is not stored.
func (c *conversation) stream(data event.Data) {
	c.logging.Lock()
	defer c.logging.Unlock()
	c.announce(data)
}

func (c *conversation) announce(data event.Data) {
	c.seq++
	c.pieces = append(c.pieces, event.Event{Seq: c.seq, Time: time.Now().UTC(), Data: data})
	c.grown.fire()
}

// eventsAfter returns the next events, stored or not, up to a number of them.
func (c *conversation) eventsAfter(seq int64, limit int) ([]event.Event, error) {
	c.logging.Lock()
	defer c.logging.Unlock()
	if err := c.load(); err != nil {
		return nil, err
	}
	stored, pieces := after(c.log.stored, seq), after(c.pieces, seq)
	events := slices.Concat(stored[:min(len(stored), limit)], pieces[:min(len(pieces), limit)])
	slices.SortFunc(events, func(x, y event.Event) int { return cmp.Compare(x.Seq, y.Seq) })
	return events[:min(len(events), limit)], nil
}

// read returns the log as it stands. The caller must not change it, nor use its map.
func (c *conversation) read() (ledger, error) {
	c.logging.Lock()
	defer c.logging.Unlock()
	if err := c.load(); err != nil {
		return ledger{}, err
	}
	return *c.log, nil
}

// claimID is ledger.claim. Only a running turn calls it, so the log is loaded.
func (c *conversation) claimID(id string) string {
	c.logging.Lock()
	defer c.logging.Unlock()
	return c.log.claim(id)
}

// load reads as much of the log as is not in memory.
func (c *conversation) load() error {
	var last int64
	if c.log != nil {
		if last = c.log.last(); last >= c.summary().Seq {
			return nil
		}
	}
	events, err := c.agent.store.Events(context.WithoutCancel(c.agent.life), c.id, last)
	switch {
	case err != nil:
		return fmt.Errorf("cannot read conversation %s: %w", c.id, err)
	case last == 0:
		c.log = newLedger(events)
	case len(events) > 0 && events[0].Time.Equal(c.log.stored[len(c.log.stored)-1].Time):
		for _, e := range events[1:] {
			c.log.add(e)
		}
	default: // another daemon has deleted it, and made one with the same id
		c.log = nil
		return c.load()
	}
	c.seq = max(c.seq, c.log.last())
	return nil
}

// unload frees the log of a conversation with no running turn, and what only its review needs once that is over.
func (c *conversation) unload() {
	c.logging.Lock()
	defer c.logging.Unlock()
	c.agent.mu.Lock()
	defer c.agent.mu.Unlock()
	if c.turn == nil {
		c.log, c.pieces = nil, nil
		c.known.Clear()
	}
	if c.turn == nil && !isPending(c) {
		c.anchor, c.settings = "", nil
	}
}
