package agent_test

import (
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// These tests are about what the user does while a team works.

func TestAcceptingFinishedWorkKeepsWhatAWorkerHasMadeOfIt(t *testing.T) {
	t.Parallel()
	edit := func(path, old, next string) Step {
		return Use("fs.edit", Args{"path": path, "old_string": old, "new_string": next})
	}
	for name, c := range map[string]struct {
		first, second Step
		path, want    string
	}{
		"a new file": {write("a.py", "A = 1\n"), edit("a.py", "1", "2"), "a.py", "+A = 2"},
		"its lines":  {mendTotal, edit("cart.py", "sum(items)", "round(sum(items))"), "cart.py", "+    return round(sum(items))"},
		"renamed":    {Use("shell.exec", Args{"command": "mv cart.py basket.py"}), edit("basket.py", "return 0", "return 7"), "basket.py", "+    return 7"},
		"taken back": {mendTotal, edit("cart.py", "sum(items)", "0"), "cart.py", "+    return 0"},
	} {
		for when, rest := range map[string][]Step{"before its report": {done}, "before a call": {Use("fs.read", Args{"path": c.path}), done}} {
			t.Run(name+" "+when, func(t *testing.T) {
				t.Parallel()
				w := Start(t, cart, split(subtask("a", "."), subtask("b", ".", "a")), Say("ok"))
				Write(t, w.Home, ".config/jarvis/config.toml", "[approval]\nallow = ['mv']\n")
				accepted := make(chan struct{})
				w.Model.When(of("a"), c.first, done)
				w.Model.When(of("b"), append([]Step{c.second, waiting(rest[0], accepted)}, rest[1:]...)...)
				client := w.Connect("JARVIS_VERIFY=off")
				turn := Must(client, wire.TurnStart, teamwork)
				at := turn
				worker := awaitMessage(client, &at, "b", event.Assigned)
				Await[event.ToolEnd](client, &worker)
				Must(client, wire.DraftAccept, wire.Selection{})
				close(accepted)
				Equal(t, story(client.Finish(turn), "b"), "assigned reported joined")
				Contains(t, patchOf(client), c.want)
				Lacks(t, patchOf(client), "rename", "new file")
				Lacks(t, lastOf(w.Model.Cued(of("b"))).Text(), "set aside")
			})
		}
	}
}
