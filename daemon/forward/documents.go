package forward

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"jarvis/lsp"
	"jarvis/lsp/rpc"
	"jarvis/lsp/wire"
)

// documents follows what an editor has open, so that a new daemon can be told.
type documents struct {
	encoding lsp.Encoding

	mu      sync.Mutex
	open    map[string]*document        // by path
	reports map[string]jsonrpc2.Message // by URI, the latest diagnostics of the editor's other tools
	edits   int
}

type document struct {
	protocol.TextDocumentItem
	dirty   bool      // as the daemon understands it
	written time.Time // when the file on disk was, as of opening or saving
	edited  int       // orders the documents
}

func newDocuments(encoding lsp.Encoding) *documents {
	return &documents{encoding: encoding, open: map[string]*document{}, reports: map[string]jsonrpc2.Message{}}
}

func (ds *documents) note(n *jsonrpc2.Notification) {
	var params struct {
		TextDocument   protocol.TextDocumentItem `json:"textDocument"`
		ContentChanges []lsp.Change              `json:"contentChanges"`
		URI            uri.URI                   `json:"uri"`
		Version        int32                     `json:"version"`
		Diagnostics    []struct{}                `json:"diagnostics"`
	}
	if protocol.Unmarshal(n.Params(), &params) != nil { // the daemon drops it too
		return
	}
	address := cmp.Or(params.TextDocument.URI, params.URI)
	if !address.IsFile() {
		return
	}
	path := address.FsPath()
	ds.mu.Lock()
	defer ds.mu.Unlock()
	switch d, method := ds.open[path], n.Method(); {
	case method == string(wire.DiagnosticsReport):
		if delete(ds.reports, path); len(params.Diagnostics) > 0 {
			ds.reports[path] = n
		}
	case method == protocol.MethodTextDocumentDidOpen:
		ds.edits++
		ds.open[path] = &document{TextDocumentItem: params.TextDocument, written: written(path), edited: ds.edits}
	case d == nil:
	case method == protocol.MethodTextDocumentDidChange:
		ds.edits++
		before := d.Text
		for _, change := range params.ContentChanges {
			d.Text = ds.encoding.Apply(d.Text, change)
		}
		d.Version, d.edited, d.dirty = params.TextDocument.Version, ds.edits, (d.dirty || d.Text != before) && !holds(path, d.Text)
	case method == string(wire.BufferDirty):
		d.dirty = true
	case method == lsp.MethodDirty && params.Version == d.Version:
		d.dirty = written(path).Equal(d.written) && !holds(path, d.Text)
	case method == lsp.MethodClean && params.Version == d.Version:
		d.dirty = false
	case method == protocol.MethodTextDocumentDidSave:
		if now := written(path); !now.Equal(d.written) { // Neovim also says this after writing a copy somewhere else
			d.dirty, d.written = false, now
		}
	case method == protocol.MethodTextDocumentDidClose:
		delete(ds.open, path)
	}
}

// replay returns the messages that bring an initialized daemon up to date, and the files that would not fit in a frame.
// The document edited last comes last.
func (ds *documents) replay(frameBytes int) (messages []jsonrpc2.Message, tooLarge []string) {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	messages = append(messages, notification(protocol.MethodInitialized, wire.None{}))
	for _, d := range slices.SortedFunc(maps.Values(ds.open), func(a, b *document) int { return a.edited - b.edited }) {
		opening := notification(protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{TextDocument: d.TextDocumentItem})
		switch path := d.URI.FsPath(); {
		case len(opening.Params())+rpc.EnvelopeBytes > frameBytes:
			tooLarge = append(tooLarge, path)
		case d.dirty:
			messages = append(messages, opening, notification(string(wire.BufferDirty), wire.Buffer{URI: string(d.URI)}))
		case !written(path).Equal(d.written): // the editor may not have reloaded it
			messages = append(messages, opening, notification(lsp.MethodClean, map[string]any{"uri": d.URI, "version": d.Version}))
		default:
			messages = append(messages, opening)
		}
	}
	return slices.AppendSeq(messages, maps.Values(ds.reports)), tooLarge
}

func written(path string) time.Time {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// holds reports whether a file has this text, as when an editor has reloaded it. Nearly always the size says no.
func holds(path, text string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(text)) {
		return false
	}
	content, err := os.ReadFile(path)
	return err == nil && string(content) == text
}
