package agent

import (
	"context"
	"encoding/json"
	"errors"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/prompt"
	"jarvis/agent/tool"
)

var errNoComment = errors.New("the comment is gone already")

// removeComment takes the instruction that began the turn out of its file, once it has been carried out.
func (t *turn) removeComment(ctx context.Context) error {
	if t.comment == "" || len(t.edited) == 0 {
		return nil
	}
	arguments, _ := json.Marshal(map[string]string{"path": t.Focus.Path}) // a string always encodes
	call := event.Call{ID: t.conversation.claimID(""), Name: "fs.edit", Arguments: arguments}
	_, err := t.edit(ctx, call, t.editVerdict(), func(_ context.Context, env tool.Env) (tool.Result, error) {
		before, err := env.Draft.Reader(draft.In(env.Snapshot))(t.Focus.Path)
		after := before
		if after.Text = prompt.RemoveComment(before.Text, t.comment, t.focusIn(env).FirstLine); err != nil || after == before {
			return tool.Result{}, errNoComment
		}
		return tool.Result{
			Changes: draft.Changes{Contents: map[string]draft.Content{t.Focus.Path: after}},
			Edit:    draft.Draft{draft.Change(t.Focus.Path, before, after)},
		}, nil
	})
	if err != nil { // the work is done all the same
		t.agent.logger.Debug("the instruction comment was not removed", "reason", err)
	}
	return ctx.Err()
}
