package agent

import (
	"context"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/index"
	"jarvis/index/git"
)

// A Selection picks hunks to review: those that it names, and those in its paths. With neither, it picks all.
type Selection struct {
	// Conversation defaults to the one that holds the hunks, or else the one whose draft an agent changed last.
	Conversation string
	Hunks        []string
	Paths        []string // files or folders
}

// A Caller is the client that asks for something.
type Caller struct {
	Editor  Editor   // files that it has open change there; may be nil
	Environ []string // has the keys that must stay out of the log
	// Settings returns the client's, for learning from what it does. If it is nil, nothing is learnt yet.
	Settings func(event.Choices) (Settings, error)
}

// A Review is the pending part of one conversation's draft, on the user's current text.
type Review struct {
	Conversation string
	Draft        draft.Draft
	Branch       Branch
	Check        *event.CheckResult // of the whole draft; only Agent.Review gives it
}

// A Branch is the one that a draft was made on.
type Branch struct {
	Name string
	Left bool // the work tree is no longer on it
}

func (a *Agent) branchOf(r Record) Branch {
	return Branch{r.Branch, r.Branch != "" && r.Branch != git.Branch(a.workspace.Root())}
}

// Review returns the selected hunks. It is no error if there are none.
func (a *Agent) Review(ctx context.Context, selection Selection) (Review, error) {
	c, err := a.reviewed(selection)
	if c == nil {
		return Review{}, err
	}
	view, err := c.shadowView(ctx)
	if err != nil {
		return Review{}, err
	}
	record := c.summary()
	chosen, err := selection.pick(view.Snapshot, view.Draft)
	return Review{c.id, chosen, a.branchOf(record), new(record.standing(view))}, err
}

// Accept lands the selected hunks, all or none. A conflict that is forced replaces the user's lines; undo brings them back.
func (a *Agent) Accept(ctx context.Context, selection Selection, forced func(draft.Hunk) bool, by Caller) (Landing, error) {
	var landing Landing
	err := a.decideOn(ctx, selection, by, func(c *conversation, chosen draft.Draft) (err error) {
		landing, err = c.accept(ctx, acceptance{cause: event.Accepted, hunks: chosen.IDs(), forced: chosen.Conflicts().Only(forced).IDs(), by: by})
		return explain("nothing landed, and the hunks stay pending", err)
	})
	return landing, err
}

// Reject drops the selected hunks, and returns them. The model hears of it, with the reason.
func (a *Agent) Reject(ctx context.Context, selection Selection, reason string, by Caller) (Review, error) {
	var rejected Review
	err := a.decideOn(ctx, selection, by, func(c *conversation, chosen draft.Draft) error {
		rejected = Review{Conversation: c.id, Draft: chosen}
		return c.commit(c.update(event.DraftUpdate{Cause: event.Rejected, Reason: strings.TrimSpace(reason)}, chosen, c.without(chosen), by))
	})
	return rejected, err
}

func (a *Agent) decideOn(ctx context.Context, selection Selection, by Caller, decide func(*conversation, draft.Draft) error) error {
	c, err := a.reviewed(selection)
	if err != nil {
		return err
	}
	if c == nil {
		return a.nothingPending()
	}
	done, err := c.edit()
	if err != nil {
		return err
	}
	defer done()
	defer c.attend(ctx, by)()
	snapshot, pending, err := c.dropTyped(ctx)
	if err != nil {
		return err
	}
	chosen, err := selection.pick(snapshot, pending)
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
	if err := a.catchUp(); err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if selection.Conversation != "" {
		c, err := a.find(selection.Conversation)
		if err == nil && c.isWorker() {
			return nil, c.record.notTheUsers()
		}
		return c, err
	}
	drafted := a.where(func(c *conversation) bool { return !c.record.Drafted.IsZero() })
	for _, c := range drafted {
		if len(selection.Hunks) > 0 && slices.Contains(c.draft.IDs(), selection.Hunks[0]) {
			return c, nil
		}
	}
	slices.SortStableFunc(drafted, func(x, y *conversation) int { return y.record.Drafted.Compare(x.record.Drafted) })
	if len(drafted) > 1 && drafted[0].id == rulesID && (isPending(drafted[1]) || !isPending(drafted[0])) { // the user is still at the other
		return drafted[1], nil
	}
	return append(drafted, nil)[0], nil
}

func (a *Agent) nothingPending() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if others := a.where(isPending); len(others) > 0 {
		return Conflict.Errorf("that draft has nothing pending; to review another, name it with --conversation:%s", describe(others))
	}
	return Conflict.Errorf("nothing is pending")
}

// pick refuses an id that is out of date, so that nobody accepts text that they did not see.
func (s Selection) pick(snapshot *index.Snapshot, pending draft.Draft) (draft.Draft, error) {
	if len(s.Hunks)+len(s.Paths) == 0 {
		return pending, nil
	}
	ids, isPending := slices.Clone(s.Hunks), draft.Among(pending.IDs())
	if stale := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return isPending(draft.Hunk{ID: id}) }); len(stale) > 0 && len(pending) == 0 {
		return nil, Conflict.Errorf("hunk %s is not pending, and nor is any other", strings.Join(stale, ", "))
	} else if len(stale) > 0 {
		return nil, Conflict.Errorf("hunk %s is not pending: it was decided, or has changed since it was shown. The draft is now:\n%s", strings.Join(stale, ", "), pending.Show())
	}
	for _, name := range s.Paths {
		path, err := snapshot.ResolveName(name)
		if err != nil {
			return nil, err
		}
		found := pending.Under(path)
		if target, err := snapshot.Resolve(name); len(found) == 0 && err == nil {
			found = pending.Under(target)
		}
		if len(found) == 0 {
			return nil, NotFound.Errorf("%s is neither a hunk's id nor a path with pending hunks; `jarvis diff` shows both", path)
		}
		ids = append(ids, found.IDs()...)
	}
	return pending.Only(draft.Among(ids)), nil
}
