package daemontest

import (
	"context"
	"encoding/json"
	"io"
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
	"jarvis/lsp"
	"jarvis/lsp/rpc"
	"jarvis/lsp/wire"
)

// Object is a JSON object.
type Object = map[string]any

// An Editor is a minimal LSP client on the real socket. It counts in UTF-16 unless UTF-8 was agreed,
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
	Progress    []string          // the JSON of each value
	Notices     map[string]string // by method, the JSON of the latest jarvis/* notification
	Shown       []string          // the paths that it was asked to open
	// OnEdit, if set, answers workspace/applyEdit in place of applying it.
	OnEdit func(context.Context) (applied bool)
	// BeforeEdit, if set, is called once, just before the next edit is applied.
	BeforeEdit func()
	// Strict makes it refuse an edit for an old version, as VS Code does. Otherwise it skips it silently, as Neovim does.
	Strict bool
}

// OpenEditor connects an editor with the given capabilities.
func (w *World) OpenEditor(capabilities Object) *Editor {
	w.T.Helper()
	stream, _, err := dial.Dialer{Root: w.Root, Hello: wire.Hello{Environ: w.Env}, Program: "/nonexistent"}.Connect(w.T.Context())
	testkit.Check(w.T, err)
	return w.OpenEditorOn(stream, capabilities)
}

// OpenEditorOn is OpenEditor over a stream of the caller's, such as that of a `jarvis lsp`.
func (w *World) OpenEditorOn(stream io.ReadWriteCloser, capabilities Object) *Editor {
	w.T.Helper()
	e := &Editor{Conn: rpc.Join(stream, wire.Welcome{}), world: w, changed: make(chan struct{})}
	e.screen = Screen{Notices: map[string]string{}, Buffers: map[string]string{}, Versions: map[string]int32{}, Diagnostics: map[string][]protocol.Diagnostic{}}
	life, end := context.WithCancel(w.T.Context())
	e.Conn.Go(life, e.handle)
	e.Close = func() { end(); _ = stream.Close(); <-e.Conn.Done() }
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

// Buffer returns its text of a file.
func (e *Editor) Buffer(path string) (content string) {
	e.Update(func(s *Screen) { content = s.Buffers[path] })
	return content
}

// Save writes a buffer to its file.
func (e *Editor) Save(path string) {
	testkit.Write(e.world.T, e.world.Root, path, e.Buffer(path))
	e.Notify("textDocument/didSave", Object{"textDocument": Object{"uri": e.URI(path)}})
}

// Shut closes a file without saving it.
func (e *Editor) Shut(path string) {
	e.Update(func(s *Screen) { delete(s.Buffers, path) })
	e.Notify("textDocument/didClose", Object{"textDocument": Object{"uri": e.URI(path)}})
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
			s.Buffers[path] = content[:e.offset(content, edit.Range.Start)] + edit.NewText + content[e.offset(content, edit.Range.End):]
			s.Versions[path]++
			changes := []Object{{"range": edit.Range, "text": edit.NewText}}
			e.Notify("textDocument/didChange", Object{"textDocument": Object{"uri": e.URI(path), "version": s.Versions[path]}, "contentChanges": changes})
		}
	})
}

func (e *Editor) offset(content string, at protocol.Position) int {
	lines := strings.SplitAfter(content, "\n")
	if e.Offered.PositionEncoding == protocol.PositionEncodingKindUTF8 {
		return len(strings.Join(lines[:at.Line], "")) + int(at.Character)
	}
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
				TextDocument struct {
					URI     uri.URI
					Version int32
				}
				Edits []protocol.TextEdit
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
	case string(wire.OverviewChanged), string(wire.TurnBegan), string(wire.FilesLanded), lsp.MethodClean:
		e.Update(func(s *Screen) { s.Notices[strings.Clone(request.Method())] = string(request.Params()) }) // the library reuses its bytes
	case "window/showMessage":
		e.Update(func(s *Screen) { s.Messages = append(s.Messages, params.Message) })
	case "$/progress":
		e.Update(func(s *Screen) { s.Progress = append(s.Progress, string(params.Value)) })
	case "window/showDocument":
		e.Update(func(s *Screen) { s.Shown = append(s.Shown, params.URI.FsPath()) })
		return Object{"success": true}, nil
	case "workspace/applyEdit":
		var screen Screen
		if e.Update(func(s *Screen) { screen, s.BeforeEdit = *s, nil }); screen.OnEdit != nil {
			jsonrpc2.Async(ctx)
			return Object{"applied": screen.OnEdit(ctx)}, nil
		} else if screen.BeforeEdit != nil {
			screen.BeforeEdit()
		}
		for _, change := range params.Edit.DocumentChanges {
			path, current := pathOf(change.TextDocument.URI), false
			if e.Update(func(s *Screen) { current = s.Versions[path] == change.TextDocument.Version }); current {
				e.edit(path, change.Edits)
			} else if screen.Strict {
				return Object{"applied": false}, nil
			}
		}
		return Object{"applied": true}, nil
	}
	return nil, nil
}
