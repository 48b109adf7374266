package acp_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"jarvis/daemon/acp"
	"jarvis/daemon/client"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

// An editor writes down what it is shown, and keeps unsaved text.
type editor struct {
	sdk.Client // it offers no terminal
	*World
	conn    *sdk.ClientSideConnection
	session sdk.SessionId
	hangUp  func()

	mu      sync.Mutex
	shown   strings.Builder
	buffers map[string]string
	choices []func(context.Context) string
}

func openEditor(t *testing.T, w *World) *editor {
	e := &editor{World: w, buffers: map[string]string{}}
	fromEditor, toAgent := io.Pipe()
	fromAgent, toEditor := io.Pipe()
	var served sync.WaitGroup
	served.Go(func() {
		_ = acp.Serve(context.Background(), acp.Options{Daemon: func(string) (client.Options, error) {
			return client.Options{Workspace: w.Root, Environ: append(w.Env, "JARVIS_VERIFY=off")}, nil
		}}, fromEditor, toEditor)
	})
	e.hangUp = func() { _ = toAgent.Close(); served.Wait(); _ = toEditor.Close() }
	t.Cleanup(e.hangUp)
	e.conn = sdk.NewClientSideConnection(e, toAgent, fromAgent)
	e.conn.SetLogger(slog.New(slog.DiscardHandler))
	_, err := e.conn.Initialize(t.Context(), sdk.InitializeRequest{
		ProtocolVersion: 1, ClientInfo: &sdk.Implementation{Name: "Zed"},
		ClientCapabilities: sdk.ClientCapabilities{Fs: sdk.FileSystemCapabilities{ReadTextFile: true, WriteTextFile: true}},
	})
	Check(t, err)
	made, err := e.conn.NewSession(t.Context(), sdk.NewSessionRequest{Cwd: w.Root, McpServers: []sdk.McpServer{}})
	Check(t, err)
	e.session = made.SessionId
	return e
}

func (e *editor) choose(ids ...string) {
	for _, id := range ids {
		e.then(func(context.Context) string { return id })
	}
}

func (e *editor) then(choice func(context.Context) string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.choices = append(e.choices, choice)
}

func (e *editor) typeIn(name, text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.buffers[filepath.Join(e.Root, name)] = text
}

func (e *editor) text(name string) string {
	file, _ := e.ReadTextFile(e.T.Context(), sdk.ReadTextFileRequest{Path: filepath.Join(e.Root, name)})
	return file.Content
}

// prompt returns all that has been shown since the last, and how the prompt ended.
func (e *editor) prompt(text string, more ...sdk.ContentBlock) string {
	response, err := e.conn.Prompt(e.T.Context(), sdk.PromptRequest{SessionId: e.session, Prompt: append([]sdk.ContentBlock{sdk.TextBlock(text)}, more...)})
	if err != nil {
		return e.take() + "error: " + err.Error()
	}
	return e.take() + "[" + string(response.StopReason) + "]"
}

func (e *editor) take() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.shown.Reset()
	return strings.ReplaceAll(e.shown.String(), e.Root, "ROOT")
}

func (e *editor) show(format string, values ...any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	fmt.Fprintf(&e.shown, format, values...)
}

func describe(content []sdk.ToolCallContent) (all string) {
	for _, c := range content {
		if c.Diff != nil && c.Diff.OldText != nil {
			all += fmt.Sprintf(" %s %q to %q", c.Diff.Path, *c.Diff.OldText, c.Diff.NewText)
		} else if c.Content != nil && c.Content.Content.Text != nil {
			all += " " + c.Content.Content.Text.Text
		}
	}
	return all
}

func (e *editor) SessionUpdate(_ context.Context, n sdk.SessionNotification) error {
	switch u := n.Update; {
	case u.UserMessageChunk != nil:
		e.show("[user %s]", u.UserMessageChunk.Content.Text.Text)
	case u.AgentMessageChunk != nil:
		e.show("%s", u.AgentMessageChunk.Content.Text.Text)
	case u.ToolCall != nil:
		e.show("[%s %s%s]", u.ToolCall.Kind, u.ToolCall.Title, describe(u.ToolCall.Content))
	case u.ToolCallUpdate != nil:
		status, _ := u.ToolCallUpdate.Status.Value()
		content, _ := u.ToolCallUpdate.Content.Value()
		e.show("[%s%s]", status, describe(content))
	case u.Plan != nil:
		e.show("[plan %s: %s]", u.Plan.Entries[0].Status, u.Plan.Entries[0].Content)
	}
	return nil
}

func (e *editor) RequestPermission(ctx context.Context, r sdk.RequestPermissionRequest) (sdk.RequestPermissionResponse, error) {
	content, _ := r.ToolCall.Content.Value()
	e.show("[asks%s]", describe(content))
	e.mu.Lock()
	if len(e.choices) == 0 {
		e.mu.Unlock()
		e.T.Errorf("asked unexpectedly about%s", describe(content))
		return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}, nil
	}
	choice := e.choices[0]
	e.choices = e.choices[1:]
	e.mu.Unlock()
	chosen := choice(ctx)
	for _, option := range r.Options {
		if option.Name == chosen {
			return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(option.OptionId)}, nil
		}
	}
	return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}, nil
}

func (e *editor) ReadTextFile(_ context.Context, r sdk.ReadTextFileRequest) (sdk.ReadTextFileResponse, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if text, open := e.buffers[r.Path]; open {
		return sdk.ReadTextFileResponse{Content: text}, nil
	}
	saved, err := os.ReadFile(r.Path)
	return sdk.ReadTextFileResponse{Content: strings.ReplaceAll(string(saved), "\r\n", "\n")}, err
}

func (e *editor) WriteTextFile(_ context.Context, r sdk.WriteTextFileRequest) (sdk.WriteTextFileResponse, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.buffers[r.Path] = r.Content
	return sdk.WriteTextFileResponse{}, nil
}
