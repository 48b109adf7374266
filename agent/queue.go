package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"jarvis/agent/event"
	"jarvis/agent/guard"
)

// Each is in the conversation's record, which is written with every event.
const maxQueued = 50

var (
	errIdle     = errors.New("the turn has ended")
	errUnqueued = errors.New("the prompt was taken out of the queue")
)

// enqueue stores a prompt for the running turn, or for after it.
func (c *conversation) enqueue(r Request) (queued Turn, err error) {
	a := c.agent
	defer a.changed.fire()
	err = c.writing(func() error {
		a.mu.Lock()
		running, full := c.turn, len(c.record.Queue) >= maxQueued
		a.mu.Unlock()
		if running == nil {
			return errIdle
		} else if full {
			return Conflict.Errorf("%d prompts are queued already; wait, or drop them with `jarvis cancel --queued`", maxQueued)
		}
		// A prompt that must change nothing cannot join a turn that may, nor one for a team a turn that has none. One that misses its turn gets no more rights than it would have had there.
		steers := r.Steer && (!r.Plan || running.Plan) && (!r.Team || running.Team) && r.Settings.Mode != guard.Deny
		if r.Settings.Restricted && running.Settings.Mode.AtMost(r.Settings.Mode) != running.Settings.Mode {
			steers = false
		}
		if steers {
			r.Plan, r.Settings.Mode = running.Plan, r.Settings.Mode.AtMost(running.Settings.Mode)
		}
		if err := c.store(updateOf(event.Queued{
			Content: guard.Redactor(r.Settings.Environ)(r.Prompt), Images: r.Images, Approval: string(r.Settings.Mode), Plan: r.Plan, Team: r.Team, Choices: r.Flags.Choices, Steer: steers,
		})); err != nil {
			return err
		}
		queued = Turn{c.id, c.seq, c.seq}
		a.mu.Lock()
		defer a.mu.Unlock()
		if c.waiting == nil {
			c.waiting = map[int64]Request{}
		}
		c.waiting[c.seq] = r
		return nil
	})
	return queued, err
}

// Await waits until a queued prompt begins a turn or steers one, and returns that.
func (a *Agent) Await(ctx context.Context, t Turn) (Turn, error) {
	for at, failed := t.Queued, false; t.Queued != 0; {
		events, err := a.Events(ctx, t.Conversation, at)
		if err != nil {
			return Turn{}, err
		}
		for _, e := range events {
			var taken int64
			switch data := e.Data.(type) {
			case event.UserMessage:
				taken, failed = data.Queued, false
			case event.Steer:
				taken = data.Queued
			case event.Error: // that of a prompt which cannot begin is not stored, so the record does not show it
				failed = true
			}
			if taken == t.Queued {
				return Turn{Conversation: t.Conversation, After: at}, nil
			}
			at = e.Seq
		}
		c, err := a.named(t.Conversation)
		if err != nil {
			return Turn{}, err
		}
		switch now := c.summary(); {
		case now.Seq > at: // a prompt that was held may have run since
		case !now.queues(t.Queued):
			return Turn{}, errUnqueued
		case failed || now.holds(t.Queued):
			return Turn{}, fmt.Errorf("the turn before it did not complete, so the prompt stays queued; run it with `jarvis run --conversation %s`, or drop it with `jarvis cancel --queued`", t.Conversation)
		}
	}
	return t, nil
}

// Unqueue withdraws some of a conversation's queued prompts, by default all, and returns them.
func (a *Agent) Unqueue(id string, seqs []int64) (dropped []Waiting, err error) {
	c, err := a.usersOwn(id)
	if err != nil {
		return nil, err
	}
	defer a.changed.fire()
	err = c.writing(func() error {
		var gone event.Unqueued
		for _, w := range c.summary().Queue {
			if len(seqs) == 0 || slices.Contains(seqs, w.Seq) {
				dropped, gone.Queued = append(dropped, w), append(gone.Queued, w.Seq)
			}
		}
		if len(dropped) == 0 {
			return NotFound.Errorf("that is not queued in conversation %s; `jarvis status` lists what is", c.id)
		}
		return c.store(updateOf(gone))
	})
	return dropped, err
}

// steer gives the model the prompts that came for this turn, and reports whether there were any.
func (t *turn) steer() (steered bool, err error) {
	c := t.conversation
	err = c.writing(func() error {
		for _, w := range c.summary().Queue {
			if t.isSteeredBy(w) {
				content, images := promptOf(after(c.log.stored, w.Seq-1)[0].Data)
				if err := c.store(updateOf(event.Steer{Content: content, Images: images, Queued: w.Seq})); err != nil {
					return err
				}
				steered = true
				t.agent.changed.fire()
			}
		}
		return nil
	})
	return steered, err
}

func (t *turn) isSteeredBy(w Waiting) bool { return w.Steer && (w.Seq > t.follows || t.resumes) }

// advance begins the turn of the first queued prompt, if there is one.
func (t *turn) advance() {
	c := t.conversation
	next, ok, err := c.firstOf(c.summary().due(), t.Request)
	if ok {
		_, err = t.agent.Start(t.agent.life, next)
	}
	switch {
	case errors.Is(err, errUnqueued):
		t.advance()
	case err != nil && !errors.Is(err, errInProgress): // a turn that got in first advances at its own end
		c.stream(event.Error{Message: "a queued prompt cannot begin: " + t.redact(err.Error())})
	}
}

// firstOf returns the request for the first of some queued prompts. Keys are never stored, so one that was held
// takes its settings from another request, and the stricter of their modes.
func (c *conversation) firstOf(queue []Waiting, other Request) (next Request, ok bool, err error) {
	c.agent.mu.Lock()
	maps.DeleteFunc(c.waiting, func(seq int64, _ Request) bool { return !c.record.queues(seq) })
	if len(queue) == 0 {
		c.agent.mu.Unlock()
		return next, false, nil
	}
	seq := queue[0].Seq
	next, known := c.waiting[seq]
	c.agent.mu.Unlock()
	if !known {
		log, err := c.read()
		if err != nil {
			return next, false, err
		}
		queued := after(log.stored, seq-1)[0].Data.(event.Queued)
		next = Request{Prompt: queued.Content, Images: queued.Images, Plan: queued.Plan || other.Plan, Team: queued.Team, Flags: other.Flags, Editor: other.Editor, Attended: other.Attended}
		if err := next.choose(over(queued.Choices, other.Flags.Choices), other.Settings.Mode.AtMost(guard.Mode(queued.Approval))); err != nil {
			return next, false, err
		}
	}
	next.Conversation, next.queued, next.Queue, next.Steer = c.id, seq, false, false
	return next, true, nil
}

// over fills what c leaves open from earlier choices.
func over(c, earlier event.Choices) event.Choices {
	if c.Provider == "" || c.Provider == earlier.Provider { // a model's name means nothing to another provider
		c.Provider, c.Model = earlier.Provider, cmp.Or(c.Model, earlier.Model)
	}
	c.ReasoningEffort = cmp.Or(c.ReasoningEffort, earlier.ReasoningEffort)
	c.NoProjectContext, c.NoGitRead = c.NoProjectContext || earlier.NoProjectContext, c.NoGitRead || earlier.NoGitRead
	return c
}
