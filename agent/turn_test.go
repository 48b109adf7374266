package agent_test

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

const cart = `
-- cart.py --
def total(items):
    return 0


def count(items):
    return -1
`

var (
	completed = event.Data(event.Done{Outcome: event.Completed})
	readCart  = Use("fs.read", Args{"path": "cart.py"})
	mendTotal = Use("fs.edit", Args{"path": "cart.py", "old_string": "return 0", "new_string": "return sum(items)"})
	mendCount = Use("fs.edit", Args{"path": "cart.py", "old_string": "return -1", "new_string": "return len(items)"})
)

func mode(name string) wire.TurnParams {
	return wire.TurnParams{Prompt: "do the task", Overrides: wire.Overrides{Approval: name}}
}

// resume continues the latest conversation with no prompt.
func resume(c Client) Log { return c.Finish(Must(c, wire.TurnStart, wire.TurnParams{Continue: true})) }

func TestATurnStreamsAndRecordsItsSteps(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Use("fs.read", Args{"path": "cart.py"}), Say("It returns zero."))
	log := w.Connect().Run(wire.TurnParams{})
	var types []string
	for _, data := range log {
		types = append(types, data.Type())
	}
	Equal(t, strings.Join(types, " "), "user_message context assistant_message usage tool_start tool_end delta delta delta assistant_message usage reflection done")
	Equal(t, All[event.ToolStart](log)[0].Name, "fs.read")
	Contains(t, w.Model.Last().Results()[0], "2\t    return 0\n")
	Contains(t, w.Model.Last().Messages[0].Content, "Inspect", "Plan", "Patch", "Check", "Report")
}

func TestTheFirstRequestCarriesWhatIsKnown(t *testing.T) {
	t.Parallel()
	w := New(t, cart+"-- agents.MD --\nroot rule\n-- CLAUDE.md --\nroot rule\n-- sub/Agent.md --\nsub rule\n-- sub/x.py --\n",
		Use("fs.read", Args{"path": "sub/x.py"}), Use("fs.read", Args{"path": "sub/x.py"}), Say("done"), Say("again"))
	Write(t, w.Home, ".config/jarvis/AGENTS.md", "\xef\xbb\xbfown rule\r\n")
	Commit(t, w.Root)
	Write(t, w.Root, "untracked.txt", "")
	w.StartDaemon()
	c := w.Connect()
	c.Run(wire.TurnParams{Prompt: "first prompt"})
	c.Run(wire.TurnParams{Continue: true})

	requests := w.Model.Requests()
	Contains(t, requests[0].Messages[1].Content, "branch main", "?? untracked.txt", "cart.py, sub/", "\nown rule\n<", "root rule")
	Equal(t, requests[0].Messages[2].Content, "first prompt")
	Lacks(t, requests[0].Text(), "sub rule")
	Contains(t, requests[1].Text(), "sub rule")
	for _, rule := range []string{"own rule", "root rule", "sub rule"} {
		Equal(t, strings.Count(w.Model.Last().Text(), rule), 1)
	}
}

func TestTheIndexSuggestsFilesAndTests(t *testing.T) {
	t.Parallel()
	w := Start(t, cart+"-- other.py --\nunrelated = 1\n-- test_cart.py --\nimport cart\ncart.total([])\n",
		Use("code.locate", Args{"query": "unrelated"}), Use("code.impact", Args{"name": "total"}), Say("done"))
	w.Connect().Run(wire.TurnParams{Prompt: "count returns a negative number"})
	Contains(t, w.Model.Requests()[0].Text(), "judged by its words alone:\ncart.py")
	Contains(t, w.Model.Last().Results()[0], "other.py")
	Equal(t, w.Model.Last().Results()[1], "Depend on it:\nnone\nTests:\ntest_cart.py\n")
}

