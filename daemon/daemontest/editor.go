package daemontest

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"jarvis/daemon/internal/dial"
	"jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// Object is a JSON object.
type Object = map[string]any

// An Editor is a minimal LSP client on the real socket. It counts in UTF-16,
// and waits for what it is sent, never for time.
type Editor struct {
	Conn    jsonrpc2.Conn
	Close   func()
	Offered protocol.ServerCapabilities
	world   *World

	mu      sync.Mutex
	changed chan struct{}
	screen  Screen
}

// A Screen is what an editor has.
type Screen struct {
	Buffers     map[string]string
	Versions    map[string]int32
	Diagnostics map[string][]protocol.Diagnostic
	Messages    []string
	Progress    []string // the JSON of each value
	Shown       []string // the paths that it was asked to open
	// OnEdit, if set, answers workspace/applyEdit in place of applying it.
	OnEdit func(context.Context) (applied bool)
}

// OpenEditor connects an editor with the given capabilities.
func (w *World) OpenEditor(capabilities Object) *Editor {
	w.T.Helper()
	stream, err := dial.Dialer{Root: w.Root, Hello: wire.Hello{Environ: w.Env}, Program: "/nonexistent"}.Connect(w.T.Context())
	testkit.Check(w.T, err)
	e := &Editor{Conn: wire.NewConn(stream), world: w, changed: make(chan struct{})}
	e.screen = Screen{Buffers: map[string]string{}, Versions: map[string]int32{}, Diagnostics: map[string][]protocol.Diagnostic{}}
	e.Conn.Go(w.T.Context(), e.handle)
	e.Close = func() { _ = stream.Close(); <-e.Conn.Done() }
	w.T.Cleanup(e.Close)
	var result protocol.InitializeResult
	testkit.Check(w.T, e.Call("initialize", Object{
		"rootUri": uri.File(w.Root), "clientInfo": Object{"name": "Testitor"}, "capabilities": capabilities, "initializationOptions": w.EditorOptions,
	}, &result))
	e.Offered = result.Capabilities
	e.Notify("initialized", Object{})
	return e
}

// Call makes a request.
func (e *Editor) Call(method string, params, result any) error {
	_, err := e.Conn.Call(e.world.T.Context(), method, params, result)
	return err
}

// Notify sends a notification.
func (e *Editor) Notify(method string, params any) {
	testkit.Check(e.world.T, e.Conn.Notify(e.world.T.Context(), method, params))
}

// Settle returns once the daemon has handled all that the editor has sent.
func (e *Editor) Settle() {
	testkit.Check(e.world.T, e.Call(string(wire.IndexStatus), nil, nil))
}

// URI returns the address of a file of the workspace.
func (e *Editor) URI(path string) uri.URI { return uri.File(filepath.Join(e.world.Root, path)) }

// Open opens a file as it is on disk.
func (e *Editor) Open(path string) {
	content := testkit.Read(e.world.T, e.world.Root, path)
	e.Update(func(s *Screen) { s.Buffers[path], s.Versions[path] = content, 1 })
	e.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": e.URI(path), "version": 1, "languageId": "", "text": content}})
}

// Type inserts text at a line and column, from 0.
func (e *Editor) Type(path string, line, column uint32, text string) {
	at := protocol.Position{Line: line, Character: column}
	e.edit(path, []protocol.TextEdit{{Range: protocol.Range{Start: at, End: at}, NewText: text}})
}

func (e *Editor) edit(path string, edits []protocol.TextEdit) {
	e.Update(func(s *Screen) {
		// Like Neovim, it reports the parts of one edit separately.
		for _, edit := range slices.Backward(edits) {
			content := s.Buffers[path]
			s.Buffers[path] = content[:offset(content, edit.Range.Start)] + edit.NewText + content[offset(content, edit.Range.End):]
			s.Versions[path]++
			changes := []Object{{"range": edit.Range, "text": edit.NewText}}
			e.Notify("textDocument/didChange", Object{"textDocument": Object{"uri": e.URI(path), "version": s.Versions[path]}, "contentChanges": changes})
		}
	})
}

func offset(content string, at protocol.Position) int {
	lines := strings.SplitAfter(content, "\n")
	before := utf16.Encode([]rune(lines[at.Line]))[:at.Character]
	return len(strings.Join(lines[:at.Line], "")) + len(string(utf16.Decode(before)))
}

// Update reads or changes the screen.
func (e *Editor) Update(change func(*Screen)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change(&e.screen)
	close(e.changed)
	e.changed = make(chan struct{})
}

// Await waits until the screen passes a test.
func (e *Editor) Await(what string, test func(Screen) bool) {
	e.world.T.Helper()
	for deadline := time.After(30 * time.Second); ; {
		e.mu.Lock()
		passed, changed := test(e.screen), e.changed
		e.mu.Unlock()
		if passed {
			return
		}
		select {
		case <-changed:
		case <-deadline:
			e.mu.Lock()
			defer e.mu.Unlock()
			e.world.T.Fatalf("gave up waiting for %s; the editor has %+v", what, e.screen)
		}
	}
}

func (e *Editor) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	var params struct {
		URI     uri.URI
		Message string
		Value   json.RawMessage
		Edit    struct {
			DocumentChanges []struct {
				TextDocument struct{ URI uri.URI }
				Edits        []protocol.TextEdit
			}
		}
	}
	if err := json.Unmarshal(request.Params(), &params); err != nil {
		return nil, err
	}
	pathOf := func(address uri.URI) string { return strings.TrimPrefix(address.FsPath(), e.world.Root+"/") }
	switch request.Method() {
	case "textDocument/publishDiagnostics":
		var published protocol.PublishDiagnosticsParams
		err := protocol.Unmarshal(request.Params(), &published)
		e.Update(func(s *Screen) { s.Diagnostics[pathOf(params.URI)] = published.Diagnostics })
		return nil, err
	case "window/showMessage":
		e.Update(func(s *Screen) { s.Messages = append(s.Messages, params.Message) })
	case "$/progress":
		e.Update(func(s *Screen) { s.Progress = append(s.Progress, string(params.Value)) })
	case "window/showDocument":
		e.Update(func(s *Screen) { s.Shown = append(s.Shown, params.URI.FsPath()) })
		return Object{"success": true}, nil
	case "workspace/applyEdit":
		var onEdit func(context.Context) bool
		if e.Update(func(s *Screen) { onEdit = s.OnEdit }); onEdit != nil {
			jsonrpc2.Async(ctx)
			return Object{"applied": onEdit(ctx)}, nil
		}
		for _, change := range params.Edit.DocumentChanges {
			e.edit(pathOf(change.TextDocument.URI), change.Edits)
		}
		return Object{"applied": true}, nil
	}
	return nil, nil
}
