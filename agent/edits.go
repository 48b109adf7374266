package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/tool"
	"jarvis/index"
)

// A proposal is what an editing call would do to the draft.
type proposal struct {
	tool.Result
	before *index.Snapshot
	files  []draft.File // replace the draft's
	fresh  draft.Draft  // their hunks that the draft does not have yet
}

// editVerdict says when the turn's edits land. A worker's wait in its draft: the mode applies when they join the lead's.
func (t *turn) editVerdict() guard.Verdict {
	if t.worker != nil && t.Settings.Mode != guard.Deny {
		return guard.Allowed
	}
	return t.Settings.Mode.Judge(guard.Edits)
}

var errChangedMeanwhile = errors.New("the file changed while the user was deciding, so this is no longer the edit that they approved; read it again")

// edit is the one write path. The change enters the draft; the verdict decides only when it lands.
func (t *turn) edit(ctx context.Context, call event.Call, verdict guard.Verdict, action tool.Action) (tool.Result, error) {
	approved, err := t.approve(ctx, call, verdict, action)
	if err != nil {
		return tool.Result{}, err
	}
	p, err := t.draft(ctx, verdict, action, approved)
	if err != nil {
		return tool.Result{}, err
	}
	p.Text += tool.Consequences(ctx, p.before, p.Edit)
	return p.Result, nil
}

// approve returns the edit that was approved, if the verdict needs that.
func (t *turn) approve(ctx context.Context, call event.Call, verdict guard.Verdict, action tool.Action) (proposal, error) {
	if verdict == guard.Allowed {
		return proposal{}, nil
	}
	p, err := t.propose(ctx, action)
	if err != nil {
		return p, err
	}
	return p, t.consent(ctx, verdict, request(call, p.fresh.Show(), p.Reason, editsGrant))
}

// draft stores an edit, and lands it if the verdict says so.
func (t *turn) draft(ctx context.Context, verdict guard.Verdict, action tool.Action, approved proposal) (proposal, error) {
	c := t.conversation
	c.editing.Lock()
	defer c.editing.Unlock()
	p, err := t.propose(ctx, action) // again, since the user may have typed while deciding
	if err != nil {
		return p, err
	}
	if verdict == guard.NeedsConsent && !sameChanges(p.fresh, approved.fresh) {
		return p, errChangedMeanwhile
	}
	if err := c.commit(c.update(event.DraftUpdate{Cause: event.Proposed, Subtask: p.Subtask}, p.fresh, p.files, t.caller())); err != nil {
		return p, err
	}
	first := len(t.edited) == 0
	t.edited = append(t.edited, p.Edit.Paths()...)
	c.known.Follow(p.Edit)
	if verdict == guard.Allowed || len(p.fresh) == 0 {
		if first { // once in a turn is enough
			p.Text += "The edit is in the draft, for review later. Tools and commands see it.\n"
		}
	} else if landing, err := c.accept(ctx, acceptance{cause: event.Landed, hunks: p.fresh.IDs(), group: t.began, by: t.caller()}); err != nil {
		p.Text += fmt.Sprintf("The edit is in the draft, but did not land: %v\n", err)
	} else if len(landing.Unsaved) > 0 {
		p.Text += "The edit landed, in part in the user's unsaved buffers.\n"
	} else {
		p.Text += "The edit landed.\n"
	}
	return p, nil
}

// propose runs an editing action, and works out its hunks without storing them.
func (t *turn) propose(ctx context.Context, action tool.Action) (proposal, error) {
	env, err := t.env(ctx)
	if err != nil {
		return proposal{}, err
	}
	p := proposal{before: env.Snapshot}
	if p.Result, err = action(ctx, env); err != nil {
		return proposal{}, err
	}
	if p.files, err = env.Draft.Propose(p.Changes, draft.In(env.Snapshot)); err != nil {
		return proposal{}, err
	}
	p.fresh = draft.Draft{}.With(p.files...).Only(draft.NotAmong(env.Draft.IDs()))
	return p, nil
}

func sameChanges(a, b draft.Draft) bool {
	return slices.EqualFunc(a, b, func(a, b draft.File) bool {
		return a.Path == b.Path && slices.EqualFunc(a.Hunks, b.Hunks, func(a, b draft.Hunk) bool {
			return a.Kind == b.Kind && a.Old == b.Old && a.New == b.New
		})
	})
}
