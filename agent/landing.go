package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"jarvis/agent/draft"
	"jarvis/agent/internal/journal"
)

// A Landing is a change that has reached the user's files.
type Landing struct {
	Review
	Unsaved []string // the files that changed only in a buffer
	Kept    []string // the files in which a partial undo left some lines alone

	Dropped, Restored int // the hunks that a rewind took out of the draft, and put back
}

// A plan is a landing that is worked out on the present text.
type plan struct {
	Update             // stored once the files have landed
	files  draft.Draft // mostly its StepFiles
	prune  []string    // folders to remove, if the landing empties them
}

// land is the only way into the user's files. It asks for a plan on the present
// content of some files, and carries all of that out or none. The caller holds c.editing.
func (c *conversation) land(ctx context.Context, concerned []draft.File, asker Editor, devise func(site) (plan, error)) (Landing, error) {
	a := c.agent
	a.landing.Lock()
	defer a.landing.Unlock()
	if err := a.settle(); err != nil {
		return Landing{}, err
	}
	a.pollEditors(ctx, draft.Draft(concerned).Paths)
	snapshot, err := a.workspace.Sync(ctx)
	if err != nil {
		return Landing{}, err
	}
	site, err := a.survey(snapshot, concerned, asker)
	if err != nil {
		return Landing{}, err
	}
	p, err := devise(site)
	if err != nil {
		return Landing{}, err
	}
	onDisk, deliveries, err := site.route(p.files)
	if err != nil {
		return Landing{}, err
	}
	if p.Step.Paths, p.Step.Folders = p.StepFiles.Paths(), a.journal.NewFolders(onDisk); len(p.StepFiles) == 0 {
		p.Step = nil
	}
	landing := Landing{Review: Review{Conversation: c.id, Draft: p.files}, Unsaved: []string{}}
	for _, d := range deliveries {
		landing.Unsaved = append(landing.Unsaved, d.file.Path)
	}

	// After a crash nobody knows whether an editor took its part, so those hunks stay in the draft. If it did, they count as typed.
	unsure := p.Update
	unsure.Files = slices.DeleteFunc(slices.Clone(p.Files), func(f draft.File) bool { return slices.Contains(landing.Unsaved, f.Path) })
	note, err := json.Marshal(unsure)
	if err != nil {
		return Landing{}, err
	}
	// From here on, stopping halfway would be worse than finishing.
	return landing, c.carryOut(context.WithoutCancel(ctx), a.journal.Begin(onDisk, p.prune, note), deliveries, p.Update)
}

// carryOut stages the files, has each editor apply its edit, and only then renames.
func (c *conversation) carryOut(ctx context.Context, files *journal.Landing, deliveries []delivery, u Update) error {
	a, sent := c.agent, 0
	err := files.Stage()
	for err == nil && sent < len(deliveries) {
		if err = deliveries[sent].send(ctx); err == nil {
			sent++
		}
	}
	if err == nil {
		err = files.Land()
	}
	if err == nil && a.journal.Fault != nil {
		err = a.journal.Fault("store the landing")
	}
	if err == nil {
		err = c.commit(u)
	}
	if err == nil {
		if err := files.Finish(); err != nil {
			a.logger.Warn("cannot clear up after a landing", "error", err)
		}
		return nil
	}
	a.unfinished = files
	stuck := a.settle()
	if files.IsCommitted() { // not even the failure could be recorded, so the next start would complete the landing
		sent = 0
	}
	for _, d := range deliveries[:sent] {
		stuck = errors.Join(stuck, d.recall(ctx))
	}
	if stuck != nil {
		return partialError{fmt.Errorf("%w. Some files may have changed all the same: %w", err, stuck)}
	}
	return err
}

// A partialError is that of a landing which could not be taken back either.
type partialError struct{ error }

// explain puts what an error means for the user's files in front of its cause.
func explain(outcome string, err error) error {
	if _, partial := errors.AsType[partialError](err); err == nil || partial {
		return err
	}
	return fmt.Errorf("%s: %w", outcome, err)
}