func TestSettingsLeaveContextOut(t *testing.T) {
	t.Parallel()
	w := Start(t, "-- AGENTS.md --\n0123456789 and more\n", Say("a"), Use("git.log", Args{}), Say("b"))
	Commit(t, w.Root)
	w.Connect("JARVIS_PROJECT_CONTEXT_BYTES=10").Run(wire.TurnParams{})
	Contains(t, w.Model.Last().Text(), "0123456789\n[cut at [agent].project_context_max_bytes")
	w.Connect().Run(wire.TurnParams{Overrides: wire.Overrides{NoProjectContext: true, NoGitRead: true}})
	Lacks(t, w.Model.Last().Text(), "0123456789", "branch main")
	Equal(t, w.Model.Last().Results(), []string{"tool denied: git.log is turned off by [tools].enable_git_read"})
}

func TestABadCallGoesBackToTheModel(t *testing.T) {
	t.Parallel()
	cases := []struct {
		call Call
		want string
	}{
		{Call{Name: "fs.teleport!", Arguments: Args{}}, `unknown tool "fs_teleport!"; call one of workspace.context, fs.read`},
		{Call{Name: "fs.read", Arguments: `{"path": "cart`}, "the arguments are not a JSON object"},
		{Call{Name: "fs.read", Arguments: Args{}}, `missing properties: ["path"]`},
		{Call{Name: "fs.read", Arguments: Args{"path": 7}}, "wrong arguments"},
		{Call{Name: "fs.read", Arguments: Args{"path": "../other"}}, "outside the workspace; use a path under"},
		{Call{Name: "fs.write", Arguments: Args{"path": "../other", "content": "x"}}, "outside the workspace"},
		{Call{Name: "fs.write", Arguments: Args{"path": ".git/hooks/x", "content": "x"}}, "never writes"},
		{Call{Name: "fs.write", Arguments: Args{"path": "big", "content": strings.Repeat("x", 1<<20+1)}}, "[limits].write_bytes"},
		{Call{Name: "fs.read", Arguments: Args{"path": "src/cart.py"}}, "did you mean cart.py?"},
		{Call{Name: "fs.write", Arguments: Args{"path": "cart.py", "content": "x"}}, "you have not read it"},
		{Call{Name: "fs.write", Arguments: Args{"path": "folder/", "content": "x"}}, "names a folder"},
		{Call{Name: "git.show", Arguments: Args{"revision": "--output=x"}}, "is not a commit"},
	}
	var step Step
	for _, c := range cases {
		step.Calls = append(step.Calls, c.call)
	}
	w := Start(t, cart, step, Say("sorry"))
	Commit(t, w.Root)
	log := w.Connect().Run(wire.TurnParams{})
	Equal(t, log.End(), completed)
	for i, result := range w.Model.Last().Results() {
		Contains(t, result, cases[i].want)
	}
	Equal(t, slices.ContainsFunc(All[event.ToolEnd](log), func(end event.ToolEnd) bool { return !end.Error }), false)
}

// The two calls meet at a pipe, in a script that takes the place of git, so one at a time would never finish.
func TestReadsRunInParallel(t *testing.T) {
	w := New(t, cart, Step{Calls: []Call{{Name: "git.log", Arguments: Args{"limit": 1}}, {Name: "git.log", Arguments: Args{"limit": 2}}}}, Say("done"))
	Commit(t, w.Root)
	bin := Dir(t, "")
	Write(t, bin, "git", "#!/bin/sh\ncase \"$*\" in\n*'-n 1 '*) cat "+bin+"/meet ;;\n*'-n 2 '*) echo met >"+bin+"/meet; echo second ;;\nesac\n")
	Check(t, os.Chmod(bin+"/git", 0o755))
	Check(t, syscall.Mkfifo(bin+"/meet", 0o600))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	w.StartDaemon()
	w.Connect().Run(wire.TurnParams{})
	Equal(t, w.Model.Last().Results(), []string{"met\n", "second\n"})
}

