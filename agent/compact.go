package agent

import (
	"context"
	"errors"
	"fmt"

	"jarvis/agent/event"
	"jarvis/agent/internal/memory"
	"jarvis/agent/model"
)

// Compact replaces what the model remembers of a conversation with a summary, or else changes nothing.
func (a *Agent) Compact(ctx context.Context, r Request) (event.Compaction, error) {
	c, err := a.named(r.Conversation)
	if err != nil {
		return event.Compaction{}, err
	}
	// The history goes to no service that its turns did not choose.
	if err := r.choose(over(r.Flags.Choices, c.summary().Choices), r.Settings.Mode); err != nil {
		return event.Compaction{}, err
	}
	if r.Settings.Memory.Summariser == nil {
		r.Settings.Memory.Summariser, r.Settings.Memory.Traits = r.Settings.Provider, r.Settings.Traits
	}
	var made event.Compaction
	err = c.errand(ctx, r, func(ctx context.Context, t *turn) (err error) {
		if made, err = t.compact(ctx); err != nil && ctx.Err() != nil {
			return errors.New("the compaction was cancelled, and the model remembers what it did")
		}
		return err
	})
	return made, err
}

func (t *turn) compact(ctx context.Context) (event.Compaction, error) {
	c := t.conversation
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
