// Package acp is the door for editors that speak the Agent Client Protocol, such as Zed and JetBrains'.
//
// It is a client of the daemon. An ACP session is a conversation, and has a
// connection of its own, since each names its own folder and MCP servers.
package acp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"jarvis/daemon/client"
	"jarvis/daemon/internal/redial"
	"jarvis/lsp/wire"
)

// Options say how to reach the daemons.
type Options struct {
	Version string
	// Daemon returns the options for the workspace that a folder is in.
	Daemon func(dir string) (client.Options, error)
}

type door struct {
	Options
	conn *sdk.AgentSideConnection

	mu       sync.Mutex
	editor   sdk.InitializeRequest
	sessions map[sdk.SessionId]*session
}

// Serve answers one editor until it hangs up or ctx ends. Turns that are running then are cancelled.
func Serve(ctx context.Context, options Options, in io.Reader, out io.Writer) (err error) {
	d := &door{Options: options, sessions: map[sdk.SessionId]*session{}}
	from := &input{Reader: in, open: make(chan struct{})}
	d.conn = sdk.NewAgentSideConnection(d, out, from)
	d.conn.SetLogger(slog.New(slog.DiscardHandler))
	close(from.open)
	select {
	case <-ctx.Done():
	case <-d.conn.Done():
		if from.lineBytes.Load() >= maxLineBytes {
			err = fmt.Errorf("the editor sent a message of over %d MiB; begin a new thread, and attach less", maxLineBytes>>20)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, s := range d.sessions {
		s.close()
	}
	return err
}

// refusal puts the cause in the message, which editors show. The library's own says only "Internal error".
func refusal(err error) error {
	const internalError = -32603
	if err == nil {
		return nil
	}
	return sdk.NewRequestError(internalError, err.Error(), nil)
}

func (d *door) Initialize(_ context.Context, editor sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.editor = editor
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber, AuthMethods: []sdk.AuthMethod{},
		AgentInfo: &sdk.Implementation{Name: "jarvis", Title: new("Jarvis"), Version: d.Version},
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession: true, McpCapabilities: sdk.McpCapabilities{Http: true}, PromptCapabilities: sdk.PromptCapabilities{Image: true, EmbeddedContext: true},
			SessionCapabilities: sdk.SessionCapabilities{List: &sdk.SessionListCapabilities{}, Close: &sdk.SessionCloseCapabilities{}},
		},
	}, nil
}

// NewSession stores nothing until the first prompt, since editors open a session whenever their panel does.
func (d *door) NewSession(ctx context.Context, r sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	s, err := d.open(ctx, sdk.SessionId(strings.ToLower(rand.Text()[:10])), r.Cwd, r.McpServers)
	if err != nil {
		return sdk.NewSessionResponse{}, refusal(err)
	}
	d.keep(s)
	return sdk.NewSessionResponse{SessionId: s.id, Modes: s.modes()}, nil
}

func (d *door) LoadSession(ctx context.Context, r sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	s, err := d.open(ctx, r.SessionId, r.Cwd, r.McpServers)
	if err != nil {
		return sdk.LoadSessionResponse{}, refusal(err)
	}
	if err := s.replay(ctx); err != nil {
		s.close()
		return sdk.LoadSessionResponse{}, refusal(err)
	}
	d.keep(s)
	return sdk.LoadSessionResponse{Modes: s.modes()}, nil
}

func (d *door) open(ctx context.Context, id sdk.SessionId, dir string, servers []sdk.McpServer) (*session, error) {
	options, err := d.Daemon(dir)
	if err != nil {
		return nil, err
	}
	s := newSession(d.conn, id, options.Workspace, dir)
	d.mu.Lock()
	editor := d.editor
	d.mu.Unlock()
	if options.MCPServers = serversOf(servers); editor.ClientCapabilities.Fs.ReadTextFile {
		options.Editor = buffers{s, nameOf(editor.ClientInfo), editor.ClientCapabilities.Fs.WriteTextFile}
	}
	s.daemon = &redial.Line{Options: options}
	status, err := redial.Call(ctx, s.daemon, wire.DaemonStatus, wire.None{}) // which also starts its MCP servers
	if s.usualMode = status.Approval; err != nil {
		s.close()
	}
	return s, err
}

func nameOf(editor *sdk.Implementation) string {
	if editor == nil {
		return "an editor"
	}
	return cmp.Or(*cmp.Or(editor.Title, new("")), editor.Name)
}

