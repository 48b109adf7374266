package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"jarvis/agent/event"
	"jarvis/agent/model/modeltest"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp"
	"jarvis/lsp/wire"
)

// An lspProcess is a running `jarvis lsp`, and its standard streams.
type lspProcess struct {
	io.Reader
	io.WriteCloser
	pid    int
	stderr strings.Builder
	exited chan int // receives its exit code
}

func (s shell) startLSP() *lspProcess {
	cmd, p := s.command("jarvis", "lsp"), &lspProcess{exited: make(chan int, 1)}
	out, in := io.Pipe()
	cmd.Stdout, cmd.Stderr, p.Reader = in, &p.stderr, out
	var err error
	p.WriteCloser, err = cmd.StdinPipe()
	Check(s.T, errors.Join(err, cmd.Start()))
	p.pid = cmd.Process.Pid
	done := make(chan struct{})
	go func() {
		p.exited <- exitCode(cmd.Wait())
		_ = in.Close()
		close(done)
	}()
	s.T.Cleanup(func() { _ = out.Close(); <-done })
	return p
}

func (s shell) editor() *daemontest.Editor {
	return s.OpenEditorOn(s.startLSP(), daemontest.Object{"window": daemontest.Object{"workDoneProgress": true}})
}

func (s shell) killDaemon() {
	pid := s.status().Daemon.PID
	Check(s.T, syscall.Kill(pid, syscall.SIGKILL))
	AwaitExit(s.T, pid)
}

func awaitNotices(e *daemontest.Editor, part string, n int) {
	e.Await(part, func(s daemontest.Screen) bool { return strings.Count(strings.Join(s.Messages, "\n"), part) >= n })
}

func editorStatus(t *testing.T, e *daemontest.Editor) (status wire.Status) {
	Check(t, e.Call(string(wire.DaemonStatus), nil, &status))
	return status
}

func TestAnEditorOutlivesItsDaemon(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- typed.py --\n# 😀 x\nold = 1\n-- stale.py --\na = 1\n-- saved.py --\n-- closed.py --\n",
		modeltest.Use("fs.edit", modeltest.Args{"path": "typed.py", "old_string": "old = 1", "new_string": "new = 1"}), modeltest.Say("done"),
		modeltest.Use("code.diagnostics", modeltest.Args{}), modeltest.Say("seen"))
	e := s.editor()
	for _, path := range []string{"typed.py", "stale.py", "saved.py", "closed.py"} {
		e.Open(path)
	}
	e.Type("typed.py", 0, 5, "typed ")
	e.Type("saved.py", 0, 0, "saved = 1\n")
	e.Save("saved.py")
	e.Type("closed.py", 0, 0, "lost = 1\n")
	e.Shut("closed.py")
	e.Notify(string(wire.DiagnosticsReport), wire.Diagnostics{URI: string(e.URI("typed.py")), Diagnostics: []wire.Diagnostic{{Line: 1, Severity: 1, Message: "said a linter"}}})
	e.Settle()
	Write(t, s.Root, "stale.py", "a = 2\n")
	Write(t, s.Root, "saved.py", "saved = 2\n")
	s.jarvis("run", "rename it")

	s.killDaemon()
	e.Type("typed.py", 2, 0, "def since(): ...\n")
	awaitNotices(e, "was restarted", 1)
	Equal(t, editorStatus(t, e).Unsaved, []string{"typed.py"})
	Contains(t, s.jarvis("def", "since"), "typed.py:3")
	e.Await("the hunk", func(s daemontest.Screen) bool { return len(s.Diagnostics["typed.py"]) == 1 })

	s.jarvis("stop")
	awaitNotices(e, "was restarted", 2)
	e.Settle()
	s.jarvis("accept")
	Equal(t, e.Buffer("typed.py"), "# 😀 typed x\nnew = 1\ndef since(): ...\n")
	Equal(t, Read(t, s.Root, "typed.py"), "# 😀 x\nold = 1\n")
	s.jarvis("run", "what is wrong?")
	Contains(t, s.Model.Last().Results()[0], "said a linter")
}

