package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"jarvis/daemon/client"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

const (
	beforeLanding = "-- buffer --\na\nb\n-- edited --\n1\n2\n3\n-- lone/gone --\nx\n-- old --\nmoved\n-- script --\ntrue\n"
	// Every kind of change: in a buffer, an edit, a creation in new folders, a deletion, a rename, a mode and a link.
	everyKind = `--- a/buffer
+++ b/buffer
@@
-b
+B
--- a/edited
+++ b/edited
@@
-1
+one
--- /dev/null
+++ b/deep/er/new
@@
+new
--- a/lone/gone
+++ /dev/null
diff --git a/old b/renamed
rename from old
rename to renamed
diff --git a/script b/script
old mode 100644
new mode 100755
diff --git a/link b/link
new file mode 120000
--- /dev/null
+++ b/link
@@ -0,0 +1 @@
+script
\ No newline at end of file
`
	allOld = "buffer=typed|a|b| edited=1|2|3| lone/ lone/gone=x| old=moved| script=true|"
	allNew = "buffer=typed|a|B| deep/ deep/er/ deep/er/new=new| edited=one|2|3| link->script renamed=moved| script*=true|"
)

// pendingLanding imports every kind of change, and opens an editor with typing in one of the files.
func pendingLanding(w *daemontest.World) *daemontest.Editor {
	c, e := w.Connect(), w.OpenEditor(nil)
	e.Open("buffer")
	e.Type("buffer", 0, 0, "typed\n")
	e.Settle()
	daemontest.Must(c, wire.DocumentImport, wire.ImportParams{Content: []byte(everyKind)})
	return e
}

// everything describes all that is in the workspace, hidden files too, with the editor's buffer over its file.
func everything(w *daemontest.World, e *daemontest.Editor) string {
	var all []string
	Check(w.T, fs.WalkDir(os.DirFS(w.Root), ".", func(path string, entry fs.DirEntry, err error) error {
		info, _ := entry.Info()
		switch target, _ := os.Readlink(filepath.Join(w.Root, path)); {
		case path == ".":
		case entry.IsDir():
			all = append(all, path+"/")
		case target != "":
			all = append(all, path+"->"+target)
		case path == "buffer" && e != nil:
			all = append(all, path+"="+e.Buffer(path))
		default:
			all = append(all, path+strings.Repeat("*", int(info.Mode()>>6&1))+"="+Read(w.T, w.Root, path))
		}
		return err
	}))
	return strings.ReplaceAll(strings.Join(all, " "), "\n", "|")
}

// failing makes the operations fail that are chosen by number, and returns how many there have been.
func failing(w *daemontest.World, chosen func(n int64) bool) *atomic.Int64 {
	var count atomic.Int64
	w.Options.Fault = func(string) error {
		if chosen(count.Add(1)) {
			return errors.New("the disk failed")
		}
		return nil
	}
	w.StartDaemon()
	w.Options.Fault = nil
	return &count
}

func operations(t *testing.T) int64 {
	w := daemontest.New(t, beforeLanding)
	count := failing(w, func(int64) bool { return false })
	e := pendingLanding(w)
	daemontest.Must(w.Connect(), wire.DraftAccept, wire.AcceptParams{})
	Equal(t, everything(w, e), allNew)
	return count.Load()
}

// settled checks that all is old or all is new, and that the draft and the history agree with that.
func settled(w *daemontest.World, e *daemontest.Editor) (landed bool) {
	c, found := w.Connect(), everything(w, e)
	Equal(w.T, daemontest.Must(c, wire.DaemonStatus, wire.None{}).Problems, nil)
	Write(w.T, w.Root, "buffer", e.Buffer("buffer"))
	e.Close()
	// A folder that is left empty because it could not be removed holds no file.
	if landed = strings.Replace(found, " lone/", "", 1) == allNew; landed {
		daemontest.Refused(c, wire.DraftAccept, wire.AcceptParams{}, "nothing is pending")
	} else {
		Equal(w.T, found, allOld)
		daemontest.Refused(c, wire.LandingUndo, wire.UndoParams{}, "nothing to undo")
		daemontest.Must(c, wire.DraftAccept, wire.AcceptParams{})
		Equal(w.T, everything(w, nil), allNew)
	}
	daemontest.Must(c, wire.LandingUndo, wire.UndoParams{})
	daemontest.Refused(c, wire.LandingUndo, wire.UndoParams{}, "nothing to undo")
	Equal(w.T, everything(w, nil), allOld)
	return landed
}

func TestALandingIsAllOrNoneWhicheverOperationFails(t *testing.T) {
	t.Parallel()
	for n := range operations(t) {
		t.Run(fmt.Sprint("error at ", n+1), func(t *testing.T) {
			t.Parallel()
			w := daemontest.New(t, beforeLanding)
			failing(w, func(i int64) bool { return i == n+1 })
			e := pendingLanding(w)
			_, err := client.Call(t.Context(), w.Connect().Client, wire.DraftAccept, wire.AcceptParams{})
			if Equal(t, settled(w, e), err == nil); err != nil {
				Fails(t, err, "nothing landed", "the disk failed")
			}
		})
		t.Run(fmt.Sprint("kill at ", n+1), func(t *testing.T) {
			t.Parallel()
			s := newShell(t, beforeLanding)
			start := s.command("jarvis", "status")
			start.Env = append(start.Env, fmt.Sprint("TEST_KILL_AT=", n+1))
			Check(t, start.Run())
			e, pid := pendingLanding(s.World), s.status().Daemon.PID
			Equal(t, exitCode(s.command("jarvis", "accept").Run()), 1)
			AwaitExit(t, pid)
			s.StartDaemon()
			settled(s.World, e)
		})
	}
}

// The last operation before the clearing up fails, and then so does each in turn of those that take the landing back.
func TestALandingThatCannotBeTakenBackIsSettledLater(t *testing.T) {
	t.Parallel()
	store := operations(t) - 2
	for n, more := store+1, true; more; n++ {
		more = false // if -run leaves the subtest out
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			w := daemontest.New(t, beforeLanding)
			count := failing(w, func(i int64) bool { return i == store || i >= n })
			e := pendingLanding(w)
			_, err := client.Call(t.Context(), w.Connect().Client, wire.DraftAccept, wire.AcceptParams{})
			if more = count.Load() >= n; more {
				Fails(t, err, "may have changed", "not yet settled")
				Contains(t, daemontest.Must(w.Connect(), wire.DaemonStatus, wire.None{}).Problems[0], "the disk failed")
			}
			w.StartDaemon()
			settled(w, e)
		})
	}
}

func TestWhatTheUserDoesAfterACrashIsKept(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"1\n2\n3\nmine\n": strings.Replace(allNew, "one|2|3|", "one|2|3|mine|", 1),
		"mine\n2\n3\n":    strings.NewReplacer("1|2|3|", "mine|2|3|", "a|b|", "a|B|").Replace(allOld), // the editor's part counts as typed
	} {
		w := daemontest.New(t, beforeLanding)
		var crashed atomic.Bool
		w.Options.Fault = func(operation string) error {
			if crashed.Load() || operation == "replace edited" {
				crashed.Store(true)
				return errors.New("crashed")
			}
			return nil
		}
		w.StartDaemon()
		e := pendingLanding(w)
		daemontest.Refused(w.Connect(), wire.DraftAccept, wire.AcceptParams{}, "crashed")
		Write(t, w.Root, "edited", typed)
		w.Options.Fault = nil
		w.StartDaemon()
		Equal(t, everything(w, e), want)
	}
}
