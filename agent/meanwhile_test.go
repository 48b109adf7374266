package agent_test

import (
	"strings"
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
				Must(client, wire.DraftAccept, wire.AcceptParams{})
				close(accepted)
				Equal(t, story(client.Finish(turn), "b"), "assigned reported joined")
				Contains(t, patchOf(client), c.want)
				Lacks(t, patchOf(client), "rename", "new file")
				Lacks(t, lastOf(w.Model.Cued(of("b"))).Text(), "set aside")
			})
		}
	}
}

func TestAWorkerNeverOverwritesTheUsersTyping(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, split(subtask("a", "cart.py")), Say("ok"))
	typed := make(chan struct{})
	w.Model.When(of("a"), mendTotal, mendCount, Step{Text: "DONE: both.", Hold: typed}, done)
	c := w.Connect("JARVIS_APPROVAL_MODE=auto")
	turn := Must(c, wire.TurnStart, teamwork)
	at := turn
	worker := awaitMessage(c, &at, "a", event.Assigned)
	Await[event.Delta](c, &worker)
	Write(t, w.Root, "cart.py", strings.Replace(Read(t, w.Root, "cart.py"), "return 0", "return 42", 1))
	close(typed)
	Equal(t, story(c.Finish(turn), "a"), "assigned reported sent_back reported joined")
	Contains(t, Read(t, w.Root, "cart.py"), "return 42", "return len(items)")
}

// startThree begins a team in which c needs a and b, and returns once a has joined and b waits for the channel to close.
func startThree(t *testing.T, then ...Step) (*World, Client, wire.Turn, chan struct{}) {
	w := Start(t, cart, append([]Step{split(subtask("a", "a.py"), subtask("b", "b.py", "a"), subtask("c", "c.py", "a", "b"))}, then...)...)
	release := make(chan struct{})
	w.Model.When(of("a"), write("a.py", "A = 1\n"), done)
	w.Model.When(of("b"), write("b.py", "B = 1\n"), Step{Text: "DONE: b", Hold: release})
	w.Model.When(of("c"), write("c.py", "C = 1\n"), done)
	c := w.Connect()
	turn := Must(c, wire.TurnStart, teamwork)
	at := turn
	worker := awaitMessage(c, &at, "b", event.Assigned)
	Await[event.Delta](c, &worker)
	return w, c, turn, release
}

func TestASteeringPromptIsHeardBeforeAnotherSubtaskBegins(t *testing.T) {
	t.Parallel()
	w, c, turn, release := startThree(t, Say("ok"))
	Must(c, wire.TurnStart, wire.TurnParams{Prompt: "leave c out", Steer: true})
	close(release)
	log := c.Finish(turn)
	Equal(t, []string{story(log, "b"), story(log, "c")}, []string{"assigned reported joined", ""})
	Contains(t, w.Model.Last().Text(), "b finished", "c did not finish", "the user has a new prompt", "leave c out")
}

func TestNobodyBuildsOnRejectedWorkAndItCanBeDoneAgain(t *testing.T) {
	t.Parallel()
	w, c, turn, release := startThree(t, split(subtask("a", "a.py"), subtask("c", "c.py", "a", "b")), Say("ok"))
	w.Model.When(of("a"), write("a.py", "A = 2\n"), done)
	Must(c, wire.DraftReject, wire.RejectParams{Reason: "it should be two"})
	close(release)
	Equal(t, story(c.Finish(turn), "c"), "assigned reported joined")
	Contains(t, w.Model.Last().Results()[0], "c did not finish", "turned down work of a")
	Contains(t, w.Model.Last().Text(), "it should be two")
	Contains(t, patchOf(c), "+A = 2", "+B = 1", "+C = 1")
}

func TestAStoppedTeamIsNotTakenUpAgainstTheUsersWill(t *testing.T) {
	t.Parallel()
	for name, goOn := range map[string]func(Client) Log{
		"rejected": func(c Client) Log {
			Must(c, wire.DraftReject, wire.RejectParams{})
			return resume(c)
		},
		"deny": func(c Client) Log {
			return c.Finish(Must(c, wire.TurnStart, wire.TurnParams{Continue: true, Overrides: wire.Overrides{Approval: "deny"}}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, _, _, _ := startThree(t, Say("ok"))
			Write(t, w.Home, ".config/jarvis/config.toml", "[verify]\ncommands = ['true']\n")
			w.StartDaemon()
			log := goOn(w.Connect())
			Equal(t, log.End(), completed)
			Equal(t, len(All[event.AgentMessage](log))+len(All[event.CheckResult](log)), 0)
		})
	}
}

func TestANewPromptBuildsOnWhatAStoppedTeamFinished(t *testing.T) {
	t.Parallel()
	w, _, _, release := startThree(t, split(subtask("a", "a.py"), subtask("c", "c.py", "a")), Say("ok"))
	w.StartDaemon()
	close(release)
	log := w.Connect().Run(wire.TurnParams{Prompt: "go on, but leave b out", Continue: true, Team: true})
	Equal(t, []string{story(log, "a"), story(log, "c")}, []string{"", "assigned reported joined"})
}

func TestEveryProviderTakesAResumedTeam(t *testing.T) {
	t.Parallel()
	for _, provider := range Providers {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			plan := split(subtask("a", ""))
			plan.Reasoning = "One will do."
			w := Start(t, cart, plan, Say("ok"))
			w.Model.When(of("a"), waiting(done, make(chan struct{})), done)
			c := w.Connect(w.Model.EnvFor(provider)...)
			at := Must(c, wire.TurnStart, teamwork)
			worker := awaitMessage(c, &at, "a", event.Assigned)
			Await[event.Delta](c, &worker)
			w.StartDaemon()
			log := resume(w.Connect(w.Model.EnvFor(provider)...))
			Equal(t, log.End(), completed)
			Equal(t, story(log, "a"), "assigned reported joined")
		})
	}
}