func TestABufferThatIsOnlyBehindTheDiskStaysCleanAfterARestart(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- untouched.py --\na = 1\n-- caught up.py --\nb = 1\n-- gone.py --\nc = 1\n", modeltest.Say("one"), modeltest.Say("two"), modeltest.Say("three"))
	e := s.editor()
	e.Open("gone.py")
	e.Open("untouched.py")
	e.Open("caught up.py")
	e.Type("caught up.py", 1, 0, "c = 1\n")
	e.Settle()
	Write(t, s.Root, "caught up.py", e.Buffer("caught up.py"))
	e.Await("the save to be seen", func(s daemontest.Screen) bool { return s.Notices[lsp.MethodClean] != "" })
	for _, path := range []string{"untouched.py", "caught up.py"} {
		Write(t, s.Root, path, "newer = 1\n")
	}
	Check(t, os.Remove(filepath.Join(s.Root, "gone.py")))
	s.jarvis("stop")
	awaitNotices(e, "was restarted", 1)
	for _, path := range []string{"untouched.py", "caught up.py"} {
		var turn wire.Turn
		Check(t, e.Call(string(wire.TurnStart), wire.TurnParams{Prompt: "look", Focus: &wire.Focus{Path: path}}, &turn))
		s.Connect().Finish(turn)
		Contains(t, s.Model.Last().Text(), "newer = 1")
	}
	_ = e.Call(string(wire.TurnStart), wire.TurnParams{Prompt: "look", Focus: &wire.Focus{Path: "gone.py"}}, nil) // it may be refused
	Equal(t, editorStatus(t, e).Unsaved, nil)
}

func TestTypingFromBeforeABufferWasOpenedOutlivesTheDaemon(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- a.py --\na = 1\n", modeltest.Say("seen"))
	e := s.editor()
	e.Notify("textDocument/didOpen", daemontest.Object{"textDocument": daemontest.Object{"uri": e.URI("a.py"), "languageId": "python", "version": 1, "text": "a = 2\n"}})
	var turn wire.Turn
	Check(t, e.Call(string(wire.TurnStart), wire.TurnParams{Prompt: "look", Focus: &wire.Focus{Path: "a.py"}}, &turn))
	s.Connect().Finish(turn)
	s.killDaemon()
	awaitNotices(e, "was restarted", 1)
	Equal(t, editorStatus(t, e).Unsaved, []string{"a.py"})
}

func TestASaveWhileTheDaemonIsAwayCounts(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- a.py --\n\ufeffa = 1\n")
	e := s.editor()
	// What a replay sends, and then the save that was waiting.
	item := daemontest.Object{"textDocument": daemontest.Object{"uri": e.URI("a.py"), "languageId": "python", "version": 2, "text": "a = 1"}}
	e.Notify("textDocument/didOpen", item)
	e.Notify(string(wire.BufferDirty), wire.Buffer{URI: string(e.URI("a.py"))})
	Equal(t, editorStatus(t, e).Unsaved, []string{"a.py"})
	e.Notify("textDocument/didSave", item)
	Equal(t, editorStatus(t, e).Unsaved, nil)
}

func TestABufferPastTheLimitIsLeftOutOfTheReplay(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- grown.txt --\n\n-- small.txt --\n\n")
	Write(t, s.Home, ".config/jarvis/config.toml", "[limits]\nframe_bytes = 100_000\n")
	e := s.editor()
	e.Open("grown.txt")
	e.Open("small.txt")
	for _, path := range []string{"grown.txt", "grown.txt", "small.txt"} {
		e.Type(path, 0, 0, strings.Repeat("x", 60_000))
	}
	e.Settle()
	s.killDaemon()
	awaitNotices(e, "grown.txt is over [limits].frame_bytes", 1)
	Equal(t, editorStatus(t, e).Unsaved, []string{"small.txt"})
}

func TestARolledBackProgramIsNotReplacedForEver(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	base := slices.Clip(s.Env)
	s.Env = append(base, "TEST_VERSION=2.0.0") //nolint:gocritic // base is clipped
	process := s.startLSP()
	e := s.OpenEditorOn(process, daemontest.Object{})
	Check(t, syscall.Kill(process.pid, syscall.SIGSTOP))
	s.jarvis("stop")
	s.Env = append(base, "TEST_VERSION=1.0.0") //nolint:gocritic // base is clipped
	older := s.status().Daemon
	Check(t, syscall.Kill(process.pid, syscall.SIGCONT))
	awaitNotices(e, "restarted as version", 1)
	Equal(t, editorStatus(t, e).Daemon.PID, older.PID)
}

