package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/draft"
	"jarvis/index"
	"jarvis/index/text"
)

// An Editor holds buffers that hunks can land in.
type Editor interface {
	// ID is what it calls itself to the index.
	ID() string
	// Name is what the user calls it.
	Name() string
	// Buffer returns its text of a file, if it has the file open.
	Buffer(path string) (text string, open bool)
	// Apply applies all hunks of the files to its buffers, provided that those
	// still hold the bases. It returns once the buffers show the change.
	Apply(ctx context.Context, files draft.Draft) error
}

// A suspended editor must not hold a landing up for longer than this.
const editorTimeout = 5 * time.Second

// Attach makes an editor's dirty buffers reachable for landings, until detach is called.
func (a *Agent) Attach(editor Editor) (detach func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.editors[editor.ID()] = editor
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.editors, editor.ID())
	}
}

// Editors returns the names of the attached editors, in order.
func (a *Agent) Editors() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	names := []string{}
	for _, editor := range a.editors {
		names = append(names, editor.Name())
	}
	slices.Sort(names)
	return names
}

// A Landing is hunks that have moved into the user's files.
type Landing struct {
	Review
	Unsaved []string // the files that changed only in a buffer
}

// land merges hunks into the files or buffers that hold them. The caller holds c.editing.
func (c *conversation) land(ctx context.Context, cause string, ids []string, asker Editor) (Landing, error) {
	a := c.agent
	a.landing.Lock()
	defer a.landing.Unlock()
	snapshot, err := a.workspace.Sync(ctx)
	if err != nil {
		return Landing{}, err
	}
	chosen := draft.Among(ids)
	landing := Landing{Review: Review{Conversation: c.id}, Unsaved: []string{}}
	targets := map[Editor]draft.Draft{} // nil is the disk
	var remaining []draft.File
	for _, f := range c.stored() {
		if !slices.ContainsFunc(f.Hunks, chosen) {
			continue
		}
		editor, current, err := a.target(snapshot, f, asker)
		if err != nil {
			return Landing{}, err
		}
		f = f.Rebase(current)
		if landed := f.Only(chosen); len(landed.Hunks) > 0 {
			targets[editor], landing.Draft = append(targets[editor], landed), append(landing.Draft, landed)
			if editor != nil {
				landing.Unsaved = append(landing.Unsaved, f.Path)
			}
		}
		remaining = append(remaining, f.Accept(chosen))
	}
	if conflicts := landing.Draft.Conflicts(); len(conflicts) > 0 {
		return Landing{}, fmt.Errorf("nothing landed: your own changes to %s conflict with hunk %s; reject that, or accept the others by their ids",
			strings.Join(conflicts.Paths(), ", "), strings.Join(conflicts.IDs(), ", "))
	}
	// From here on, stopping halfway would be worse than finishing.
	if err := write(context.WithoutCancel(ctx), snapshot.Root(), targets); err != nil {
		return Landing{}, err
	}
	return landing, c.update(cause, landing.Draft, remaining)
}

// target returns where a file's hunks land, and the content there.
func (a *Agent) target(snapshot *index.Snapshot, f draft.File, asker Editor) (Editor, draft.Content, error) {
	a.mu.Lock()
	holder := a.editors[snapshot.Editor(f.Path)]
	a.mu.Unlock()
	current, err := draft.Read(snapshot, f.Path)
	deletes := f.Hunks[0].Kind == draft.Delete
	switch {
	case deletes && holder != nil:
		return nil, current, fmt.Errorf("nothing landed: %s is to be deleted, but has unsaved changes in %s; save or close it there", f.Path, holder.Name())
	case holder == nil && (deletes || current.Absent):
		return nil, current, err
	}
	editor := cmp.Or(holder, asker)
	if editor == nil {
		return nil, current, err
	}
	buffer, open := editor.Buffer(f.Path)
	switch {
	case !open:
		return nil, current, err
	case holder == nil && !text.LoadedFrom(buffer, current.Text):
		// Changed by the landing, that old text would be dirty, and hide the newer file.
		return nil, current, fmt.Errorf("nothing landed: %s differs on disk from what %s shows; reload or save it there, then accept again", f.Path, editor.Name())
	}
	return editor, draft.Content{Text: buffer}, nil
}

// write stages the files, has each editor apply its edit, and only then renames.
func write(ctx context.Context, root string, targets map[Editor]draft.Draft) error {
	staged, err := draft.Stage(root, targets[nil])
	if err != nil {
		return fmt.Errorf("nothing landed: %w", err)
	}
	defer staged.Close()
	ctx, cancel := context.WithTimeout(ctx, editorTimeout)
	defer cancel()
	for editor, files := range targets {
		if editor == nil {
			continue
		}
		if err := editor.Apply(ctx, files); ctx.Err() != nil {
			return fmt.Errorf("%s did not apply the edit to %s within %s, so the hunks stay pending; if it is suspended or busy, bring it back and accept again", editor.Name(), strings.Join(files.Paths(), ", "), editorTimeout)
		} else if err != nil {
			return fmt.Errorf("%s did not apply the edit (%w), so the hunks stay pending; accept again", editor.Name(), err)
		}
	}
	return staged.Commit()
}
