package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Daemons that share a store take turns at a conversation. Each claims it before
// it writes, and then catches up, so that it never builds on an old draft.

// A watcher of a shared store looks this often for what other daemons have done.
const pollInterval = time.Second

// poll returns a channel that receives when it is time to look again, if that is ever needed.
func (a *Agent) poll() <-chan time.Time {
	if !a.store.Shared() {
		return nil
	}
	return time.After(pollInterval)
}

// catchUp takes in what other daemons have stored.
func (a *Agent) catchUp() error {
	if !a.store.Shared() {
		return nil
	}
	if err := a.restore(); err != nil {
		return err
	}
	return a.readStore()
}

func (a *Agent) readStore() error {
	ctx := context.WithoutCancel(a.life)
	known := map[string]int64{}
	a.mu.Lock()
	for id, c := range a.conversations {
		known[id] = c.record.Seq
	}
	a.mu.Unlock()
	records, err := a.store.Records(ctx)
	if err != nil {
		return err
	}
	var newer []Record
	for _, record := range records {
		if record.Seq > known[record.ID] {
			newer = append(newer, record)
		}
		delete(known, record.ID)
	}
	for id, seq := range known {
		if seq > 0 { // or else it is about to be stored
			a.forget(id)
		}
	}
	if len(newer) == 0 {
		return nil
	}
	drafts, err := a.store.Drafts(ctx)
	if err != nil {
		return err
	}
	defer a.changed.fire()
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, record := range newer {
		if a.conversations[record.ID] == nil {
			a.conversations[record.ID] = &conversation{agent: a, id: record.ID}
		}
		if c := a.conversations[record.ID]; record.Seq > c.record.Seq && !c.held { // or a writer that has lost its claim would build on the new one's log
			c.record, c.draft = record, drafts[record.ID]
		}
	}
	return nil
}

// hold keeps other daemons out until letGo. The caller holds c.logging, as for letGo.
func (c *conversation) hold() (err error) {
	if c.holders > 0 {
		c.holders++
		return nil
	}
	c.unclaim, err = c.agent.store.Claim(context.WithoutCancel(c.agent.life), c.id)
	if errors.Is(err, ErrClaimed) {
		return fmt.Errorf("turn in progress in conversation %s: %w; wait for it, or stop it on that machine", c.id, err)
	} else if err != nil {
		return err
	}
	c.holders++
	if c.agent.store.Shared() {
		err = c.agent.readStore() // not catchUp, since restore holds conversations too
	}
	if err == nil && c.summary().Seq > 0 {
		_, err = c.agent.lookUp(c.id) // it may have been deleted
	}
	if c.setHeld(true); err == nil {
		err = c.mend()
	}
	if err != nil {
		c.letGo()
	}
	return err
}

func (c *conversation) letGo() {
	if c.holders--; c.holders == 0 {
		c.setHeld(false)
		c.unclaim()
	}
}

func (c *conversation) setHeld(held bool) {
	c.agent.mu.Lock()
	defer c.agent.mu.Unlock()
	c.held = held
}

// watchClaim stops a turn whose conversation another daemon has taken, as it can when the server drops a connection.
func (t *turn) watchClaim(ctx context.Context) {
	for c := t.conversation; ; {
		select {
		case <-t.agent.poll():
		case <-ctx.Done():
			return
		}
		records, _ := t.agent.store.Records(ctx) // a lost store is for the next write to report
		c.logging.Lock()                         // so that no write of our own is half done
		own := c.summary().Seq
		c.logging.Unlock()
		if slices.ContainsFunc(records, func(r Record) bool { return r.ID == c.id && r.Seq > own }) {
			t.cancel(ErrBehind)
		}
	}
}

// claim is hold for work that does not keep c.logging.
func (c *conversation) claim() (release func(), err error) {
	c.logging.Lock()
	defer c.logging.Unlock()
	return func() {
		c.logging.Lock()
		defer c.logging.Unlock()
		c.letGo()
	}, c.hold()
}

// edit makes the caller the only one who changes the draft, in any daemon.
func (c *conversation) edit() (done func(), err error) {
	c.editing.Lock()
	release, err := c.claim()
	if err != nil {
		c.editing.Unlock()
		return nil, err
	}
	return func() { release(); c.editing.Unlock() }, nil
}
