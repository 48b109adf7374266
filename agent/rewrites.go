package agent

import (
	"context"
	"errors"
	"slices"

	"jarvis/agent/draft"
)

// noteRewrites looks at what the user has done to the latest landings.
func (a *Agent) noteRewrites(ctx context.Context, settings Settings) {
	const maxLandings = 20
	landings := a.history().where(func(s Step) bool { return s.Kind == Landed })
	if landings = landings[max(len(landings)-maxLandings, 0):]; len(landings) == 0 {
		return
	}
	files, err := a.filesOf(ctx, landings)
	snapshot, syncErr := a.workspace.Sync(ctx)
	if err := errors.Join(err, syncErr); err != nil {
		a.warn(err)
		return
	}
	read := draft.In(snapshot)
	for i, step := range slices.Backward(landings) {
		if c, err := a.lookUp(step.Conversation); err == nil && !a.branchOf(c.summary()).Left { // another branch's text is no rewrite
			a.warn(a.library.NoteRewrites(ctx, settings.learning(), c.id, step.Seq, files[i], read))
		}
		read = takenBack(files[i], read).Reader(read)
	}
	a.inBackground(func(ctx context.Context) {
		usage, err := a.library.Refine(ctx, settings.learning())
		if c, missing := a.lookUp(landings[len(landings)-1].Conversation); missing == nil {
			c.spend(usage, err)
		}
	})
}

// takenBack returns what hides a landing, so that it is not taken for the user's rewrite of an earlier one. Where they have changed it too, the whole file is hidden.
func takenBack(landed draft.Draft, read draft.Reader) draft.Draft {
	reversed := landed.Reverse(read)
	for _, f := range reversed.Conflicts() {
		reversed = reversed.With(draft.Change(f.Path, draft.Content{}, draft.Content{Absent: true}))
	}
	return reversed
}
