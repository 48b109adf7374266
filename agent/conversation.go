package agent

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"sync"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/index/text"
)

// A conversation is a log of events, and the state that follows from it.
// Its locks are taken in the order editing, Agent.landing, logging, Agent.mu.
type conversation struct {
	agent *Agent
	id    string
	grown signal

	editing sync.Mutex // held from reading the draft until its replacement is stored

	logging sync.Mutex    // guards the fields below
	events  []event.Event // while loaded; includes pieces of streams, which are never stored
	loaded  bool
	seq     int64

	// Guarded by Agent.mu.
	record Record
	draft  draft.Draft
	turn   *turn
	anchor string // the text in which record.Origin was a line; "" after a restart
}

const (
	maxTitle = 72
	// A crash loses the pieces of a stream, but a client may have seen their
	// numbers. The events that close the broken turn are numbered past them.
	crashGap = 1 << 24
)

// append stores an event together with the draft files that it changes, then announces it.
func (c *conversation) append(data event.Data, files ...draft.File) error {
	c.logging.Lock()
	defer c.logging.Unlock()
	if err := c.load(); err != nil {
		return err
	}
	return c.store(data, files)
}

func (c *conversation) store(data event.Data, files []draft.File) error {
	a := c.agent
	e := event.Event{Seq: c.seq + 1, Time: time.Now().UTC(), Data: data}
	a.mu.Lock()
	record := c.record.after(e)
	a.mu.Unlock()
	// A cancelled turn must still record how it ended.
	if err := a.store.Append(context.WithoutCancel(a.life), record, e, files); err != nil {
		return fmt.Errorf("cannot store the conversation: %w", err)
	}
	a.mu.Lock()
	c.record, c.draft = record, c.draft.With(files...)
	a.mu.Unlock()
	c.announce(e)
	if len(files) > 0 {
		a.changed.fire()
	}
	return nil
}

func (r Record) after(e event.Event) Record {
	switch data := e.Data.(type) {
	case event.UserMessage:
		if r.Prompted, r.Origin = e.Time, data.Origin; r.Title == "" {
			r.Title = text.Abridge(data.Content, maxTitle)
		}
	case event.DraftUpdate:
		if data.Cause == event.Proposed {
			r.Drafted = e.Time
		}
	}
	return r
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
			if err := c.store(event.ToolEnd{ID: id, Error: true, Content: "interrupted: Jarvis stopped before this call had a result. It may have run in part, and was not run again."}, nil); err != nil {
				return err
			}
		}
		if err := c.store(event.Error{Message: "Jarvis stopped during this turn; go on with `jarvis run --conversation " + c.id + "`"}, nil); err != nil {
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
