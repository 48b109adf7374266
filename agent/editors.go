package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/phrase"
	"jarvis/agent/tool"
	"jarvis/index"
)

// An Editor holds buffers that hunks can land in.
type Editor interface {
	// ID is what it calls itself to the index.
	ID() string
	// Name is what the user calls it.
	Name() string
	// Buffer returns its text of a file, if it has the file open.
	Buffer(path string) (text string, open bool)
	// Apply applies all hunks of a file to its buffer, provided that this still
	// holds the base. It returns once the buffer has shown the change.
	Apply(ctx context.Context, f draft.File) error
	// Diagnostics returns what its other tools report.
	Diagnostics() []tool.Diagnostic
}

// ErrTyped is what Editor.Apply returns if the user typed first.
var ErrTyped = errors.New("you were typing there")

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

// diagnostics returns what the editors' tools and the last check report on the user's files.
func (a *Agent) diagnostics(snapshot *index.Snapshot) (all []tool.Diagnostic) {
	a.mu.Lock()
	editors := slices.Collect(maps.Values(a.editors))
	a.mu.Unlock()
	for _, editor := range editors {
		all = append(all, editor.Diagnostics()...)
	}
	for _, f := range a.currentFindings(snapshot) {
		if f.Path != "" && !f.Stale {
			all = append(all, tool.Diagnostic{Path: f.Path, Line: f.Line, Severity: 1, Source: f.Command, Message: phrase.Failure(f.Failure)})
		}
	}
	return all
}

func (a *Agent) editor(id string) Editor {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.editors[id]
}

// A delivery is the part of a landing that goes to one buffer.
type delivery struct {
	editor Editor
	file   draft.File
}

func (d delivery) read(path string) (draft.Content, error) {
	if buffer, open := d.editor.Buffer(path); open {
		return draft.Content{Text: buffer}, nil
	}
	return draft.Content{}, errors.New("it was closed")
}

// send merges the edit again for as long as typing overtakes it.
func (d delivery) send(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, editorTimeout)
	defer cancel()
	const attempts = 20
	err, left := d.editor.Apply(ctx, d.file), draft.Draft{d.file}
	for attempt := 1; errors.Is(err, ErrTyped) && attempt < attempts; attempt++ {
		if left = left.Rebase(d.read); len(left) == 0 {
			return nil
		} else if len(left.Conflicts()) > 0 {
			break
		}
		err = d.editor.Apply(ctx, left[0])
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s did not apply the edit to %s within %s; if it is suspended or busy, bring it back", d.editor.Name(), d.file.Path, editorTimeout)
	case err != nil:
		return fmt.Errorf("%s did not apply the edit to %s: %w", d.editor.Name(), d.file.Path, err)
	}
	return nil
}

// recall takes back an edit that the buffer has shown.
func (d delivery) recall(ctx context.Context) error {
	switch reversed := (draft.Draft{d.file}).Reverse(d.read); {
	case len(reversed) == 0:
		return nil
	case len(reversed.Conflicts()) > 0:
		return fmt.Errorf("the edit stays in %s, since you have typed in it", d.file.Path)
	default:
		return delivery{d.editor, reversed[0]}.send(ctx)
	}
}
