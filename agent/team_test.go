package agent_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/agent/phrase"
	"jarvis/agent/team"
	"jarvis/daemon/config"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

var (
	teamwork = wire.TurnParams{Prompt: "build it", Team: true}
	done     = Say("DONE: it is written.")
)

func subtask(id string, paths string, after ...string) team.Subtask {
	return team.Subtask{ID: id, Title: "Part " + id, Role: "backend", Task: "Write part " + id, Paths: append([]string{}, strings.Fields(paths)...), DependsOn: after}
}

func split(subtasks ...team.Subtask) Step {
	return Use("team.run", team.Plan{Kind: "feature", Subtasks: subtasks})
}

// of is the cue of a subtask's worker.
func of(id string) string { return "Your subtask, " + id + ":" }

func write(path, content string) Step { return Use("fs.write", Args{"path": path, "content": content}) }

func waiting(step Step, until <-chan struct{}) Step {
	step.Hold = until
	return step
}

// awaitMessage waits for a message of a kind about a subtask, and returns the start of its worker's log.
func awaitMessage(c Client, at *wire.Turn, id, kind string) wire.Turn {
	for {
		if m := Await[event.AgentMessage](c, at); m.Subtask == id && m.Kind == kind {
			return wire.Turn{Conversation: m.Payload.Conversation}
		}
	}
}

func awaitProgress(c Client, at *wire.Turn, part string) {
	for line := ""; !strings.Contains(line, part); {
		line = Await[event.ToolProgress](c, at).Content
	}
}

func story(log Log, id string) string {
	var kinds []string
	for _, m := range All[event.AgentMessage](log) {
		if m.Subtask == id {
			kinds = append(kinds, m.Kind)
		}
	}
	return strings.Join(kinds, " ")
}

func lastOf[T any](all []T) T { return all[len(all)-1] }

func toolNames(r Request) string {
	var names []string
	for _, tool := range r.Tools {
		names = append(names, tool.Function.Name)
	}
	return strings.Join(names, " ")
}

func TestWorkersOverlapUpToTheLimitAndBuildOnFinishedWork(t *testing.T) {
	t.Parallel()
	w := New(t, cart, split(subtask("a", "a.py"), subtask("b", "b/"), subtask("c", "*.txt"), subtask("d", "d.py", "a", "b")), Say("All built."))
	Write(t, w.Home, ".config/jarvis/config.toml", "[team]\nworkers = 2\n")
	w.StartDaemon()
	release := make(chan struct{})
	w.Model.When(of("a"), waiting(write("a.py", "A = 1\n"), release), Say("**Done**: A is one."))
	w.Model.When(of("b"), Use("fs.list", Args{}), write("b/b.py", "B = 2\n"), done)
	w.Model.When(of("c"), write("c.txt", "c\n"), done)
	w.Model.When(of("d"), Use("code.symbol", Args{"name": "A"}), write("d.py", "D = 3\n"), done)
	c := w.Connect()
	turn := Must(c, wire.TurnStart, teamwork)
	at := turn
	awaitMessage(c, &at, "c", event.Joined) // while a is still at its first step
	Equal(t, len(Must(c, wire.OverviewRead, wire.OverviewQuery{}).Conversations), 1)
	close(release)
	log := c.Finish(turn)
	Equal(t, log.End(), completed)

	running, most := 0, 0
	for _, m := range All[event.AgentMessage](log) {
		running += map[string]int{event.Assigned: 1, event.Joined: -1}[m.Kind]
		most = max(most, running)
	}
	Equal(t, most, 2)
	Contains(t, w.Model.Cued(of("d"))[0].Text(), "You build on a", "A is one.", "b/b.py", "build it", "Your role is backend")
	Contains(t, w.Model.Cued(of("d"))[1].Results()[0], "A = 1")
	Contains(t, w.Model.Last().Results()[0], "a finished, and changed a.py")
	Contains(t, patchOf(c), "+A = 1", "+B = 2", "+c", "+D = 3")
	Equal(t, len(Must(c, wire.ConversationList, wire.ListParams{})), 1)
	Contains(t, phrase.Checklist(lastOf(All[event.PlanUpdate](log))), "- [x] orchestrator: build it\n  - [x] backend: Part a\n    - [x] inspector: Joined", "Part d, after a and b")
	Equal(t, len(All[event.Usage](log)), 2+2+3+2+3)

	assigned := All[event.AgentMessage](log)[0]
	call := All[event.ToolStart](c.Finish(wire.Turn{Conversation: assigned.Payload.Conversation}))[0]
	Equal(t, []string{call.Conversation, call.Agent, call.Subtask}, []string{turn.Conversation, "backend", assigned.Subtask})
	Equal(t, All[event.ToolStart](log)[0].Agent, event.Orchestrator)
	Refused(c, wire.TurnStart, wire.TurnParams{Prompt: "more", Conversation: assigned.Payload.Conversation}, "a worker's", turn.Conversation)
	Refused(c, wire.ConversationDelete, wire.DeleteParams{Conversation: assigned.Payload.Conversation}, "a worker's", turn.Conversation)
	Must(c, wire.ConversationDelete, wire.DeleteParams{Conversation: turn.Conversation, Force: true})
	Refused(c, wire.ConversationGet, wire.ConversationParams{Conversation: assigned.Payload.Conversation}, "no conversation")
}

