package lsp

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"jarvis/agent/prompt"
)

const showTimeout = 5 * time.Second

// A view is a text for the user to read.
type view struct {
	name, language string
	text           string
	ifEmpty        string // said instead
}

// A place is a line, counted from 0, of one version of a document.
type place struct {
	path   string
	line   int
	anchor string
}

// A note shows a view as a mark, in an editor that cannot open documents.
type note struct {
	place
	language, text string
	offerOf        string // the conversation whose offer it stands for, while that holds
}

// show opens a view beside the user's work, or else marks a place with it. It returns the view's text.
func (s *session) show(ctx context.Context, v view, at place) (string, error) {
	switch {
	case v.text == "":
		s.say(protocol.MessageTypeInfo, v.ifEmpty)
	case s.editor().showsDocument && s.open(ctx, v):
	case s.document(at.path) != nil:
		s.setNote(&note{place: at, language: v.language, text: v.text})
	default:
		s.say(protocol.MessageTypeInfo, v.text)
	}
	return v.text, nil
}

// viewDir goes with the session.
func (s *session) viewDir() string { return filepath.Join(s.ViewDir, s.id) }

func (s *session) open(ctx context.Context, v view) bool {
	// Each view is a new file: an editor that has the last one open would not read it again.
	_ = os.Mkdir(s.viewDir(), 0o700) // there may be one already
	file, err := os.CreateTemp(s.viewDir(), "*-"+v.name)
	if err != nil {
		s.Logger.Warn("cannot write a view", "error", err)
		return false
	}
	_, err = file.WriteString(v.text)
	if closeErr := file.Close(); err != nil || closeErr != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, showTimeout)
	defer cancel()
	var result protocol.ShowDocumentResult
	params := &protocol.ShowDocumentParams{URI: uri.File(file.Name()), TakeFocus: new(false)}
	_, err = s.conn.Call(ctx, protocol.MethodWindowShowDocument, params, &result)
	return err == nil && result.Success
}

// placeOf returns the focus's first line, or else the top of the document that was touched last.
func (s *session) placeOf(focus *prompt.Focus) place {
	at := place{path: s.lastTouched()}
	if focus != nil && s.document(focus.Path) != nil {
		at = place{path: focus.Path, line: focus.FirstLine - 1}
	}
	at.anchor, _ = s.Buffer(at.path)
	return at
}

// placeOfTurn returns where a conversation's turn began; "" means the latest.
func (s *session) placeOfTurn(ctx context.Context, id string) place {
	overview, _ := s.Agent.Overview(ctx) // without it, any place will do
	for _, c := range overview.Conversations {
		if id == "" || c.ID == id {
			return s.placeOf(&prompt.Focus{Path: c.Origin.Path, FirstLine: c.Origin.Line})
		}
	}
	return s.placeOf(nil)
}

func (s *session) setNote(n *note) {
	s.mu.Lock()
	s.note = n
	s.mu.Unlock()
	s.requestRedraw()
}

// currentNote returns the note and its document, unless that has been closed.
func (s *session) currentNote() (*note, *document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.note == nil || s.documents[s.note.path] == nil {
		return nil, nil
	}
	return s.note, s.documents[s.note.path]
}
