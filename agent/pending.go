package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/index"
	"jarvis/index/git"
	"jarvis/index/text"
)

// view returns the user's files as they are now, and the draft rebased onto them.
func (c *conversation) view(ctx context.Context) (*index.Snapshot, draft.Draft, error) {
	// The draft is read first: a landing changes the files, then the draft, and
	// only an old draft on new files still gives the right picture.
	stored, seed := c.storedAndSeed()
	if len(seed) > 0 { // the files are read twice, so the lead's hunks must not land in between
		c.agent.landing.Lock()
		defer c.agent.landing.Unlock()
	}
	snapshot, err := c.agent.workspace.Sync(ctx)
	if err != nil {
		return nil, nil, err
	}
	stored, _ = stored.PastLanded(seed, draft.In(snapshot))
	return snapshot, stored.Rebase(draft.In(snapshot)), nil
}

func (c *conversation) storedAndSeed() (stored, seed draft.Draft) {
	c.agent.mu.Lock()
	defer c.agent.mu.Unlock()
	return c.draft, c.seed
}

func (c *conversation) stored() draft.Draft {
	c.agent.mu.Lock()
	defer c.agent.mu.Unlock()
	return c.draft
}

// holding returns the stored files that have any of the hunks.
func (c *conversation) holding(ids []string) draft.Draft {
	among := draft.Among(ids)
	return slices.DeleteFunc(slices.Clone(c.stored()), func(f draft.File) bool { return !slices.ContainsFunc(f.Hunks, among) })
}

// without returns the stored files that hold the hunks, less those hunks.
func (c *conversation) without(hunks draft.Draft) []draft.File {
	files, others := c.holding(hunks.IDs()), draft.NotAmong(hunks.IDs())
	for i, f := range files {
		files[i] = f.Only(others)
	}
	return files
}

const maxExcerpts, maxExcerpt = 30, 80

// update describes a change to some hunks, which replaces some files of the draft. The caller holds c.editing until it is stored.
func (c *conversation) update(data event.DraftUpdate, concerned draft.Draft, files []draft.File, by Caller) Update {
	redact, items := guard.Redactor(by.Environ), concerned.Items()
	data.Hunks, data.Paths, data.Pending = concerned.IDs(), concerned.Paths(), len(c.stored().With(files...).IDs())
	for _, item := range items[:min(len(items), maxExcerpts)] {
		gist := text.Abridge(strings.ToValidUTF8(redact(item.Gist()), "\uFFFD"), maxExcerpt)
		data.Excerpts = append(data.Excerpts, fmt.Sprintf("%s:%d: %s", item.File.Path, item.Start+1, gist))
	}
	if data.Cause == event.Proposed {
		data.Replaces = c.stored().Only(draft.NotAmong(c.stored().With(files...).IDs())).IDs()
	}
	if data.Reason = redact(data.Reason); data.Cause == event.Proposed || data.Cause == event.Imported {
		data.Branch = git.Branch(c.agent.workspace.Root())
	}
	return Update{Event: event.Event{Data: data}, Files: files}
}

// propose puts changes that are no turn's in the draft, where they wait for review in every mode. The caller holds c.editing.
func (c *conversation) propose(data event.DraftUpdate, changes draft.Changes, snapshot *index.Snapshot, pending draft.Draft, by Caller) error {
	files, err := pending.Propose(changes, draft.In(snapshot))
	if err != nil {
		return err
	}
	data.Cause = event.Proposed
	return c.commit(c.update(data, draft.Draft{}.With(files...).Only(draft.NotAmong(pending.IDs())), files, by))
}

// drop takes hunks out of the draft, for a cause that needs no excerpts.
func (c *conversation) drop(cause string, hunks draft.Draft) error {
	if len(hunks) == 0 {
		return nil
	}
	files := c.without(hunks)
	data := event.DraftUpdate{Cause: cause, Hunks: hunks.IDs(), Paths: hunks.Paths(), Pending: len(c.stored().With(files...).IDs())}
	return c.commit(Update{Event: event.Event{Data: data}, Files: files})
}

// dropTyped forgets the hunks that the user has typed out, which until then are
// only hidden: a file that is being rewritten can look like that for a moment.
// It is otherwise view. The caller holds c.editing.
func (c *conversation) dropTyped(ctx context.Context) (*index.Snapshot, draft.Draft, error) {
	snapshot, pending, err := c.view(ctx)
	if err == nil {
		err = c.drop(event.Typed, c.stored().Only(draft.NotAmong(pending.IDs())))
	}
	return snapshot, pending, err
}

// tidy frees what an idle conversation no longer needs.
func (c *conversation) tidy(ctx context.Context) {
	defer c.unload()
	c.agent.mu.Lock()
	idle := isPending(c) && !c.record.Open && !isRunning(c)
	c.agent.mu.Unlock()
	if !idle || !c.editing.TryLock() {
		return
	}
	defer c.editing.Unlock()
	if _, pending, err := c.view(ctx); err != nil || len(pending.IDs()) == len(c.stored().IDs()) {
		return
	}
	release, err := c.claim()
	if err == nil {
		defer release()
		_, _, err = c.dropTyped(ctx)
	}
	if err != nil {
		c.agent.logger.Warn("cannot drop typed hunks", "error", err)
	}
}
