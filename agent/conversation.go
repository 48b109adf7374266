package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/event"
)

// A conversation is a log of events, and the state that follows from it.
// Its locks are taken in the order editing, Agent.landing, logging, Agent.mu.
type conversation struct {
	agent *Agent
	id    string
	grown signal
	known knownTexts

	editing sync.Mutex // held from reading the draft until its replacement is stored

	logging sync.Mutex    // guards the fields below
	events  []event.Event // while loaded; includes pieces of streams, which are never stored
	loaded  bool
	seq     int64

	// Guarded by Agent.mu.
	record   Record
	draft    draft.Draft
	turn     *turn
	followed bool   // a goroutine keeps its jobs' shadow up to date
	anchor   string // the text in which record.Origin was a line; "" after a restart
}

// A crash loses the pieces of a stream, but a client may have seen their
// numbers. The events that close the broken turn are numbered past them.
const crashGap = 1 << 24

func (a *Agent) newConversation() *conversation {
	id := strings.ToLower(rand.Text()[:10])
	return &conversation{agent: a, id: id, record: Record{ID: id}, loaded: true}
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
	c.logging.Lock()
	defer c.logging.Unlock()
	if err := c.load(); err != nil {
		return err
	}
	return c.store(u)
}

func (c *conversation) store(u Update) error {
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
	if _, checked := u.Event.Data.(event.CheckResult); checked || len(u.Files) > 0 {
		c.draft = c.draft.With(u.Files...)
		defer a.changed.fire()
	}
	a.mu.Unlock()
	c.announce(u.Event)
	return nil
}

// stream announces an event that is not stored. Only a running turn calls it.
func (c *conversation) stream(data event.Data) {
	c.logging.Lock()
	defer c.logging.Unlock()
	c.announce(event.Event{Seq: c.seq + 1, Time: time.Now().UTC(), Data: data})
}

func (c *conversation) announce(e event.Event) {
	c.events, c.seq = append(c.events, e), e.Seq
	c.grown.fire()
}

// eventsAfter returns a part of the log, which the caller must not change.
func (c *conversation) eventsAfter(seq int64) ([]event.Event, error) {
	c.logging.Lock()
	defer c.logging.Unlock()
	err := c.load()
	first := sort.Search(len(c.events), func(i int) bool { return c.events[i].Seq > seq })
	return slices.Clip(c.events[first:]), err
}

// live returns the events that count: all but those that were rewound.
func (c *conversation) live() ([]event.Event, error) {
	events, err := c.eventsAfter(0)
	return withoutRewound(events), err
}

// load reads the log unless it is in memory, and closes a turn that a crash left open.
func (c *conversation) load() error {
	if c.loaded {
		return nil
	}
	events, err := c.agent.store.Events(context.WithoutCancel(c.agent.life), c.id)
	if err != nil {
		return fmt.Errorf("cannot read conversation %s: %w", c.id, err)
	}
	if c.events = events; len(events) > 0 {
		c.seq = events[len(events)-1].Seq
	}
	if turnIsOpen(events) {
		c.seq += crashGap
		for _, id := range unanswered(events) {
			if err := c.store(updateOf(event.ToolEnd{ID: id, Error: true, Content: "interrupted: Jarvis stopped before this call had a result. It may have run in part, and was not run again."})); err != nil {
				return err
			}
		}
		if err := c.store(updateOf(event.Error{Message: "Jarvis stopped during this turn; go on with `jarvis run --conversation " + c.id + "`"})); err != nil {
			return err
		}
	}
	c.loaded = true
	return nil
}

// unload frees the log of a conversation with no running turn.
func (c *conversation) unload() {
	c.logging.Lock()
	defer c.logging.Unlock()
	c.agent.mu.Lock()
	defer c.agent.mu.Unlock()
	if c.turn == nil {
		c.events, c.loaded = nil, false
		c.known.clear()
	}
}

func turnIsOpen(events []event.Event) bool {
	for _, e := range slices.Backward(events) {
		if _, begins := e.Data.(event.UserMessage); begins || e.EndsTurn() {
			return begins
		}
	}
	return false
}

func unanswered(events []event.Event) []string {
	var ids []string
	for _, e := range events {
		switch data := e.Data.(type) {
		case event.AssistantMessage:
			for _, call := range data.ToolCalls {
				ids = append(ids, call.ID)
			}
		case event.ToolEnd:
			ids = slices.DeleteFunc(ids, func(id string) bool { return id == data.ID })
		}
	}
	return ids
}
