package agent

import (
	"context"
	"errors"
	"fmt"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/internal/memory"
	"jarvis/agent/model"
)

// Compact replaces what the model remembers of a conversation with a summary, or else changes nothing.
// It holds the conversation as a turn does, so it can be cancelled, and prompts queue behind it.
func (a *Agent) Compact(ctx context.Context, r Request) (event.Compaction, error) {
	c, err := a.named(r.Conversation)
	if err != nil {
		return event.Compaction{}, err
	}
	a.mu.Lock()
	record, anchor := c.record, c.anchor
	r.Conversation, r.Focus, r.comment = c.id, c.focus, c.comment
	a.mu.Unlock()
	// The history goes to no service that its turns did not choose.
	if err := r.choose(r.Flags.Over(record.Choices), r.Settings.Mode); err != nil {
		return event.Compaction{}, err
	}
	if r.Settings.Memory.Summariser == nil {
		r.Settings.Memory.Summariser, r.Settings.Memory.Traits = r.Settings.Provider, r.Settings.Traits
	}
	t := &turn{agent: a, Request: r, redact: guard.Redactor(r.Settings.Environ)}
	life, err := a.register(t, anchor)
	if err != nil {
		return event.Compaction{}, err
	}
	a.changed.fire()
	defer context.AfterFunc(ctx, func() { t.cancel(nil) })()
	var made event.Compaction
	err = t.contain(func() (err error) {
		made, err = t.compact(life)
		return err
	})
	if life.Err() != nil && err != nil {
		err = errors.New("the compaction was cancelled, and the model remembers what it did")
	}
	t.release()
	t.advance()
	return made, err
}

func (t *turn) compact(ctx context.Context) (event.Compaction, error) {
	c := t.conversation
	release, err := c.claim()
	if err != nil {
		return event.Compaction{}, err
	}
	defer release()
	log, err := c.read()
	if err != nil {
		return event.Compaction{}, err
	}
	was := memory.Of(log.live)
	left := was.Emptied(c.summary().Offer != "")
	transcript := was.Transcript(left)
	if transcript == "" {
		return event.Compaction{}, Conflict.Errorf("there is nothing to compact: conversation %s has not grown since it began, or was last compacted", c.id)
	}
	share := memory.Bytes(room{}.budget(t.traits(nil), model.Request{System: t.Settings.System}) / 4)
	summary, err := t.summarise(ctx, was.Summary, transcript, share)
	if err != nil {
		return event.Compaction{}, fmt.Errorf("nothing was compacted: %s", t.redact(err.Error()))
	}
	left.Summary = t.redact(summary)
	if err := t.restate(ctx, &left, share); err != nil {
		return event.Compaction{}, err
	}
	left.TokensAfter = left.Tokens()
	return left.Compaction, c.append(left.Compaction)
}
