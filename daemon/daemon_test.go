package daemon_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/model/modeltest"
	"jarvis/daemon"
	"jarvis/daemon/client"
	. "jarvis/daemon/daemontest"
	"jarvis/daemon/internal/place"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

func TestASecondDaemonLeavesTheFirstAlone(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	Equal(t, errors.Is(daemon.Run(t.Context(), w.Options), daemon.ErrRunning), true)
	Equal(t, Must(w.Connect(), wire.DaemonStatus, wire.None{}).Root, w.Root)
}

func TestTheSocketIsPrivateAndFoundFromAnyRuntimeFolder(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	socket, err := os.Readlink(place.Of(w.Root, w.Env).Address())
	Check(t, err)
	folder, err := os.Stat(filepath.Dir(socket))
	Check(t, err)
	Equal(t, folder.Mode().Perm(), 0o700)
	Must(w.Connect("XDG_RUNTIME_DIR="+t.TempDir()), wire.IndexStatus, wire.None{})
}

func TestASocketFolderThatOthersCanEnterIsRefused(t *testing.T) {
	t.Parallel()
	w := New(t, "")
	Check(t, os.Mkdir(filepath.Join(place.Env(w.Env).Get("XDG_RUNTIME_DIR"), "jarvis"), 0o755))
	Fails(t, daemon.Run(t.Context(), w.Options), "open to other users")
}

func TestItExitsWhenIdle(t *testing.T) {
	t.Parallel()
	w := New(t, "")
	w.Options.IdleExit = time.Millisecond
	w.StartDaemon()
	<-w.Exited
	log, err := daemon.ReadLog(w.Root, w.Env)
	Check(t, err)
	Contains(t, string(log), "no turn and no editor")
}

func TestATurnKeepsANewerClientFromReplacingIt(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	w := Start(t, "", modeltest.Step{Text: "busy", Hold: hold})
	connectAs := func(version string) (notice string, err error) {
		c, err := client.Connect(t.Context(), client.Options{Workspace: w.Root, Environ: w.Env, Version: version, Program: "/nonexistent", Notice: func(said string) { notice = said }})
		if err == nil {
			Equal(t, Must(w.Connect(), wire.DaemonStatus, wire.None{}).Daemon.Version, "1.0.0")
			c.Close()
		}
		return notice, err
	}
	notice, err := connectAs("0.9.0")
	Check(t, err)
	Equal(t, notice, "")

	c := w.Connect()
	turn := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "work"})
	notice, err = connectAs("1.1.0")
	Check(t, err)
	Contains(t, notice, "1.0.0", "1.1.0", "busy")
	close(hold)
	c.Finish(turn)
}

func TestStoppingEndsATurnOnTheRecord(t *testing.T) {
	t.Parallel()
	w := Start(t, "", modeltest.Step{Text: "busy", Hold: make(chan struct{})})
	c := w.Connect()
	turn := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "work"})
	Await[event.Delta](c, &turn)
	stopped, err := client.Stop(t.Context(), client.Options{Workspace: w.Root, Environ: w.Env})
	Check(t, err)
	Equal(t, stopped, true)
	w.StartDaemon()
	Contains(t, w.Connect().Finish(turn).End().(event.Error).Message, "daemon was stopped")
}

func TestTheLogIsBounded(t *testing.T) {
	t.Parallel()
	w := New(t, "")
	w.Options.Source.Environ = append(slices.Clip(w.Env), "JARVIS_LOG=debug")
	w.StartDaemon()
	e := w.OpenEditor(Object{})
	for range 15 {
		e.Notify("$/"+strings.Repeat("x", 100<<10), nil)
	}
	e.Settle()
	log, err := daemon.ReadLog(w.Root, w.Env)
	Check(t, err)
	if len(log) == 0 || len(log) > 2<<20 {
		t.Errorf("the log has %d bytes after 3 MB were written to it", len(log))
	}
}
