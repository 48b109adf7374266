package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/index"
)

// A Selection picks hunks to review.
type Selection struct {
	// Conversation defaults to the one that holds the hunks, or else the one whose draft an agent changed last.
	Conversation string
	Hunks        []string // none means all
}

// A Review is the pending part of one conversation's draft, on the user's current text.
type Review struct {
	Conversation string
	Draft        draft.Draft
}

// Review returns the selected hunks. It is no error if there are none.
func (a *Agent) Review(ctx context.Context, selection Selection) (Review, error) {
	c, err := a.reviewed(selection)
	if c == nil {
		return Review{}, err
	}
	_, pending, err := c.view(ctx)
	if err == nil {
		pending, err = pick(pending, selection.Hunks)
	}
	return Review{c.id, pending}, err
}

// Accept lands the selected hunks, all or none. Files that asker has open change there; it may be nil.
func (a *Agent) Accept(ctx context.Context, selection Selection, asker Editor) (Landing, error) {
	var landing Landing
	err := a.decideOn(ctx, selection, func(c *conversation, chosen draft.Draft) (err error) {
		landing, err = c.land(ctx, event.Accepted, chosen.IDs(), asker)
		return err
	})
	return landing, err
}

// Reject drops the selected hunks, and returns them.
func (a *Agent) Reject(ctx context.Context, selection Selection) (Review, error) {
	var rejected Review
	err := a.decideOn(ctx, selection, func(c *conversation, chosen draft.Draft) error {
		rejected = Review{c.id, chosen}
		return c.update(event.Rejected, chosen, c.without(chosen))
	})
	return rejected, err
}

func (a *Agent) decideOn(ctx context.Context, selection Selection, decide func(*conversation, draft.Draft) error) error {
	c, err := a.reviewed(selection)
	if err != nil {
		return err
	}
	if c == nil {
		return a.nothingPending()
	}
	c.editing.Lock()
	defer c.editing.Unlock()
	pending, err := c.dropTyped(ctx)
	if err != nil {
		return err
	}
	chosen, err := pick(pending, selection.Hunks)
	if err != nil {
		return err
	}
	if len(chosen) == 0 {
		return a.nothingPending()
	}
	return decide(c, chosen)
}

// reviewed returns the conversation that a selection means, or nil if no agent has drafted anything.
func (a *Agent) reviewed(selection Selection) (*conversation, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if selection.Conversation != "" {
		return a.find(selection.Conversation)
	}
	var latest *conversation
	for _, c := range a.conversations {
		if len(selection.Hunks) > 0 && slices.Contains(c.draft.IDs(), selection.Hunks[0]) {
			return c, nil
		}
		if !c.record.Drafted.IsZero() && (latest == nil || c.record.Drafted.After(latest.record.Drafted)) {
			latest = c
		}
	}
	return latest, nil
}

func (a *Agent) nothingPending() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if others := a.where(isPending); len(others) > 0 {
		return fmt.Errorf("that draft has nothing pending; to review another, name it with --conversation:%s", describe(others))
	}
	return errors.New("nothing is pending")
}

// pick refuses an id that is out of date, so that nobody accepts text that they did not see.
func pick(pending draft.Draft, ids []string) (draft.Draft, error) {
	if len(ids) == 0 {
		return pending, nil
	}
	known := pending.IDs()
	stale := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(known, id) })
	switch {
	case len(stale) == 0:
		return pending.Only(draft.Among(ids)), nil
	case len(known) == 0:
		return nil, fmt.Errorf("hunk %s is not pending, and nor is any other", strings.Join(stale, ", "))
	}
	return nil, fmt.Errorf("hunk %s is not pending: it was decided, or has changed since it was shown. The draft is now:\n%s", strings.Join(stale, ", "), pending.Patch())
}

// view returns the user's files as they are now, and the draft rebased onto them.
func (c *conversation) view(ctx context.Context) (*index.Snapshot, draft.Draft, error) {
	// The draft is read first: a landing changes the files, then the draft, and
	// only an old draft on new files still gives the right picture.
	stored := c.stored()
	snapshot, err := c.agent.workspace.Sync(ctx)
	if err != nil {
		return nil, nil, err
	}
	return snapshot, stored.Rebase(snapshot), nil
}

func (c *conversation) stored() draft.Draft {
	c.agent.mu.Lock()
	defer c.agent.mu.Unlock()
	return c.draft
}

// without returns the stored files that hold the hunks, less those hunks.
func (c *conversation) without(hunks draft.Draft) []draft.File {
	stored := c.stored()
	files := make([]draft.File, len(hunks))
	for i, f := range hunks {
		whole, _ := stored.File(f.Path)
		files[i] = whole.Only(draft.NotAmong(hunks.IDs()))
	}
	return files
}

// update stores new versions of some files of the draft. The caller holds c.editing.
func (c *conversation) update(cause string, concerned draft.Draft, files []draft.File) error {
	return c.append(event.DraftUpdate{
		Cause: cause, Hunks: concerned.IDs(), Paths: concerned.Paths(),
		Pending: len(c.stored().With(files...).IDs()),
	}, files...)
}

// dropTyped forgets the hunks that the user has typed out, which until then are
// only hidden: a file that is being rewritten can look like that for a moment.
// It returns the rest. The caller holds c.editing.
func (c *conversation) dropTyped(ctx context.Context) (draft.Draft, error) {
	_, pending, err := c.view(ctx)
	if typed := c.stored().Only(draft.NotAmong(pending.IDs())); err == nil && len(typed) > 0 {
		err = c.update(event.Typed, typed, c.without(typed))
	}
	return pending, err
}

// tidy frees what an idle conversation no longer needs.
func (c *conversation) tidy(ctx context.Context) {
	if len(c.stored()) > 0 && c.editing.TryLock() {
		if _, err := c.dropTyped(ctx); err != nil {
			c.agent.logger.Warn("cannot drop typed hunks", "error", err)
		}
		c.editing.Unlock()
	}
	c.unload()
}