func TestTheOrchestratorCannotEditAndAWorkerCannotDelegate(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, split(subtask("a", "")), Say("ok"))
	w.Model.When(of("a"), split(subtask("z", "")), done)
	attended := teamwork
	attended.Attended = true
	w.Connect().Run(attended)
	Lacks(t, toolNames(w.Model.Last()), "fs_edit", "fs_write", "fs_patch", "shell", "todo_add", "http_fetch")
	Contains(t, w.Model.Last().Results()[0], `unknown tool "fs.edit"`)
	Contains(t, w.Model.Last().Results()[1], "changed nothing")
	Lacks(t, toolNames(w.Model.Cued(of("a"))[0]), "team_", "user_ask", "todo_")
	Lacks(t, w.Model.Last().Messages[0].Content, "plan_update")
	Contains(t, w.Model.Last().Text(), "On the PATH: ", "go")
}

func TestTheInspectorSendsBadWorkBack(t *testing.T) {
	t.Parallel()
	good := write("a.py", "A = 1\n")
	for name, c := range map[string]struct {
		first  []Step
		reason string
	}{
		"form":   {[]Step{good, Say("I wrote it.")}, "was not a report"},
		"scope":  {[]Step{mendTotal, done}, "Your changes to cart.py are outside your paths"},
		"syntax": {[]Step{write("a.py", "def broken(:\n"), done}, "syntax error at a.py:1"},
		"tests":  {[]Step{write("a.py", "A = 0\n"), done}, "A is wrong"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t, cart, split(subtask("a", "a.py")), Say("ok"))
			Write(t, w.Home, ".config/jarvis/config.toml", "[verify]\ncommands = ['! grep -qs 0 a.py || ! echo A is wrong']\n")
			w.StartDaemon()
			w.Model.When(of("a"), append(c.first, good, done)...)
			client := w.Connect()
			log := client.Run(teamwork)
			Equal(t, story(log, "a"), "assigned reported sent_back reported joined")
			Contains(t, lastOf(w.Model.Cued(of("a"))).Text(), c.reason)
			patch := patchOf(client)
			Contains(t, patch, "+A = 1")
			Lacks(t, patch, "cart.py")
			Equal(t, lastOf(All[event.CheckResult](log)).Status, event.Passed)
			Equal(t, All[event.Reflection](log)[0].Rework.SentBack, 1)
		})
	}
}

func TestWorkThatStaysBadIsGivenUpWithWhatDependsOnIt(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, split(subtask("a", "a.py"), subtask("b", "b.py", "a"), subtask("c", "c.py"), subtask("d", "d.py"), subtask("e", "e.py")), Say("ok"))
	w.Model.When(of("a"), write("a.py", "def broken(:\n"), done, done, done, done)
	w.Model.When(of("c"), write("c.py", "C = 1\n"), Say("BLOCKED: I need a key."))
	w.Model.When(of("d"), Step{Status: 400, Body: `{"error":{"message":"no such model"}}`})
	w.Model.When(of("e"), write("e.py", "E = 1\n"), done)
	c := w.Connect()
	log := c.Run(teamwork)
	Equal(t, story(log, "a"), "assigned reported sent_back reported sent_back reported given_up")
	Equal(t, story(log, "b"), "")
	Contains(t, w.Model.Last().Results()[0], "a did not finish", "since a did not finish", "I need a key.", "no such model", "e finished")
	Equal(t, Must(c, wire.OverviewRead, wire.OverviewQuery{}).Conversations[0].Paths, []string{"e.py"})
	Contains(t, phrase.Checklist(lastOf(All[event.PlanUpdate](log))), "build it (blocked)", "Part b, after a (blocked)")
}

