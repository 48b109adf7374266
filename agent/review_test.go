package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func pending(c Client) []wire.Hunk { return Must(c, wire.DraftGet, wire.Selection{}).Hunks }

func only(h wire.Hunk) wire.Selection { return wire.Selection{Hunks: []string{h.ID}} }

func TestHunksFollowTheUserAndLandOneByOne(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, mendCount, Say("done"))
	c := w.Connect()
	c.Run(wire.TurnParams{})
	shown := pending(c)
	Equal(t, []int{shown[0].Line, shown[1].Line}, []int{2, 6})

	typed := "import os\n" + Read(t, w.Root, "cart.py")
	Write(t, w.Root, "cart.py", typed)
	Must(c, wire.DraftAccept, wire.AcceptParams{Selection: only(shown[0])})
	Equal(t, Read(t, w.Root, "cart.py"), strings.Replace(typed, "return 0", "return sum(items)", 1))
	left := pending(c)
	Equal(t, []any{len(left), left[0].ID, left[0].Line}, []any{1, shown[1].ID, 7})

	Must(c, wire.DraftReject, wire.RejectParams{})
	Contains(t, Read(t, w.Root, "cart.py"), "return -1")
	Refused(c, wire.DraftAccept, wire.AcceptParams{}, "nothing is pending")
}

func TestReviewWorksWhileTheTurnRuns(t *testing.T) {
	t.Parallel()
	release, thinking := make(chan struct{}), readCart
	thinking.Text, thinking.Hold = "thinking", release
	w := Start(t, cart, mendTotal, mendCount, thinking, Say("done"))
	c := w.Connect()
	turn := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "mend both"})
	Equal(t, Await[event.Delta](c, &turn).Content, "thinking")
	shown := pending(c)
	Must(c, wire.DraftAccept, wire.AcceptParams{Selection: only(shown[0])})
	Must(c, wire.DraftReject, wire.RejectParams{Reason: "count is meant to fail"})
	Contains(t, Read(t, w.Root, "cart.py"), "return sum(items)", "return -1")

	close(release)
	Equal(t, c.Finish(turn).End(), event.Data(event.Done{Outcome: event.Completed}))
	Contains(t, w.Model.Last().Text(), "accepted 1 hunk", "rejected 1 hunk", "count is meant to fail")
	Equal(t, len(pending(c)), 0)
}

func TestAnOutOfDateIDIsRefused(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, Say("done"), Use("fs.edit", Args{"path": "cart.py", "old_string": "sum(", "new_string": "fsum("}), Say("done"))
	c := w.Connect()
	c.Run(wire.TurnParams{})
	shown := pending(c)[0]
	c.Run(wire.TurnParams{Continue: true})
	Refused(c, wire.DraftAccept, wire.AcceptParams{Selection: only(shown)}, "is not pending", "+    return fsum(items)")
	Contains(t, Read(t, w.Root, "cart.py"), "return 0")
}

func TestAConflictIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, mendCount, Say("done"))
	c := w.Connect()
	c.Run(wire.TurnParams{})
	original := Read(t, w.Root, "cart.py")
	mine := strings.Replace(original, "return 0", "return 42", 1)
	Write(t, w.Root, "cart.py", mine)
	conflict := pending(c)[0]
	Contains(t, conflict.Diff, "-    return 42\n+    return sum(items)\n")
	Refused(c, wire.DraftAccept, wire.AcceptParams{}, "nothing landed", conflict.ID)
	Equal(t, Read(t, w.Root, "cart.py"), mine)

	Write(t, w.Root, "cart.py", original)
	Equal(t, len(Must(c, wire.DraftAccept, wire.AcceptParams{}).Hunks), 2)
}

func TestASecondAcceptLeavesAnOlderDraftAlone(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, Say("done"), mendCount, Say("done"))
	c := w.Connect()
	older := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "the older task"})
	c.Finish(older)
	c.Run(wire.TurnParams{})
	Must(c, wire.DraftAccept, wire.AcceptParams{})
	Refused(c, wire.DraftAccept, wire.AcceptParams{}, older.Conversation, "the older task")
	Contains(t, Read(t, w.Root, "cart.py"), "return 0")

	Must(c, wire.DraftAccept, wire.AcceptParams{Selection: wire.Selection{Conversation: older.Conversation}})
	Contains(t, Read(t, w.Root, "cart.py"), "sum(items)", "len(items)")
}

