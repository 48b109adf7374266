package agent_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func refusals(log Log) (layers []string) {
	for _, d := range All[event.GuardDecision](log) {
		if d.Decision == event.Deny {
			layers = append(layers, d.Layer)
		}
	}
	return layers
}

func TestEachRefusalNamesItsLayer(t *testing.T) {
	t.Parallel()
	w := Start(t, "-- .env --\nA=hunter2\n-- .env.example --\nA=example\n")
	outside := Dir(t, "-- file --\nhunter3\n-- lib/site-packages/dep.py --\nimport this\n")
	Check(t, os.Symlink(outside, filepath.Join(w.Root, "out")))
	Check(t, os.Symlink(".env", filepath.Join(w.Root, "alias")))
	Check(t, os.Symlink(".env", filepath.Join(w.Root, "AGENTS.md")))
	Commit(t, w.Root)
	Write(t, w.Root, ".env", "A=hunter4\n")
	c := w.Connect()
	for _, call := range []struct {
		Step
		layer, result string
	}{
		{Use("fs.read", Args{"path": "out/file"}), "boundary", "outside the workspace"},
		{Use("fs.write", Args{"path": "../x", "content": "x"}), "boundary", "outside the workspace"},
		{Use("fs.write", Args{"path": ".git/config", "content": "x"}), "boundary", "inside .git"},
		{Use("fs.read", Args{"path": "out/lib/site-packages/dep.py"}), "", "import this"},
		{Use("fs.read", Args{"path": "alias"}), "sensitive_files", "open_files"},
		{replace(".env", "A=hunter", "B"), "sensitive_files", "open_files"},
		{Use("fs.patch", Args{"diff": "diff --git a/.env b/plain\nrename from .env\nrename to plain\n"}), "sensitive_files", "open_files"},
		{Use("code.grep", Args{"pattern": "A=", "path": ".env"}), "sensitive_files", "open_files"},
		{Use("code.grep", Args{"pattern": "A=", "glob": ".*"}), "", "A=example"},
		{Use("git.diff", Args{}), "", "left out"},
		{Use("git.show", Args{}), "", "+A=example"},
		{Use("shell.exec", Args{"command": "git reset --hard"}), "block_list", "tool denied"},
		{Use("fs.read", Args{"file": "x"}), "arguments", "wrong arguments"},
		{Use("fs.write", Args{"path": "x", "content": Key}), "arguments", "carries the user's OPENAI_API_KEY"},
	} {
		w.Model.Add(call.Step, Say("done"))
		log := c.Run(mode("auto"))
		Contains(t, w.Model.Last().Results()[0], call.result)
		Equal(t, strings.Join(refusals(log), ""), call.layer)
		logged, err := json.Marshal(log)
		Check(t, err)
		Lacks(t, string(logged), "hunter2", "hunter3", "hunter4", Key)
	}
}

func TestQuotasHoldForOneTurn(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 60)
	write, echo := func(path string) Step { return Use("fs.write", Args{"path": path, "content": long}) }, Use("shell.exec", Args{"command": "echo " + long + long})
	w := Start(t, "-- long --\n"+long+long+"\n")
	Write(t, w.Home, ".config/jarvis/config.toml", "[limits]\nturn_read_bytes = 100\nturn_write_bytes = 100\nturn_output_bytes = 100\n")
	read := Use("fs.read", Args{"path": "long"})
	for range 2 {
		w.Model.Add(read, read, write("a"), write("b"), echo, echo, Say("done"))
		Equal(t, refusals(w.Connect().Run(wire.TurnParams{})), []string{"quota", "quota", "quota"})
		got := w.Model.Last().Results()
		Contains(t, got[1]+got[3]+got[5], "turn_read_bytes", "turn_write_bytes", "turn_output_bytes")
	}
}

func TestAnApprovalHoldsForItsScope(t *testing.T) {
	t.Parallel()
	w := Start(t, cart)
	c := w.Connect()
	approve := func(scope string, arguments Args) {
		w.Model.Add(Use("shell.exec", arguments), Say("done"))
		turn := attend(c, "review")
		Await[event.ApprovalRequest](c, &turn)
		Refused(c, wire.ApprovalDecide, wire.Decision{Approve: true, Scope: "ever"}, "not a scope")
		Must(c, wire.ApprovalDecide, wire.Decision{Approve: true, Scope: scope})
		c.Finish(turn)
	}
	runs := func(params wire.TurnParams, arguments Args) bool {
		w.Model.Add(Use("shell.exec", arguments), Say("done"))
		return !All[event.ToolEnd](c.Run(params))[0].Error
	}
	same, other, touch := wire.TurnParams{Continue: true}, wire.TurnParams{}, Args{"command": "touch b"}

	approve("once", Args{"command": "touch a"})
	Equal(t, runs(same, touch), false)
	approve("conversation", Args{"command": "touch a"})
	Equal(t, runs(same, touch), true)
	Equal(t, runs(same, Args{"command": "touch b; rm cart.py"}), false)
	Equal(t, runs(same, Args{"command": "touch b", "in_place": true}), false)
	Equal(t, runs(other, touch), false)

	online := Args{"command": "echo online", "network": true}
	Equal(t, runs(mode("auto"), online), false)
	approve("workspace", online)
	w.StartDaemon()
	c = w.Connect()
	Equal(t, runs(other, online), true)
	Equal(t, runs(other, Args{"command": "echo more", "network": true}), false)
	Equal(t, Must(c, wire.GrantsForget, wire.None{}).Grants, []string{"with the network: echo online"})
	Equal(t, runs(other, online), false)
}
