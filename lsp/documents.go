package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A document is one version of a file that the editor has open. It is immutable.
type document struct {
	uri     uri.URI
	version int32
	text    string
}

func (s *session) document(path string) *document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents[path]
}

// setDocument records a new version, or with nil that the file was closed.
func (s *session) setDocument(path string, d *document) {
	s.mu.Lock()
	if d == nil {
		delete(s.documents, path)
	} else {
		s.documents[path], s.lastPath = d, path
	}
	close(s.edited)
	s.edited = make(chan struct{})
	s.mu.Unlock()
	s.requestRedraw()
}

func (s *session) didOpen(params protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	if path, ok := s.pathOf(item.URI); ok {
		s.setDocument(path, &document{item.URI, item.Version, item.Text})
	}
}

// The library's own type reads "range":null as an edit at the start of the file.
type didChangeParams struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
	ContentChanges []struct {
		Range *protocol.Range `json:"range"`
		Text  string          `json:"text"`
	} `json:"contentChanges"`
}

func (s *session) didChange(params didChangeParams) {
	path, old := s.opened(params.TextDocument.URI)
	if old == nil {
		return
	}
	c, content := s.editor(), old.text
	for _, change := range params.ContentChanges {
		if change.Range == nil {
			content = change.Text
			continue
		}
		start := c.offset(content, change.Range.Start)
		content = content[:start] + change.Text + content[max(start, c.offset(content, change.Range.End)):]
	}
	// The index hears first: a landing that sees this version then finds it there too.
	if content != old.text {
		s.Workspace.EditBuffer(s.id, path, content)
	}
	s.setDocument(path, &document{old.uri, params.TextDocument.Version, content})
}

func (s *session) didSave(params protocol.DidSaveTextDocumentParams) {
	if path, d := s.opened(params.TextDocument.URI); d != nil {
		s.Workspace.ReleaseBuffer(s.id, path)
	}
}

func (s *session) didClose(params protocol.DidCloseTextDocumentParams) {
	if path, d := s.opened(params.TextDocument.URI); d != nil {
		s.Workspace.ReleaseBuffer(s.id, path)
		s.setDocument(path, nil)
	}
}

// opened finds a document without asking the disk, where its path may since have changed.
func (s *session) opened(address uri.URI) (string, *document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, d := range s.documents {
		if d.uri == address || address.IsFile() && d.uri.FsPath() == address.FsPath() {
			return path, d
		}
	}
	return "", nil
}