func TestWhatADeadDaemonLeftHalfDoneIsSettled(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- a.py --\nold = 1\n", modeltest.Use("fs.edit", modeltest.Args{"path": "a.py", "old_string": "old", "new_string": "new"}), modeltest.Say("done"),
		modeltest.Use("shell.exec", modeltest.Args{"command": "frobnicate"}))
	e := s.editor()
	e.Open("a.py")
	s.jarvis("run", "rename it")
	edited := s.status().Conversations[0].ID
	var turn wire.Turn
	Check(t, e.Call("workspace/executeCommand", daemontest.Object{"command": "jarvis.ask", "arguments": []any{daemontest.Object{"prompt": "run it"}}}, &turn))
	daemontest.Await[event.ApprovalRequest](s.Connect(), &turn)
	e.Await("the hunk and the approval", func(s daemontest.Screen) bool { return len(s.Diagnostics["a.py"]) == 2 })

	asked, late := make(chan struct{}), make(chan struct{})
	e.Update(func(s *daemontest.Screen) {
		s.OnEdit = func(context.Context) bool { close(asked); <-late; return false }
	})
	read, accepted := make(chan error), make(chan error)
	var events []wire.Event
	go func() { read <- e.Call(string(wire.EventsRead), turn, &events) }()
	go func() {
		accepted <- e.Call(string(wire.DraftAccept), wire.AcceptParams{Selection: wire.Selection{Conversation: edited}}, nil)
	}()
	<-asked
	pid := 0
	Check(t, e.Call(string(wire.DaemonHello), wire.Hello{Environ: s.Env}, &struct {
		PID *int `json:"pid"`
	}{&pid}))
	Check(t, syscall.Kill(pid, syscall.SIGKILL))

	Fails(t, <-accepted, "stopped before it answered")
	Check(t, <-read)
	Equal(t, slices.ContainsFunc(events, wire.Event.EndsTurn), true)
	e.Await("the progress to end, and only the hunk to stay", func(s daemontest.Screen) bool {
		return len(s.Diagnostics["a.py"]) == 1 && strings.Contains(s.Progress[len(s.Progress)-1], `"end"`)
	})
	// The answer meant for the dead daemon comes while the new one waits for its own.
	e.Update(func(s *daemontest.Screen) { s.OnEdit, s.BeforeEdit = nil, func() { close(late) } })
	Check(t, e.Call(string(wire.DraftAccept), wire.AcceptParams{Selection: wire.Selection{Conversation: edited}}, nil))
	Equal(t, e.Buffer("a.py"), "new = 1\n")
}

func TestAnUpgradeKeepsEditorsConnected(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- a.py --\n")
	base := slices.Clip(s.Env)
	s.Env = append(base, "TEST_VERSION=1.0.0") //nolint:gocritic // base is clipped
	e := s.editor()
	e.Open("a.py")
	e.Type("a.py", 0, 0, "def unsaved(): ...\n")
	e.Settle()
	s.Env = append(base, "TEST_VERSION=1.1.0") //nolint:gocritic // base is clipped
	first := s.status()                        // which waits for the editor
	Equal(t, []any{first.Daemon.Version, first.Unsaved}, []any{"1.1.0", []string{"a.py"}})
	awaitNotices(e, "restarted as version 1.1.0", 1)
}

func TestAnEditorWaitsOutADaemonThatCannotStart(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- a.py --\n")
	installed, err := exec.LookPath("jarvis")
	Check(t, err)
	link := filepath.Join(s.Home, "jarvis")
	Check(t, os.Symlink(installed, link))
	s.Env = append(s.Env, "PATH="+s.Home)
	e := s.editor()
	e.Open("a.py")
	Check(t, os.Remove(link)) // as in the middle of an upgrade
	s.killDaemon()
	awaitNotices(e, "cannot start the daemon", 1)
	e.Type("a.py", 0, 0, "def meanwhile(): ...\n")
	Fails(t, e.Call(string(wire.DaemonStatus), nil, nil), "cannot start the daemon", link)
	Check(t, os.Symlink(installed, link))
	awaitNotices(e, "was restarted", 1)
	Equal(t, editorStatus(t, e).Unsaved, []string{"a.py"})
}

func TestABadFrameEndsOnlyTheLSPThatSentIt(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	Write(t, s.Home, ".config/jarvis/config.toml", "[limits]\nframe_bytes = 100_000\n")
	other := s.editor()
	pid := editorStatus(t, other).Daemon.PID
	for frame, cause := range map[string]string{
		"Content-Length: 100001\r\n\r\n":   "[limits].frame_bytes",
		"Content-Length: 5\r\n\r\n{\"a\":": "not one JSON object",
		"hello\r\n":                        "expected a Content-Length header",
	} {
		process := s.startLSP()
		e := s.OpenEditorOn(process, daemontest.Object{})
		_, err := io.WriteString(process, frame)
		Check(t, err)
		awaitNotices(e, cause, 1)
		Equal(t, <-process.exited, exitFailed)
		Contains(t, process.stderr.String(), cause)
	}
	Equal(t, editorStatus(t, other).Daemon.PID, pid)

	c := s.Connect()
	Equal(t, daemontest.Refused(c, wire.IndexGrep, wire.GrepParams{Pattern: strings.Repeat("x", 100_000)}, "[limits].frame_bytes"), wire.TooLarge)
	daemontest.Must(c, wire.IndexStatus, wire.None{})
}
