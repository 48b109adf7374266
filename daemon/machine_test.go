package daemon_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jarvis/agent/model/modeltest"
	"jarvis/daemon"
	. "jarvis/daemon/daemontest"
	"jarvis/daemon/internal/dial"
	"jarvis/daemon/internal/place"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestItExitsWhenItsWorkspaceOrItsLockGoes(t *testing.T) {
	t.Parallel()
	aside := func(w *World) string { return filepath.Join(w.Home, "aside") }
	for name, c := range map[string]struct{ change, restore func(*World) error }{
		"moved": {
			func(w *World) error { return os.Rename(w.Root, aside(w)) },
			func(w *World) error { return os.Rename(aside(w), w.Root) },
		},
		"deleted and made again": {change: func(w *World) error {
			Check(w.T, os.RemoveAll(w.Root))
			return os.Mkdir(w.Root, 0o755)
		}},
		"state cleared": {change: func(w *World) error { return os.RemoveAll(place.Of(w.Root, w.Env).State) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := Start(t, "", modeltest.Use("fs.write", modeltest.Args{"path": "new.txt", "content": "kept\n"}), modeltest.Say("done"))
			w.Connect().Run(wire.TurnParams{})
			Check(t, c.change(w))
			<-w.Exited
			if c.restore != nil {
				Check(t, c.restore(w))
			}
			w.StartDaemon()
			Must(w.Connect(), wire.DraftAccept, wire.AcceptParams{})
			Equal(t, Read(t, w.Root, "new.txt"), "kept\n")
		})
	}
}

func TestItExitsWhenItsStoreIsDeleted(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	Check(t, os.Remove(filepath.Join(place.Of(w.Root, w.Env).Data, "store.db")))
	<-w.Exited
	log, err := daemon.ReadLog(w.Root, w.Env)
	Check(t, err)
	Contains(t, string(log), "store.db was deleted")
}

func TestTheSocketComesBackWhenTheRuntimeFolderIsCleared(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	e := w.OpenEditor(Object{})
	Check(t, os.RemoveAll(place.Env(w.Env).Get("XDG_RUNTIME_DIR")))
	Fails(t, daemon.Run(t.Context(), w.Options), "already running") // it waits for the lock, or for an answer
	e.Settle()
	Equal(t, Must(w.Connect(), wire.DaemonStatus, wire.None{}).Editors, []string{"Testitor"})
}

func TestABrokenFrameEndsOnlyItsOwnConnection(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	c := w.Connect()
	conn, err := dial.Existing(t.Context(), place.Of(w.Root, w.Env))
	Check(t, err)
	_, err = io.WriteString(conn, "Content-Length: 67108865\r\n\r\n")
	Check(t, err)
	answer, err := io.ReadAll(conn)
	Check(t, err)
	Check(t, conn.Close())
	Contains(t, string(answer), "[limits].frame_bytes")
	Refused(c, wire.Method[rawJSON, wire.None](wire.IndexGrep), rawJSON(`{"x":`+strings.Repeat("[", 9000)+strings.Repeat("]", 9000)+`,"pattern":1}`), "wrong parameters")
	Must(c, wire.IndexStatus, wire.None{})
}

type rawJSON string

func (r rawJSON) MarshalJSON() ([]byte, error) { return []byte(r), nil }

func TestAPanicCostsOneRequest(t *testing.T) {
	t.Parallel()
	w := New(t, "", modeltest.Use("fs.write", modeltest.Args{"path": "new.txt", "content": "kept\n"}), modeltest.Say("done"))
	broken := make(chan string, 1)
	w.Options.Fault = func(string) error {
		select {
		case bug := <-broken:
			panic(bug)
		default:
			return nil
		}
	}
	w.StartDaemon()
	c := w.Connect()
	c.Run(wire.TurnParams{})
	broken <- "out of range"
	Refused(c, wire.DraftAccept, wire.AcceptParams{}, "a bug in Jarvis", "out of range", "jarvis logs")
	Must(c, wire.DraftAccept, wire.AcceptParams{})
	Equal(t, Read(t, w.Root, "new.txt"), "kept\n")
}