func TestAConflictBetweenWorkersGoesBack(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, split(subtask("a", "cart.py"), subtask("b", "cart.py")), Say("ok"))
	release, begun := make(chan struct{}), make(chan struct{})
	edit := func(old, next string) Step {
		return Use("fs.edit", Args{"path": "cart.py", "old_string": old, "new_string": next})
	}
	w.Model.When(of("a"), waiting(mendTotal, begun), done)
	w.Model.When(of("b"), edit("return 0", "return round(0)"), mendCount, waiting(done, release), readCart, edit("sum(items)", "round(sum(items))"), done)
	c := w.Connect()
	turn := Must(c, wire.TurnStart, teamwork)
	at := turn
	awaitMessage(c, &at, "b", event.Assigned)
	close(begun)
	awaitMessage(c, &at, "a", event.Joined)
	close(release)
	Equal(t, story(c.Finish(turn), "b"), "assigned reported sent_back reported joined")
	last := lastOf(w.Model.Cued(of("b")))
	Contains(t, last.Text(), "conflict with another worker's", "+    return round(0)")
	Contains(t, last.Results()[2], "return sum(items)", "return len(items)")
	Must(c, wire.DraftAccept, wire.AcceptParams{})
	Contains(t, Read(t, w.Root, "cart.py"), "return round(sum(items))", "return len(items)")
}

func TestAWorkersRenameAndModeReachTheDraft(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, split(subtask("a", "."), subtask("b", "run.sh", "a")), Say("ok"))
	w.Model.When(of("a"), write("run.sh", "echo hi\n"), Use("shell.exec", Args{"command": "mv cart.py basket.py && chmod +x run.sh"}), done)
	w.Model.When(of("b"), Use("shell.exec", Args{"command": "./run.sh"}), Use("fs.edit", Args{"path": "run.sh", "old_string": "hi", "new_string": "hi\necho bye"}), done)
	c := w.Connect()
	Write(t, w.Home, ".config/jarvis/config.toml", "[approval]\nallow = ['mv', 'chmod', './run.sh']\n")
	c.Run(teamwork)
	Contains(t, lastOf(w.Model.Cued(of("b"))).Results()[0], "exit code 0\nhi")
	Contains(t, patchOf(c), "rename from cart.py", "new file mode 100755", "+echo hi\n+echo bye")
}

func TestDenyModeHoldsThroughWorkers(t *testing.T) {
	t.Parallel()
	w := New(t, cart, split(subtask("a", ".")), Say("ok"))
	Write(t, w.Home, ".config/jarvis/roles/backend.md", "---\ndescription: All rights\ntools: '*'\n---\nYou may do anything.\n")
	w.StartDaemon()
	w.Model.When(of("a"), mendTotal, write("new.py", "x = 1\n"), Use("shell.exec", Args{"command": "touch made"}), Use("http.fetch", Args{"url": w.Model.URL}), readCart, done)
	before, denied := Survey(t, w.Root), teamwork
	denied.Overrides.Approval, denied.Attended = "deny", true
	c := w.Connect()
	log := c.Run(denied)
	results := lastOf(w.Model.Cued(of("a"))).Results()
	for _, result := range results[:4] {
		Contains(t, result, "tool denied: ", "deny")
	}
	Contains(t, results[4], "return 0")
	Equal(t, len(All[event.ApprovalRequest](log))+len(All[event.DraftUpdate](log)), 0)
	Equal(t, Survey(t, w.Root), before)
}

