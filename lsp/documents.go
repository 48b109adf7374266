package lsp

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"jarvis/index"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// A document is one version of a file that the editor has open. It is immutable.
type document struct {
	uri     uri.URI
	version int32
	text    string
	written time.Time // when the file on disk was, as of opening or saving
	opened  string    // its first text
}

func (d *document) identifier() *protocol.VersionedTextDocumentIdentifier {
	return &protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: protocol.TextDocumentIdentifier{URI: d.uri}, Version: d.version}
}

func (s *session) document(path string) *document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents[path]
}

// setDocument records a new version, or with nil that the file was closed.
func (s *session) setDocument(path string, d *document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replaceDocument(path, d)
}

func (s *session) replaceDocument(path string, d *document) {
	if d == nil {
		delete(s.documents, path)
		delete(s.typed, path)
	} else {
		s.documents[path], s.lastPath = d, path
	}
	close(s.edited)
	s.edited = make(chan struct{})
	s.requestRedraw()
}

func (s *session) didOpen(params protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	if path, ok := s.pathOf(item.URI); ok {
		s.setDocument(path, &document{item.URI, item.Version, item.Text, s.written(path), item.Text})
	}
}

type didChangeParams struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
	ContentChanges []Change                                 `json:"contentChanges"`
}

func (s *session) didChange(params didChangeParams) {
	path, old := s.opened(params.TextDocument.URI)
	if old == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	content := old.text
	for _, change := range params.ContentChanges {
		content = s.client.Apply(content, change)
		if expected := s.arrivals[path]; expected != nil && !expected.shown {
			// An editor may add a final newline, even to an empty file.
			expected.shown = content == expected.text || content == expected.text+text.Ending(content)
		}
	}
	d := &document{old.uri, params.TextDocument.Version, content, old.written, old.opened}
	if content != old.text {
		s.cover(path, d)
	}
	s.replaceDocument(path, d)
}

// cover gives the index a document's text as unsaved typing. The caller holds s.mu.
func (s *session) cover(path string, d *document) {
	s.Workspace.EditBuffer(s.id, path, d.text)
	s.typed[path] = d
}

func (s *session) didSave(params protocol.DidSaveTextDocumentParams) {
	path, d := s.opened(params.TextDocument.URI)
	// Neovim also says this after writing a copy somewhere else. But a replay may open a document after its save.
	if written := s.written(path); d != nil && (!written.Equal(d.written) || s.isOnDisk(path, d)) {
		s.Workspace.ReleaseBuffer(s.id, path)
		s.setDocument(path, &document{d.uri, d.version, d.text, written, d.opened})
	}
}

func (s *session) isOnDisk(path string, d *document) bool {
	file, err := index.OpenText(s.Workspace.Root(), path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // only read
	content, err := io.ReadAll(file)
	return err == nil && text.LoadedFrom(d.text, string(content))
}

func (s *session) written(path string) time.Time {
	if info, err := os.Stat(filepath.Join(s.Workspace.Root(), path)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// revealUnsaved tells the index of typing that came before the file was opened
// here. If the disk has been written since, the difference may as well be that.
func (s *session) revealUnsaved(ctx context.Context, path string) error {
	snapshot, err := s.Workspace.Sync(ctx)
	if err != nil {
		return err
	}
	known, _ := snapshot.Read(path)
	written := s.written(path)
	s.mu.Lock() // so that a later change reaches the index after this one
	d := s.documents[path]
	typed := d != nil && snapshot.Editor(path) == "" && d.written.Equal(written) && !text.LoadedFrom(d.text, known)
	if typed {
		s.cover(path, d)
	}
	s.mu.Unlock()
	if typed && s.replayed.Load() {
		s.notify(MethodDirty, d.identifier())
	}
	return nil
}

// noteDirty takes an editor's word that a document has unsaved typing, which LSP has no way to say.
func (s *session) noteDirty(params wire.Buffer) {
	if path, d := s.opened(uri.URI(params.URI)); d != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.cover(path, d)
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