func TestADraftAndItsConversationSurviveARestart(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, Say("done <&>"), Say("again"))
	w.Connect().Run(wire.TurnParams{})
	shown, before := pending(w.Connect()), w.Model.Last().Messages

	w.StartDaemon()
	c := w.Connect()
	Equal(t, pending(c), shown)
	c.Run(wire.TurnParams{Continue: true})
	Equal(t, w.Model.Last().Messages[:len(before)], before)
}

func TestLandingKeepsTheFilesBytes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, after string }{
		"CRLF":             {"x=1\r\nb\r\n", "x=2\r\ny=3\r\nb\r\n"},
		"byte-order mark":  {"\xef\xbb\xbfx=1\n", "\xef\xbb\xbfx=2\ny=3\n"},
		"Latin-1":          {"x=1\n#\xe9\n", "x=2\ny=3\n#\xe9\n"},
		"no final newline": {"x=1", "x=2\ny=3"},
		"UTF-16":           {"\xff\xfex\x00=\x001\x00", "\xff\xfex\x00=\x002\x00\n\x00y\x00=\x003\x00"},
	} {
		t.Run(name, func(t *testing.T) {
			w := Start(t, "", Use("fs.edit", Args{"path": "link", "old_string": "x=1", "new_string": "x=2\ny=3"}), Say("done"))
			Check(t, os.WriteFile(filepath.Join(w.Root, "file"), []byte(c.before), 0o750))
			Check(t, os.Symlink("file", filepath.Join(w.Root, "link")))
			w.Connect().Run(mode("auto"))
			Equal(t, Read(t, w.Root, "file"), c.after)
			Equal(t, Read(t, w.Root, "link"), c.after)
			info, err := os.Stat(filepath.Join(w.Root, "file"))
			Check(t, err)
			Equal(t, info.Mode(), 0o750)
		})
	}
}

func TestLandingKeepsExtendedAttributes(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, Say("done"))
	path, value := filepath.Join(w.Root, "cart.py"), make([]byte, 4)
	if err := unix.Setxattr(path, "user.tag", []byte("blue"), 0); err != nil {
		Unavailable(t, "the temporary folder has no extended attributes")
	}
	w.Connect().Run(mode("auto"))
	Contains(t, Read(t, "", path), "sum(items)")
	_, err := unix.Getxattr(path, "user.tag", value)
	Check(t, err)
	Equal(t, string(value), "blue")
}

func TestAPassingStateOfAFileCostsNoHunk(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Use("fs.edit", Args{"path": "cart.py", "old_string": "    return -1\n", "new_string": ""}), mendTotal, Say("done"))
	c := w.Connect()
	c.Run(wire.TurnParams{})
	shown, original := pending(c), Read(t, w.Root, "cart.py")
	Write(t, w.Root, "cart.py", "")
	pending(c)
	Write(t, w.Root, "cart.py", original)
	Equal(t, pending(c), shown)
}

func TestUndoingAChangeClearsItsConflictEvenAfterALanding(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, mendCount, Say("done"))
	c := w.Connect()
	c.Run(wire.TurnParams{})
	const theirs, mine = "def total(items):\n    return 0\n", "def mine():\n    pass\n"
	Write(t, w.Root, "cart.py", strings.Replace(Read(t, w.Root, "cart.py"), theirs, mine, 1))
	Must(c, wire.DraftAccept, wire.AcceptParams{Selection: only(pending(c)[1])})
	Write(t, w.Root, "cart.py", strings.Replace(Read(t, w.Root, "cart.py"), mine, theirs, 1))
	Must(c, wire.DraftAccept, wire.AcceptParams{})
	Contains(t, Read(t, w.Root, "cart.py"), "def total(items):\n    return sum(items)\n")
}

func TestTheModelHearsOfReviewsAndConflictsOnce(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, mendCount, Say("done"), readCart, Say("I see"))
	c := w.Connect()
	c.Run(wire.TurnParams{})
	Must(c, wire.DraftReject, wire.RejectParams{Selection: only(pending(c)[1])})
	Write(t, w.Root, "cart.py", strings.Replace(Read(t, w.Root, "cart.py"), "return 0", "return 42", 1))
	c.Run(wire.TurnParams{Continue: true})
	for _, news := range []string{"The user rejected 1 hunk of yours in cart.py", "-    return 42\n+    return sum(items)"} {
		Equal(t, strings.Count(w.Model.Last().Text(), news), 1)
	}
}