// serversOf passes over the transports that Initialize did not offer.
func serversOf(named []sdk.McpServer) map[string]wire.MCPServer {
	servers := map[string]wire.MCPServer{}
	for _, server := range named {
		pairs := map[string]string{}
		if s := server.Stdio; s != nil {
			for _, variable := range s.Env {
				pairs[variable.Name] = variable.Value
			}
			servers[s.Name] = wire.MCPServer{Command: s.Command, Args: s.Args, Env: pairs}
		} else if s := server.Http; s != nil {
			for _, header := range s.Headers {
				pairs[header.Name] = header.Value
			}
			servers[s.Name] = wire.MCPServer{URL: s.Url, Headers: pairs}
		}
	}
	return servers
}

// An editor drops news of a session that it has not been given yet, and the library cannot say when it has.
const answerTime = 100 * time.Millisecond

func (d *door) keep(s *session) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if earlier := d.sessions[s.id]; earlier != nil {
		earlier.close()
	}
	d.sessions[s.id] = s
	s.running.Go(func() {
		select {
		case <-time.After(answerTime):
			s.offerCommands()
		case <-s.life.Done():
		}
	})
}

func (d *door) find(id sdk.SessionId) (*session, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if s := d.sessions[id]; s != nil {
		return s, nil
	}
	return nil, refusal(fmt.Errorf("session %q is not open; load it, or begin a new one", id))
}

func (d *door) ListSessions(ctx context.Context, r sdk.ListSessionsRequest) (sdk.ListSessionsResponse, error) {
	response := sdk.ListSessionsResponse{Sessions: []sdk.SessionInfo{}}
	dir := *cmp.Or(r.Cwd, new(""))
	options, err := d.Daemon(dir)
	if err != nil {
		return response, refusal(err)
	}
	line := &redial.Line{Options: options}
	defer line.Close()
	all, err := redial.Call(ctx, line, wire.ConversationList, wire.ListParams{})
	for _, c := range all {
		response.Sessions = append(response.Sessions, sdk.SessionInfo{
			SessionId: sdk.SessionId(c.ID), Cwd: cmp.Or(dir, options.Workspace), Title: &c.Title, UpdatedAt: new(c.Prompted.Format(time.RFC3339)),
		})
	}
	return response, refusal(err)
}

func (d *door) CloseSession(_ context.Context, r sdk.CloseSessionRequest) (sdk.CloseSessionResponse, error) {
	s, err := d.find(r.SessionId)
	if err == nil {
		s.close()
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.sessions, r.SessionId)
	}
	return sdk.CloseSessionResponse{}, err
}

func (d *door) Prompt(ctx context.Context, r sdk.PromptRequest) (sdk.PromptResponse, error) {
	s, err := d.find(r.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	reason, err := s.prompt(ctx, r.Prompt)
	if ctx.Err() != nil { // the protocol wants this, and never an error
		reason, err = sdk.StopReasonCancelled, nil
	}
	return sdk.PromptResponse{StopReason: reason}, refusal(err)
}

// Cancel is for a turn that waits for an answer. For any other, the library ends the prompt's context.
func (d *door) Cancel(_ context.Context, r sdk.CancelNotification) error {
	s, err := d.find(r.SessionId)
	if err == nil && s.prompting.TryLock() {
		defer s.prompting.Unlock()
		s.abandon()
	}
	return err
}

func (d *door) SetSessionMode(_ context.Context, r sdk.SetSessionModeRequest) (sdk.SetSessionModeResponse, error) {
	s, err := d.find(r.SessionId)
	if err == nil {
		err = refusal(s.setMode(r.ModeId))
	}
	return sdk.SetSessionModeResponse{}, err
}

// Initialize offers none of these.

func (*door) Authenticate(context.Context, sdk.AuthenticateRequest) (sdk.AuthenticateResponse, error) {
	return sdk.AuthenticateResponse{}, refusal(errors.New("run `jarvis login` in a terminal"))
}

func (*door) Logout(context.Context, sdk.LogoutRequest) (sdk.LogoutResponse, error) {
	return sdk.LogoutResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodLogout)
}

func (*door) DeleteSession(context.Context, sdk.DeleteSessionRequest) (sdk.DeleteSessionResponse, error) {
	return sdk.DeleteSessionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionDelete)
}

func (*door) ResumeSession(context.Context, sdk.ResumeSessionRequest) (sdk.ResumeSessionResponse, error) {
	return sdk.ResumeSessionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionResume)
}

func (*door) SetSessionConfigOption(context.Context, sdk.SetSessionConfigOptionRequest) (sdk.SetSessionConfigOptionResponse, error) {
	return sdk.SetSessionConfigOptionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionSetConfigOption)
}
