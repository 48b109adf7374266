package agent

import (
	"context"
	"fmt"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/shadow"
	"jarvis/agent/tool"
	"jarvis/index/text"
)

// capture returns what commands have written in a shadow, also as hunks on what the agent sees.
func (c *conversation) capture(ctx context.Context, s *shadow.Shadow) (shadow.Capture, draft.Draft, error) {
	view, err := c.shadowView(ctx)
	if err != nil {
		return shadow.Capture{}, nil, err
	}
	captured, err := s.Capture(ctx, view)
	if err != nil {
		return captured, nil, err
	}
	files, err := draft.Draft{}.Propose(captured.Changes, view.Draft.Reader(draft.In(view.Snapshot)))
	return captured, draft.Draft{}.With(files...), err
}

// collect takes what commands have written in a shadow down the one write path. The result has failed if some of it was not kept.
func (t *turn) collect(ctx context.Context, s *shadow.Shadow) (tool.Result, error) {
	captured, made, err := t.conversation.capture(ctx, s)
	if captured.Littered() {
		t.checker.Forget() // they may have read the old output
	}
	if err != nil || len(made) == 0 {
		return tool.Result{Text: captured.Summary(), Failed: len(captured.Dropped) > 0}, err
	}
	if t.Plan {
		return tool.Result{Text: "This turn only plans, so its changes to " + strings.Join(made.Paths(), ", ") + " were thrown away.\n", Failed: true}, nil
	}
	call := event.Call{ID: t.conversation.claimID(""), Name: event.ShellChanges, Arguments: []byte("{}")}
	result, err := t.edit(ctx, call, t.editVerdict(), func(_ context.Context, env tool.Env) (tool.Result, error) {
		merged := made.Rebase(env.Draft.Reader(draft.In(env.Snapshot))) // the user may have typed since
		if conflicts := merged.Conflicts(); len(conflicts) > 0 {
			return tool.Result{}, fmt.Errorf("the user changed %s meanwhile; run it again", strings.Join(conflicts.Paths(), ", "))
		}
		summary := text.Cut(merged.Summary(), 4000, "since there are many files")
		return tool.Result{Text: "It changed files:\n" + summary, Changes: changesOf(merged, captured), Edit: merged, Touched: merged.Paths()}, nil
	})
	if err != nil && ctx.Err() == nil {
		result.Text, result.Failed, err = "Its changes to files were not kept: "+err.Error()+"\n", true, nil
	}
	result.Text += captured.Summary()
	return result, err
}

// adopt puts what jobs have left in a shadow in the draft. No turn need be running.
func (c *conversation) adopt(ctx context.Context, s *shadow.Shadow, by Caller) error {
	done, err := c.edit()
	if err != nil {
		return err
	}
	defer done()
	captured, made, err := c.capture(ctx, s)
	if err != nil || len(made) == 0 {
		return err
	}
	snapshot, pending, err := c.view(ctx)
	if err != nil {
		return err
	}
	merged := made.Rebase(pending.Reader(draft.In(snapshot))).Clean()
	return c.propose(event.DraftUpdate{}, changesOf(merged, captured), snapshot, pending, by)
}

func changesOf(merged draft.Draft, captured shadow.Capture) draft.Changes {
	return draft.Changes{Contents: merged.Changes().Contents, Renames: captured.Renames}
}