func TestAWorkersRequestsReachTheUserAndItsEditsLandOnlyOnceInspected(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, split(subtask("a", "a.py"), subtask("b", "b.py", "a")), Say("ok"))
	echo := Use("shell.exec", Args{"command": "echo hi"})
	w.Model.When(of("a"), echo, write("a.py", "def broken(:\n"), done, write("a.py", "A = 1\n"), done)
	w.Model.When(of("b"), echo, write("b.py", "B = 1\n"), done)
	asking := teamwork
	asking.Overrides.Approval, asking.Attended = "ask", true
	c := w.Connect("JARVIS_VERIFY=off")
	turn := Must(c, wire.TurnStart, asking)
	at := turn
	Contains(t, Await[event.ApprovalRequest](c, &at).Reason, "the backend worker on a asks")
	Must(c, wire.ApprovalDecide, wire.Decision{Approve: true, Scope: event.Conversation})
	join := Await[event.ApprovalRequest](c, &at)
	Equal(t, join.Form(), event.DiffForm)
	Contains(t, join.Preview, "+A = 1")
	Must(c, wire.ApprovalDecide, wire.Decision{Approve: true})
	Contains(t, Await[event.ApprovalRequest](c, &at).Preview, "echo hi") // on the record, and approved for the conversation
	Contains(t, Await[event.ApprovalRequest](c, &at).Reason, "the backend worker on b")
	Must(c, wire.ApprovalDecide, wire.Decision{Reason: "not that"})
	Equal(t, story(c.Finish(turn), "b"), "assigned reported given_up")
	Contains(t, w.Model.Last().Results()[0], "not that")
	Equal(t, Read(t, w.Root, "a.py"), "A = 1\n")
	Equal(t, Survey(t, w.Root)["/b.py"], "")
}

func TestInAskModeTheInspectorRunsNothingThatTheUserHasNotApproved(t *testing.T) {
	t.Parallel()
	w := New(t, cart, split(subtask("a", "a.py")), Say("ok"))
	Write(t, w.Home, ".config/jarvis/config.toml", "[verify]\ncommands = ['! grep -qs 0 a.py']\n")
	w.StartDaemon()
	w.Model.When(of("a"), write("a.py", "A = 0\n"), done, write("a.py", "A = 1\n"), done)
	asking := teamwork
	asking.Overrides.Approval, asking.Attended = "ask", true
	c := w.Connect()
	turn := Must(c, wire.TurnStart, asking)
	at := turn
	for _, line := range []string{"+A = 0", "+A = 1"} { // only its check finds the first bad
		Contains(t, Await[event.ApprovalRequest](c, &at).Preview, line)
		Equal(t, Survey(t, w.Root)["/a.py"], "")
		Must(c, wire.ApprovalDecide, wire.Decision{Approve: true})
	}
	Equal(t, story(c.Finish(turn), "a"), "assigned reported sent_back reported joined")
	Equal(t, Read(t, w.Root, "a.py"), "A = 1\n")
}

func TestWhatATeamLandsByItselfIsUndoneAsOne(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, split(subtask("a", "a.py"), subtask("b", "a.py b.py", "a")), Say("ok"))
	w.Model.When(of("a"), write("a.py", "A = 1\n"), done)
	w.Model.When(of("b"), Use("fs.edit", Args{"path": "a.py", "old_string": "1", "new_string": "2"}), write("b.py", "B = 1\n"), done)
	c := w.Connect("JARVIS_APPROVAL_MODE=auto")
	c.Run(teamwork)
	Equal(t, Read(t, w.Root, "a.py")+Read(t, w.Root, "b.py"), "A = 2\nB = 1\n")
	Must(c, wire.LandingUndo, wire.UndoParams{})
	Equal(t, slices.Sorted(maps.Keys(Survey(t, w.Root))), []string{"", "/cart.py"})
}

func TestNewWorkWaitsForItsStackOnlyIfSomebodyCanBeAsked(t *testing.T) {
	t.Parallel()
	plan := Use("team.run", team.Plan{Kind: team.New, Stack: "Flask", Subtasks: []team.Subtask{subtask("a", "")}})
	w := Start(t, cart, plan, Use("user.ask", Args{"question": "Flask?"}), plan, Say("ok"), plan, Say("I chose Flask."))
	w.Model.When(of("a"), done, done)
	attended, c := teamwork, w.Connect()
	attended.Attended = true
	turn := Must(c, wire.TurnStart, attended)
	at := turn
	Await[event.Question](c, &at)
	Equal(t, len(w.Model.Cued(of("a"))), 0)
	Must(c, wire.QuestionAnswer, wire.Answer{Content: "yes"})
	Equal(t, story(c.Finish(turn), "a"), "assigned reported joined")
	Contains(t, w.Model.Last().Results()[0], "propose one with user_ask")

	log := c.Run(teamwork)
	Equal(t, story(log, "a"), "assigned reported joined")
	Contains(t, phrase.Checklist(All[event.PlanUpdate](log)[0]), "build it — Flask")
	Contains(t, lastOf(w.Model.Cued(of("a"))).Text(), "The stack: Flask")
}

