package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"jarvis/agent/event"
)

// live runs the turn, records how it ended, and if it completed begins the next.
func (t *turn) live(ctx context.Context) {
	t.agent.running.Go(func() { t.watchClaim(ctx) })
	err := t.agent.contain(func() error { return t.run(ctx) })
	t.conversation.browser.Close()
	end := t.endOf(ctx, err)
	t.agent.logger.Info("turn ended", "conversation", t.conversation.id, "end", end)
	t.agent.warn(t.agent.contain(func() error { t.reflect(end); return nil }))
	t.agent.running.Add(1) // so that the store stays open
	defer t.agent.running.Done()
	if t.finish(end) && err == nil {
		t.advance()
	}
}

func (t *turn) release() {
	t.cancel(nil)
	t.agent.mu.Lock()
	t.conversation.turn = nil
	t.agent.mu.Unlock()
	close(t.ended)
	t.agent.changed.fire()
	t.agent.running.Done()
}

// contain turns a panic into an error, so that a bug costs one call or one turn.
func (a *Agent) contain(work func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			a.logger.Error("panic in a turn", "panic", r, "stack", string(debug.Stack()))
			err = fmt.Errorf("a bug in Jarvis (%v); `jarvis logs` has the details", r)
		}
	}()
	return work()
}

// A halt is an outcome with which Jarvis stops a turn.
type halt string

func (h halt) Error() string { return string(h) }

// An unfitPrompt is a failure that the same prompt would meet again.
type unfitPrompt struct{ error }

// endOf returns the event that ends a turn.
func (t *turn) endOf(ctx context.Context, err error) event.Data {
	halted, _ := errors.AsType[halt](err)
	switch {
	case err == nil && t.Plan:
		return event.Done{Outcome: event.Completed, Offer: event.CarryOut}
	case err == nil:
		return event.Done{Outcome: event.Completed}
	case halted == event.StepLimit:
		return event.Done{Outcome: event.StepLimit, Offer: event.GoOn}
	case halted != "":
		return event.Done{Outcome: string(halted)}
	case errors.Is(context.Cause(ctx), ErrBehind):
		return event.Error{Message: ErrBehind.Error()} // the store refuses this too, which says why
	case t.agent.life.Err() != nil:
		return event.Error{Message: "the daemon was stopped during this turn" + t.conversation.howToGoOn()}
	case ctx.Err() != nil:
		return event.Done{Outcome: event.Cancelled}
	}
	_, unfit := errors.AsType[unfitPrompt](err)
	return event.Error{Message: t.redact(err.Error()), Unfit: unfit}
}

func (c *conversation) howToGoOn() string {
	return "; go on with another prompt, or with `jarvis run --conversation " + c.id + "`"
}

// finish records a turn's end and frees its conversation. Whoever sees the end
// may start the next turn at once, so both happen together. It reports whether the end was stored.
func (t *turn) finish(end event.Data) bool {
	c := t.conversation
	c.logging.Lock()
	defer c.logging.Unlock()
	defer t.release()
	defer c.letGo()
	if done, ok := end.(event.Done); ok && done.Outcome == event.Completed {
		done.Waiting = len(c.summary().due())
		end = done
	} else {
		c.agent.mu.Lock()
		c.waiting = nil // the queue is held, and will run with the settings of who goes on
		c.agent.mu.Unlock()
	}
	err := c.close(end)
	if err != nil {
		c.unstored = t.redact(err.Error())
		c.announce(event.Error{Message: c.unstored + ". All before this is kept" + c.howToGoOn()})
	}
	return err == nil
}

// close stores a turn's end, after a result for each call that lacks one. The caller is writing, as for mend.
func (c *conversation) close(end event.Data) error {
	if err := c.load(); err != nil {
		return err
	}
	for _, result := range c.log.unanswered() {
		if err := c.store(updateOf(result)); err != nil {
			return err
		}
	}
	return c.store(updateOf(end))
}

// A crash loses the pieces of a stream, but a client may have seen their
// numbers. The events that close the broken turn are numbered past them.
const crashGap = 1 << 24

// mend closes a turn that a crash or a lost store left open. No turn has begun since.
func (c *conversation) mend() error {
	if !c.summary().Open {
		return nil
	}
	if err := c.load(); err != nil {
		return err
	}
	c.seq += crashGap
	err := c.close(event.Error{Message: cmp.Or(c.unstored, "Jarvis stopped during this turn") + c.howToGoOn()})
	if err == nil {
		c.unstored = ""
	}
	return err
}

// recover mends a conversation if it needs that, unless another daemon is running its turn.
func (c *conversation) recover() error {
	c.agent.mu.Lock()
	broken := c.record.Open && c.turn == nil
	c.agent.mu.Unlock()
	if !broken {
		return nil
	}
	if err := c.writing(func() error { return nil }); !errors.Is(err, ErrClaimed) {
		return err
	}
	return nil
}
