package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"jarvis/daemon/internal/redial"
	"jarvis/lsp/wire"
)

type session struct {
	id      sdk.SessionId
	editor  *sdk.AgentSideConnection
	daemon  *redial.Line
	root    string // the workspace as the editor spells it, which may be through a link
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	usualMode string // of the settings
	mu        sync.Mutex
	mode      sdk.SessionModeId // if the user has chosen one

	prompting sync.Mutex // held for a prompt, and guards the fields below
	stored    bool
	turn      *turn // that has not ended, since it waits for an answer
}

func newSession(editor *sdk.AgentSideConnection, id sdk.SessionId, root, dir string) *session {
	s := &session{id: id, editor: editor, root: root}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, _ := filepath.EvalSymlinks(dir); resolved == root {
			s.root = dir
		}
	}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

func (s *session) close() {
	s.end()
	s.prompting.Lock()
	defer s.prompting.Unlock()
	s.abandon()
	s.running.Wait()
	s.daemon.Close()
}

func (s *session) conversation() string { return string(s.id) }

// tell sends an update. A failure means that the editor has gone, which ends the session by itself.
func (s *session) tell(update sdk.SessionUpdate) {
	_ = s.editor.SessionUpdate(s.life, sdk.SessionNotification{SessionId: s.id, Update: update})
}

// say writes a paragraph of Jarvis's own among the model's.
func (s *session) say(format string, values ...any) {
	s.tell(sdk.UpdateAgentMessageText("\n\n" + fmt.Sprintf(format, values...) + "\n\n"))
}

const planMode = "plan"

var modes = []sdk.SessionMode{
	{Id: "review", Name: "Review", Description: new("Edits gather in a draft, which you review at the end")},
	{Id: "ask", Name: "Ask", Description: new("Each edit and command asks first")},
	{Id: "auto", Name: "Auto", Description: new("Edits land at once, and commands run in the sandbox unasked")},
	{Id: planMode, Name: "Plan", Description: new("It only plans")},
	{Id: "deny", Name: "Read only", Description: new("No edits and no commands")},
}

func (s *session) modes() *sdk.SessionModeState {
	return &sdk.SessionModeState{AvailableModes: modes, CurrentModeId: sdk.SessionModeId(cmp.Or(s.usualMode, "review"))}
}

func (s *session) setMode(mode sdk.SessionModeId) error {
	if !slices.ContainsFunc(modes, func(m sdk.SessionMode) bool { return m.Id == mode }) {
		return fmt.Errorf("%q is not a mode; use review, ask, auto, plan or deny", mode)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mode = mode
	return nil
}

func (s *session) applyMode(params *wire.TurnParams) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if params.Plan = s.mode == planMode; !params.Plan {
		params.Overrides.Approval = string(s.mode)
	}
}

// buffers lends the editor's unsaved text to the daemon.
type buffers struct {
	*session
	name   string
	writes bool
}

func (b buffers) Name() string { return b.name }

func (b buffers) Read(ctx context.Context, path string) (string, error) {
	file, err := b.editor.ReadTextFile(ctx, sdk.ReadTextFileRequest{SessionId: b.id, Path: filepath.Join(b.root, path)})
	return file.Content, err
}

func (b buffers) Write(ctx context.Context, path, text string) error {
	if !b.writes {
		return errors.New("it has unsaved typing there, and takes no edits; save the file")
	}
	_, err := b.editor.WriteTextFile(ctx, sdk.WriteTextFileRequest{SessionId: b.id, Path: filepath.Join(b.root, path), Content: text})
	return err
}