func TestABadPlanIsRefusedWithAllOfItsFaults(t *testing.T) {
	t.Parallel()
	odd := subtask("c", "c.py")
	odd.Role = "wizard"
	w := Start(t, cart, split(subtask("a", "", "b"), subtask("b", "", "a"), odd, subtask("d", "../up", "ghost"), subtask("d", "")), Say("ok"))
	Equal(t, len(All[event.AgentMessage](w.Connect().Run(teamwork))), 0)
	Contains(t, w.Model.Last().Results()[0], "a, b can never begin", `"wizard"; use one of backend, database`, `"../up"`, `"ghost"`, `two subtasks have the id "d"`)
}

func TestCancelStopsEveryWorker(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, split(subtask("a", "a.py"), subtask("b", "b.py"), subtask("c", "c.py"), subtask("d", "d.py", "b")))
	w.Model.When(of("a"), write("a.py", "A = 1\n"), done)
	w.Model.When(of("b"), write("b.py", "B = 1\n"), waiting(done, make(chan struct{})))
	w.Model.When(of("c"), Use("shell.exec", Args{"command": "sleep 600", "background": true, "timeout_ms": 1}), Use("shell.exec", Args{"command": "sleep 601"}))
	c := w.Connect("JARVIS_VERIFY=off")
	turn := Must(c, wire.TurnStart, teamwork)
	at := turn
	awaitProgress(c, &at, "sleep 601")
	at = turn
	awaitMessage(c, &at, "a", event.Joined)
	Must(c, wire.TurnCancel, wire.ConversationParams{})
	log := c.Finish(turn)
	Equal(t, log.End(), event.Data(event.Done{Outcome: event.Cancelled}))
	Contains(t, lastOf(All[event.ToolEnd](log)).Content, "cancelled:", "a finished", "b did not finish")
	Contains(t, phrase.Checklist(lastOf(All[event.PlanUpdate](log))), "Part b (cancelled)", "after b (cancelled)")
	for _, m := range All[event.AgentMessage](log) {
		if m.Kind == event.Assigned && m.Subtask != "a" {
			Equal(t, c.Finish(wire.Turn{Conversation: m.Payload.Conversation}).End(), log.End())
		}
	}
	status := Must(c, wire.DaemonStatus, wire.None{})
	Equal(t, len(status.Jobs), 0)
	Equal(t, status.Conversations[0].Paths, []string{"a.py"})
}

func TestAStoppedTeamGoesOnWithoutRepeatingWhatFinished(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, split(subtask("a", "a.py"), subtask("b", "b.py", "a")), Say("ok"))
	w.Model.When(of("a"), write("a.py", "A = 1\n"), Say("DONE: A is one."))
	w.Model.When(of("b"), write("b.py", "B = 0\n"), waiting(readCart, make(chan struct{})))
	c := w.Connect()
	at := Must(c, wire.TurnStart, teamwork)
	awaitProgress(c, &at, "b: fs.write")
	w.StartDaemon()
	w.Model.Forget(of("b"))
	w.Model.When(of("b"), write("b.py", "B = 1\n"), done)
	c = w.Connect()
	log := resume(c)
	Equal(t, log.End(), completed)
	Equal(t, []string{story(log, "a"), story(log, "b")}, []string{"", "assigned reported joined"})
	Contains(t, w.Model.Cued(of("b"))[0].Text(), "A is one.")
	Contains(t, patchOf(c), "+A = 1", "+B = 1")
}

