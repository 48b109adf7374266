package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/index/text"
)

// ID implements agent.Editor.
func (s *session) ID() string { return s.id }

// Name implements agent.Editor.
func (s *session) Name() string { return s.editor().name }

// Buffer implements agent.Editor.
func (s *session) Buffer(path string) (string, bool) {
	if d := s.document(path); d != nil {
		return d.text, true
	}
	return "", false
}

// Apply implements agent.Editor.
func (s *session) Apply(ctx context.Context, files draft.Draft) error {
	params := &protocol.ApplyWorkspaceEditParams{Label: new("Jarvis")}
	before := make([]*document, len(files))
	for i, f := range files {
		if before[i] = s.document(f.Path); before[i] == nil || before[i].text != f.Base.Text {
			return agent.ErrTyped
		}
		params.Edit.DocumentChanges = append(params.Edit.DocumentChanges, s.editor().textEdit(before[i], f))
	}

	// Writing to an editor that has stopped reading blocks, whatever ctx says.
	answer := make(chan error, 1)
	go func() {
		var result protocol.ApplyWorkspaceEditResult
		_, err := s.conn.Call(ctx, protocol.MethodWorkspaceApplyEdit, params, &result)
		if err == nil && !result.Applied {
			if err = errors.New("it refused"); result.FailureReason != nil {
				err = fmt.Errorf("it refused: %s", *result.FailureReason)
			}
		}
		answer <- err
	}()
	select {
	case err := <-answer:
		// An editor that checks versions has told us of the typing by now.
		if err != nil && !slices.EqualFunc(files, before, func(f draft.File, d *document) bool { return s.document(f.Path) == d }) {
			return agent.ErrTyped
		} else if err != nil {
			return err
		}
	case <-ctx.Done():
		return ctx.Err()
	}
	// Neovim answers "applied" even for an edit that it skipped as out of date.
	for i, f := range files {
		if err := s.awaitHunks(ctx, f, before[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c client) textEdit(d *document, f draft.File) *protocol.TextDocumentEdit {
	edit := &protocol.TextDocumentEdit{}
	edit.TextDocument.URI, edit.TextDocument.Version = d.uri, new(d.version)
	lines := text.Lines(d.text)
	for _, h := range f.Hunks {
		edit.Edits = append(edit.Edits, &protocol.TextEdit{
			Range:   protocol.Range{Start: c.startOf(lines, h.Start), End: c.startOf(lines, h.End)},
			NewText: h.New,
		})
	}
	return edit
}

// Editors report one edit as several changes, and hold the later ones back briefly.
const changeDelay = 500 * time.Millisecond

// awaitHunks waits until a document, whose last version was old, shows the file's hunks.
func (s *session) awaitHunks(ctx context.Context, f draft.File, old *document) error {
	var late <-chan time.Time
	for {
		s.mu.Lock()
		current, edited := s.documents[f.Path], s.edited
		s.mu.Unlock()
		if current != old && current != nil && len(f.Rebase(draft.Content{Text: current.text}).Hunks) == 0 {
			return nil
		}
		if current != old && late == nil { // steady typing must not put this off
			late = time.After(changeDelay)
		}
		select {
		case <-edited:
		case <-late:
			return agent.ErrTyped
		case <-s.life.Done():
			return errors.New("it was closed")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
