package agent

import (
	"context"
	"fmt"
	"slices"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/internal/journal"
	"jarvis/index/text"
)

// An acceptance moves hunks from the draft into the user's files.
type acceptance struct {
	cause  string
	hunks  []string
	forced []string // the conflicts among them that may replace the user's lines
	group  int64    // of landings that are undone as one, or 0
	by     Caller
}

// accept lands hunks. The caller holds c.editing.
func (c *conversation) accept(ctx context.Context, a acceptance) (Landing, error) {
	stored, chosen := c.holding(a.hunks), draft.Among(a.hunks)
	return c.land(ctx, stored, a.by.Editor, func(at site) (plan, error) {
		rebased := stored.Rebase(at.read)
		landing := rebased.Only(chosen)
		if conflicts := landing.Conflicts().Only(draft.NotAmong(a.forced)); len(conflicts) > 0 {
			return plan{}, Conflict.Errorf("your own changes conflict with %s\nKeep yours with `jarvis reject ID`, take Jarvis's with `jarvis accept --force ID`, or have it redone with `jarvis retry ID`", places(conflicts))
		}
		remaining := make([]draft.File, len(stored))
		for i, f := range stored {
			now, _ := rebased.File(f.Path)
			remaining[i] = now.Force(chosen)
			if remaining[i].Path = f.Path; slices.ContainsFunc(now.Only(chosen).Hunks, draft.IsConflict) {
				landing = landing.With(draft.Change(f.Path, now.Base, remaining[i].Base))
			}
		}
		p := plan{Update: c.update(event.DraftUpdate{Cause: a.cause}, rebased.Only(chosen), remaining, a.by), files: landing}
		if p.Step, p.StepFiles = c.newStep(Landed), landing; a.group != 0 {
			p.Step.Group = a.group
		}
		p.prune = journal.Folders(landing.Only(func(h draft.Hunk) bool { return h.Kind == draft.Delete }))
		return p, nil
	})
}

// places lists hunks for an error message.
func places(hunks draft.Draft) string {
	list := text.Count(len(hunks.IDs()), "hunk") + ":"
	for _, item := range hunks.Items() {
		list += fmt.Sprintf("\n  %s  %s:%d", item.ID, item.File.Path, item.Start+1)
	}
	return list
}