func TestARoleGivesInstructionsToolsAndAModel(t *testing.T) {
	t.Parallel()
	scribe := subtask("a", "")
	scribe.Role = "scribe"
	w := New(t, cart+"-- .jarvis/roles/scribe.md --\n---\ndescription: The workspace's\n---\nIn prose.\n", split(scribe), Say("ok"), split(scribe), Say("ok"))
	Write(t, w.Home, ".config/jarvis/roles/scribe.md", "\xef\xbb\xbf\r\n---\r\ndescription: Writes: docs\r\ntools: fs.read, code.*\r\nmodel: small\r\n---\r\nIn verse.\r\n")
	Write(t, w.Home, ".config/jarvis/roles/odd.md", "---\ndescription: x\ntools: [Read]\n---\n")
	Write(t, w.Home, ".config/jarvis/roles/slip.md", "---\ndescription: x\ntools: fs.raed\n---\n")
	w.StartDaemon()
	w.Model.When(of("a"), done, done)
	c := w.Connect()
	c.Run(teamwork)
	Contains(t, w.Model.Last().Messages[0].Content, "- scribe: Writes: docs", "- frontend: ")
	asked := w.Model.Cued(of("a"))[0]
	Equal(t, asked.Model, "small")
	Contains(t, asked.Messages[0].Content, "In verse.")
	Equal(t, slices.DeleteFunc(strings.Fields(toolNames(asked)), func(name string) bool { return strings.HasPrefix(name, "code_") }), []string{"fs_read"})
	Contains(t, strings.Join(Must(c, wire.DaemonStatus, wire.None{}).Problems, "\n"), "odd.md is skipped", `"Read" is not a tool's name`, "jarvis trust", "slip.md names fs.raed", "nearest is fs.read")

	Check(t, config.Trust(config.Source{Environ: w.Env}, w.Root, true))
	c.Run(teamwork)
	Contains(t, w.Model.Cued(of("a"))[1].Messages[0].Content, "In prose.")
}

func TestATurnHandsAQuestionToAWorkerThatOnlyReads(t *testing.T) {
	t.Parallel()
	const cue = "You can only read."
	w := Start(t, cart, mendTotal, Use("team.ask", Args{"question": "What does total give?"}), Say("ok"))
	w.Model.When(cue, mendCount, readCart, Say("The sum, in cart.py:2."))
	log := w.Connect().Run(wire.TurnParams{})
	results := lastOf(w.Model.Cued(cue)).Results()
	Contains(t, results[0], `unknown tool "fs.edit"`)
	Contains(t, results[1], "sum(items)", "return -1")
	Equal(t, w.Model.Last().Results()[1], "The sum, in cart.py:2.")
	Lacks(t, w.Model.Last().Text(), "return -1")
	Equal(t, story(log, "question"), "assigned reported")
}

func patchOf(c Client) string { return string(Must(c, wire.DraftGet, wire.Selection{}).Patch) }

func TestWorkThatIsPlannedAgainLeavesTheTreeWhole(t *testing.T) {
	t.Parallel()
	again := Use("team.run", `{"kind":"fix","stack":null,"subtasks":[{"id":"b","title":"B","role":"general","task":"b","paths":[],"depends_on":null}]}`)
	w := Start(t, cart, split(subtask("a", "")), again, Say("ok"))
	w.Model.When(of("a"), Say("BLOCKED: I need more paths."))
	w.Model.When(of("b"), done)
	Contains(t, phrase.Checklist(lastOf(All[event.PlanUpdate](w.Connect().Run(teamwork)))), "- [x] orchestrator", "Part a (blocked)", "[x] general: B")
}

func TestAPromptForATeamDoesNotSteerATurnThatHasNone(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	w := Start(t, cart, waiting(Say("alone"), release), Say("as a team"))
	c := w.Connect()
	Await[event.Delta](c, new(Must(c, wire.TurnStart, wire.TurnParams{Prompt: "first"})))
	queued := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "second", Team: true, Steer: true})
	close(release)
	Equal(t, All[event.UserMessage](c.Finish(Must(c, wire.TurnAwait, queued)))[0].Team, true)
}

func TestAWorkersConversationCanOnlyBeRead(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Use("team.ask", Args{"question": "What does total give?"}), Say("ok"))
	w.Model.When("You can only read.", Say("Zero."))
	c := w.Connect()
	id := All[event.AgentMessage](c.Run(wire.TurnParams{}))[0].Payload.Conversation
	const why = "is a worker's, and can only be read"
	Refused(c, wire.ConversationRewind, wire.RewindParams{UndoParams: wire.UndoParams{Conversation: id}, Number: 1}, why)
	Refused(c, wire.LandingUndo, wire.UndoParams{Conversation: id}, why)
	Refused(c, wire.TurnStart, wire.TurnParams{Conversation: id}, why)
}
