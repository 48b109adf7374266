package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/internal/exchange"
	"jarvis/index/text"
)

// Export writes the selected hunks as a "patch" or as "changes", the workspace as a "snapshot", or a conversation as a "log".
// It also returns the conflicts that it left out.
func (a *Agent) Export(ctx context.Context, what string, selection Selection) (document []byte, conflicts draft.Draft, err error) {
	if (what == "snapshot" || what == "log") && len(selection.Hunks)+len(selection.Paths) > 0 {
		return nil, nil, fmt.Errorf("a %s is exported whole; leave out hunks and paths, or export a patch or changes", what)
	}
	switch what {
	case "patch", "changes":
		review, err := a.Review(ctx, selection)
		if err != nil || len(review.Draft) == 0 {
			return nil, nil, cmp.Or(err, a.nothingPending())
		}
		if document, conflicts = []byte(review.Draft.Patch()), review.Draft.Conflicts(); what == "changes" {
			document, err = exchange.Changes(review.Draft)
		}
		return document, conflicts, a.checkSize("the draft", document, err)
	case "snapshot":
		snapshot, err := a.workspace.Sync(ctx)
		if err == nil {
			document, err = exchange.Snapshot(snapshot, a.maxExchange)
		}
		return document, nil, a.checkSize("the workspace", document, err)
	case "log":
		document, err = a.exportLog(selection.Conversation)
		return document, nil, a.checkSize("the log", document, err)
	}
	return nil, nil, fmt.Errorf("%q cannot be exported; use patch, changes, snapshot or log", what)
}

func (a *Agent) exportLog(id string) ([]byte, error) {
	c, err := a.named(id)
	if err != nil {
		return nil, err
	}
	log, err := c.read()
	if err != nil {
		return nil, err
	}
	return exchange.Log(c.id, c.summary().Title, log.stored)
}

func (a *Agent) checkSize(what string, document []byte, err error) error {
	if errors.Is(err, exchange.ErrTooLarge) || len(document) > a.maxExchange {
		return fmt.Errorf("%s is over %d bytes; raise [limits].exchange_bytes and run `jarvis stop`", what, a.maxExchange)
	}
	return err
}

// Import makes a patch, a change set or a snapshot the draft of a new conversation. Nothing lands.
// The notes say where a patch matched only loosely.
func (a *Agent) Import(ctx context.Context, name string, document []byte, by Caller) (review Review, notes []string, err error) {
	name = cmp.Or(name, "the input")
	snapshot, err := a.workspace.Sync(ctx)
	if err = a.checkSize(name, document, err); err != nil {
		return Review{}, nil, err
	}
	files, notes, err := exchange.Read(snapshot, document)
	pending := files.Rebase(draft.In(snapshot))
	if err == nil && len(pending) == 0 {
		err = errors.New("your files already have all of it")
	}
	if err != nil {
		return Review{}, nil, fmt.Errorf("nothing was imported from %s: %w", name, err)
	}
	c := a.newConversation("")
	c.record.Title = text.Abridge("Imported from "+name, maxTitle)
	if err := c.commit(c.update(event.DraftUpdate{Cause: event.Imported}, pending, files, by)); err != nil {
		return Review{}, nil, err
	}
	a.mu.Lock()
	a.conversations[c.id] = c
	a.mu.Unlock()
	a.changed.fire()
	return Review{Conversation: c.id, Draft: pending, Branch: a.branchOf(c.summary())}, notes, nil
}
