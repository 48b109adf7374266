package agent_test

import (
	"os"
	"path/filepath"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

var touch = Use("shell.exec", Args{"command": "echo ran > marker"})

func ran(w *World) bool {
	_, err := os.Stat(filepath.Join(w.Root, "marker"))
	return err == nil
}

func TestModesWithNobodyToAsk(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edit, command string
		landed        bool
		pending       int
		decisions     []string
	}{
		"review": {"in the draft", "tool denied: it needs approval", false, 1, []string{"deny"}},
		"ask":    {"tool denied: it needs approval", "tool denied: it needs approval", false, 0, []string{"deny", "deny"}},
		"auto":   {"The edit landed", "exit code 0", true, 0, []string{"approve", "approve", "approve"}},
		"deny":   {"tool denied: the approval mode is deny", "tool denied: the approval mode is deny", false, 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := Start(t, cart, mendTotal, touch, Use("fs.read", Args{"path": "cart.py"}), Say("done"))
			before, client := Read(t, w.Root, "cart.py"), w.Connect()
			log := client.Run(mode(name))
			Equal(t, log.End(), completed)
			results := w.Model.Last().Results()
			Contains(t, results[0], c.edit)
			Contains(t, results[1], c.command)
			Contains(t, results[2], "def total")
			Equal(t, Read(t, w.Root, "cart.py") != before, c.landed)
			Equal(t, ran(w), c.landed)
			Equal(t, len(Must(client, wire.DraftGet, wire.Selection{}).Hunks), c.pending)
			var decisions []string
			for _, d := range All[event.ApprovalDecision](log) {
				decisions = append(decisions, d.Decision)
			}
			Equal(t, decisions, c.decisions)
		})
	}
}

func attend(c Client, name string) wire.Turn {
	params := mode(name)
	params.Attended = true
	return Must(c, wire.TurnStart, params)
}

func TestAskShowsEachEditAndLandsItOnApproval(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, mendCount, Say("done"))
	asker, other := w.Connect(), w.Connect()
	turn := attend(asker, "ask")

	first := Await[event.ApprovalRequest](asker, &turn)
	Contains(t, first.Preview, "-    return 0\n+    return sum(items)\n")
	Write(t, w.Root, "cart.py", "# typed meanwhile\n"+Read(t, w.Root, "cart.py"))
	Must(other, wire.ApprovalDecide, wire.Decision{ID: first.ID, Approve: true})

	// The service used the same id again. A late answer to the first must not reach the second.
	Await[event.ApprovalRequest](asker, &turn)
	Refused(asker, wire.ApprovalDecide, wire.Decision{ID: first.ID, Approve: true}, "not waiting")
	Must(asker, wire.ApprovalDecide, wire.Decision{Reason: "leave count alone"})

	asker.Finish(turn)
	Contains(t, Read(t, w.Root, "cart.py"), "# typed meanwhile", "sum(items)", "return -1")
	Equal(t, w.Model.Last().Results()[1], "tool denied: leave count alone")
}

func TestAnApprovedEditThatNoLongerHoldsDoesNotLand(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, readCart, Use("fs.write", Args{"path": "cart.py", "content": "rewritten\n"}), Say("done"))
	c := w.Connect()
	turn := attend(c, "ask")
	Await[event.ApprovalRequest](c, &turn)
	Write(t, w.Root, "cart.py", "typed meanwhile\n")
	Must(c, wire.ApprovalDecide, wire.Decision{Approve: true})
	c.Finish(turn)
	Equal(t, Read(t, w.Root, "cart.py"), "typed meanwhile\n")
	Contains(t, w.Model.Last().Results()[1], "has changed since you read it")
}

func TestWhenTheAskerLeavesTheAnswerIsNo(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, touch, Say("done"))
	asker := w.Connect()
	turn := attend(asker, "review")
	Await[event.ApprovalRequest](asker, &turn)
	asker.Close()
	Equal(t, w.Connect().Finish(turn).End(), completed)
	Equal(t, ran(w), false)
}

func TestAnApprovalCoversOnlyTheDiffThatWasShown(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, Say("done"))
	c := w.Connect()
	turn := attend(c, "ask")
	Await[event.ApprovalRequest](c, &turn)
	Write(t, w.Root, "cart.py", "return 0  # mine\n")
	Must(c, wire.ApprovalDecide, wire.Decision{Approve: true})
	c.Finish(turn)
	Contains(t, w.Model.Last().Results()[0], "no longer the edit that they approved")
}
