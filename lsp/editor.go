package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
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

// An arrival is an edit that a document is expected to show. Each change is compared with it, since the user may type on at once.
type arrival struct {
	text  string
	shown bool
}

// Apply implements agent.Editor. An edit has one file, since Neovim checks the version of no other.
func (s *session) Apply(ctx context.Context, f draft.File) error {
	s.mu.Lock()
	before, c, expected := s.documents[f.Path], s.client, &arrival{text: f.Proposed().Text}
	s.arrivals[f.Path] = expected
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.arrivals, f.Path)
	}()
	if before == nil || before.text != f.Base.Text {
		return agent.ErrTyped
	}
	edit, err := c.textEdit(before, f)
	if err != nil {
		return err
	}
	// An editor that checks versions has told us of the typing before it refuses.
	if err := s.sendEdit(ctx, edit); err != nil && ctx.Err() == nil && s.document(f.Path) != before {
		return agent.ErrTyped
	} else if err != nil {
		return err
	}
	return s.await(ctx, f, before, expected)
}

func (s *session) sendEdit(ctx context.Context, edit *protocol.TextDocumentEdit) error {
	params := &protocol.ApplyWorkspaceEditParams{Label: new("Jarvis")}
	params.Edit.DocumentChanges = append(params.Edit.DocumentChanges, edit)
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
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c client) textEdit(d *document, f draft.File) (*protocol.TextDocumentEdit, error) {
	edit := &protocol.TextDocumentEdit{}
	edit.TextDocument.URI, edit.TextDocument.Version = d.uri, new(d.version)
	if c.zeroIsAnyVersion && d.version == 0 {
		edit.TextDocument.Version = new(int32(1))
	}
	lines := text.Lines(d.text)
	for _, h := range f.Hunks {
		change := &protocol.TextEdit{Range: protocol.Range{Start: c.startOf(lines, h.Start), End: c.startOf(lines, h.End)}, NewText: h.New}
		// The last line keeps its own ending, whichever the editor would give it.
		if strings.HasSuffix(h.Old, "\r\n") && strings.HasSuffix(h.New, "\r\n") {
			change.Range.End, change.NewText = c.endOf(lines, h.End-1), text.TrimEnding(h.New)
		}
		if c.oneLineEnding && strings.Contains(change.NewText, "\r") && strings.Count(d.text, "\r\n") < strings.Count(d.text, "\n") {
			return nil, errors.New("the file has mixed line endings, which it would not keep; save the file, and use the terminal")
		}
		edit.Edits = append(edit.Edits, change)
	}
	return edit, nil
}

// Editors report one edit as several changes, and hold the later ones back briefly.
const changeDelay = 500 * time.Millisecond

// await waits until a document, whose last version was old, has shown the file's hunks.
func (s *session) await(ctx context.Context, f draft.File, old *document, expected *arrival) error {
	var late <-chan time.Time
	for {
		s.mu.Lock()
		current, edited, shown := s.documents[f.Path], s.edited, expected.shown
		s.mu.Unlock()
		if shown {
			return nil
		}
		if current != old && current != nil {
			left := f.Rebase(draft.Content{Text: current.text}).Hunks
			if len(left) == 0 {
				return nil
			}
			// Typing came first, so the edit was skipped. Another editor may have applied it all the same.
			if s.editor().skipsStaleEdits && current.text != old.text && len(left) == len(f.Hunks) && !slices.ContainsFunc(left, draft.IsConflict) {
				return agent.ErrTyped
			}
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
