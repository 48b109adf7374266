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
	"jarvis/agent/prompt"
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
		running, full := isRunning(c), len(c.record.Queue) >= maxQueued
		a.mu.Unlock()
		if !running {
			return errIdle
		} else if full {
			return fmt.Errorf("%d prompts are queued already; wait, or drop them with `jarvis cancel --queued`", maxQueued)
		}
		// A prompt that must change nothing cannot join a turn that may.
		steers := r.Steer && !r.Plan && r.Settings.Mode != guard.Deny
		content := guard.Redactor(r.Settings.Environ)(r.Prompt)
		if err := c.store(updateOf(event.Queued{Content: content, Images: r.Images, Approval: string(r.Settings.Mode), Plan: r.Plan, Steer: steers})); err != nil {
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
	for at := t.Queued; t.Queued != 0; {
		events, err := a.Events(ctx, t.Conversation, at)
		if err != nil {
			return Turn{}, err
		}
		for _, e := range events {
			taken, held := int64(0), e.EndsTurn()
			switch data := e.Data.(type) {
			case event.UserMessage:
				taken = data.Queued
			case event.Steer:
				taken = data.Queued
			case event.Done:
				held = data.Outcome != event.Completed
			case event.Unqueued:
				if slices.Contains(data.Queued, t.Queued) {
					return Turn{}, errUnqueued
				}
			}
			if taken == t.Queued {
				return Turn{Conversation: t.Conversation, After: at}, nil
			} else if held {
				return Turn{}, fmt.Errorf("the turn before it did not complete, so the prompt stays queued; run it with `jarvis run --conversation %s`, or drop it with `jarvis cancel --queued`", t.Conversation)
			}
			at = e.Seq
		}
	}
	return t, nil
}

// Unqueue withdraws some of a conversation's queued prompts, by default all, and returns them.
func (a *Agent) Unqueue(id string, seqs []int64) (dropped []Waiting, err error) {
	c, err := a.named(id)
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
			return fmt.Errorf("that is not queued in conversation %s; `jarvis status` lists what is", c.id)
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
			if w.Steer && w.Seq > c.lastPrompt {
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

// advance begins the turn of the first queued prompt, if there is one.
func (t *turn) advance() {
	c := t.conversation
	next, ok, err := c.firstQueued(t.Request)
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

// firstQueued returns the request for the first queued prompt. Keys are never stored, so one from
// before a restart takes its settings from another request, and the stricter of their modes.
func (c *conversation) firstQueued(other Request) (next Request, ok bool, err error) {
	c.agent.mu.Lock()
	record := c.record
	maps.DeleteFunc(c.waiting, func(seq int64, _ Request) bool { return !record.queues(seq) })
	if len(record.Queue) == 0 {
		c.agent.mu.Unlock()
		return next, false, nil
	}
	seq := record.Queue[0].Seq
	next, known := c.waiting[seq]
	c.agent.mu.Unlock()
	if !known {
		log, err := c.read()
		if err != nil {
			return next, false, err
		}
		queued := after(log.stored, seq-1)[0].Data.(event.Queued)
		next = Request{Prompt: queued.Content, Images: queued.Images, Plan: queued.Plan, Settings: other.Settings, Editor: other.Editor, Attended: other.Attended}
		next.Settings.Mode = next.Settings.Mode.AtMost(guard.Mode(queued.Approval))
	}
	next.Conversation, next.queued, next.Queue, next.Steer = c.id, seq, false, false
	return next, true, nil
}

// resume begins a turn that has no prompt of its own.
func (a *Agent) resume(ctx context.Context, r Request) (Turn, error) {
	if r.Conversation == "" && !r.Continue || len(r.Images) > 0 {
		return Turn{}, errors.New("the prompt is empty; say what Jarvis should do")
	}
	c, err := a.named(r.Conversation)
	if err == nil {
		err = c.recover()
	}
	if err != nil {
		return Turn{}, err
	}
	a.mu.Lock()
	record := c.record
	if r.Focus, r.comment = c.focus, c.comment; !record.Open {
		c.waiting = nil // the queue now runs with the settings of who resumes it
	}
	a.mu.Unlock()
	r.Conversation, r.resumes, r.Queue, r.Steer = c.id, true, false, false
	switch {
	case record.Open:
		return Turn{}, c.inProgress()
	case record.Offer == event.CarryOut:
		r.Prompt, r.Plan = prompt.CarryOut, false
	case record.Offer == event.GoOn:
		// What was to change nothing still changes nothing.
		if r.Prompt, r.Plan = prompt.GoOn, r.Plan || record.Plan; record.Mode == guard.Deny {
			r.Settings.Mode = guard.Deny
		}
	default:
		var queued bool
		if r, queued, err = c.firstQueued(r); !queued {
			return Turn{}, cmp.Or(err, fmt.Errorf("conversation %s has nothing to go on with; give a prompt", c.id))
		}
	}
	return a.Start(ctx, r)
}