func TestTheStepLimit(t *testing.T) {
	t.Parallel()
	now := Use("time.now", "")
	w := Start(t, cart, now, now, Say("went on"))
	c := w.Connect()
	log := c.Run(wire.TurnParams{Overrides: wire.Overrides{MaxIterations: 2}})
	Equal(t, log.End(), event.Data(event.Done{Outcome: event.StepLimit, Offer: event.GoOn}))
	Equal(t, len(w.Model.Requests()), 2)
	Equal(t, Must(c, wire.DaemonStatus, wire.None{}).Conversations[0].Offer, event.GoOn)
	Equal(t, resume(c).End(), completed)
	Refused(c, wire.TurnStart, wire.TurnParams{Continue: true}, "nothing to go on with")
}

func TestCancelAtAnyPoint(t *testing.T) {
	t.Parallel()
	commands := Step{Calls: []Call{{Name: "shell.exec", Arguments: Args{"command": "echo started; sleep 600"}}, mendTotal.Calls[0]}}
	for name, c := range map[string]struct {
		mode    string
		step    Step
		reach   func(Client, *wire.Turn)
		results int
	}{
		"in the stream":    {"auto", Step{Text: "thinking", Calls: mendTotal.Calls, Hold: make(chan struct{})}, func(c Client, turn *wire.Turn) { Await[event.Delta](c, turn) }, 0},
		"at an approval":   {"ask", commands, func(c Client, turn *wire.Turn) { Await[event.ApprovalRequest](c, turn) }, 2},
		"during a command": {"auto", commands, func(c Client, turn *wire.Turn) { Await[event.ToolProgress](c, turn) }, 2},
	} {
		t.Run(name, func(t *testing.T) {
			w := Start(t, cart, c.step, Say("resumed"))
			client, params := w.Connect(), mode(c.mode)
			params.Attended = true
			turn := Must(client, wire.TurnStart, params)
			c.reach(client, new(turn))
			Refused(client, wire.TurnStart, wire.TurnParams{Prompt: "more", Continue: true}, "turn in progress")
			Must(w.Connect(), wire.TurnCancel, wire.ConversationParams{})

			log := client.Finish(turn)
			Equal(t, log.End(), event.Data(event.Done{Outcome: event.Cancelled}))
			Equal(t, len(All[event.ToolEnd](log)), c.results)
			Lacks(t, Read(t, w.Root, "cart.py"), "sum")
			// The server refuses a history in which a call has no result.
			Equal(t, client.Run(wire.TurnParams{Continue: true}).End(), completed)
		})
	}
}

func TestAReaderThatReconnectsLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	w := Start(t, cart, Step{Text: "one two three", Hold: hold})
	first := w.Connect()
	turn := Must(first, wire.TurnStart, wire.TurnParams{Prompt: "count"})
	text := Await[event.Delta](first, &turn).Content
	first.Close()
	close(hold)
	for _, delta := range All[event.Delta](w.Connect().Finish(turn)) {
		text += delta.Content
	}
	Equal(t, text, "one two three")
}

func TestEachClientBringsItsOwnKey(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Say("hello"))
	const wrong = "sk-wrong-0123456789"
	failure := w.Connect("OPENAI_API_KEY=" + wrong).Run(wire.TurnParams{}).End().(event.Error)
	Contains(t, failure.Message, "refused the key", "OPENAI_API_KEY")
	Lacks(t, failure.Message, wrong)
	Refused(w.Connect("OPENAI_API_KEY=", "OPENAI_BASE_URL=", "JARVIS_PROVIDER=openai"), wire.TurnStart, wire.TurnParams{Prompt: "hi"}, "no key", "OPENAI_API_KEY")
	Refused(w.Connect("JARVIS_DB_URL=sqlite::memory:"), wire.TurnStart, wire.TurnParams{Prompt: "hi"}, "another store", "jarvis stop")
	Equal(t, w.Connect().Run(wire.TurnParams{}).End(), completed)
}
