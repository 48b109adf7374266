package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/prompt"
	"jarvis/agent/tool"
)

// A proposal is what an editing call would do to the draft.
type proposal struct {
	tool.Result
	files []draft.File // replace the draft's
	fresh draft.Draft  // their hunks that the draft does not have yet
}

// edit is the one write path. The change enters the draft; the verdict decides only when it lands.
func (t *turn) edit(ctx context.Context, call event.Call, verdict guard.Verdict, action tool.Action) (tool.Result, error) {
	var approved proposal
	if verdict != guard.Allowed {
		var err error
		if approved, err = t.propose(ctx, action); err != nil {
			return tool.Result{}, err
		}
		if err := t.consent(ctx, call, verdict, approved.fresh.Patch()); err != nil {
			return tool.Result{}, err
		}
	}

	c := t.conversation
	c.editing.Lock()
	defer c.editing.Unlock()
	p, err := t.propose(ctx, action) // again, since the user may have typed while deciding
	if err != nil {
		return tool.Result{}, err
	}
	if verdict == guard.NeedsConsent && !sameChanges(p.fresh, approved.fresh) {
		return tool.Result{}, errors.New("the file changed while the user was deciding, so this is no longer the edit that they approved; read it again")
	}
	if err := c.update(event.Proposed, p.fresh, p.files); err != nil {
		return tool.Result{}, err
	}
	t.edited = true
	if verdict == guard.Allowed || len(p.fresh) == 0 {
		p.Text += "The edit is in the draft, for the user to review."
	} else if landing, err := c.land(ctx, event.Landed, p.fresh.IDs(), t.Editor); err != nil {
		p.Text += fmt.Sprintf("The edit is in the draft, but did not land: %v", err)
	} else if len(landing.Unsaved) > 0 {
		p.Text += "The edit landed, in part in the user's unsaved buffers."
	} else {
		p.Text += "The edit landed."
	}
	return p.Result, nil
}

// propose runs an editing action, and works out its hunks without storing them.
func (t *turn) propose(ctx context.Context, action tool.Action) (proposal, error) {
	env, err := t.env(ctx)
	if err != nil {
		return proposal{}, err
	}
	var p proposal
	if p.Result, err = action(ctx, env); err != nil {
		return proposal{}, err
	}
	for path, content := range p.Changes {
		f, drafted := env.Draft.File(path)
		if !drafted {
			f.Path = path
			if f.Base, err = draft.Read(env.Snapshot, path); err != nil {
				return proposal{}, err
			}
		}
		f.Executable = f.Executable || slices.Contains(p.Executable, path)
		p.files = append(p.files, f.Propose(content))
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

var errNoComment = errors.New("the comment is gone already")

// removeComment takes the instruction that began the turn out of its file, once it has been carried out.
func (t *turn) removeComment(ctx context.Context) error {
	if !t.fromComment || !t.edited {
		return nil
	}
	arguments, _ := json.Marshal(map[string]string{"path": t.Focus.Path}) // a string always encodes
	call := event.Call{ID: t.callIDs.claim(""), Name: "fs.edit", Arguments: arguments}
	_, err := t.edit(ctx, call, t.Settings.Mode.Judge(guard.Edits), func(_ context.Context, env tool.Env) (tool.Result, error) {
		before, err := env.Snapshot.Read(t.Focus.Path)
		after := prompt.RemoveComment(before, t.Prompt, t.focusIn(env).FirstLine)
		if err != nil || after == before {
			return tool.Result{}, errNoComment
		}
		return tool.Result{Changes: map[string]draft.Content{t.Focus.Path: {Text: after}}}, nil
	})
	if err != nil { // the work is done all the same
		t.agent.logger.Debug("the instruction comment was not removed", "reason", err)
	}
	return ctx.Err()
}
