//go:build e2e

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

const allow, cart = "Allow it [", "-- cart.py --\ndef total(prices):\n    return 0\n\n\n\n\n\n\n\n\ndef count(prices):\n    return -1\n"

func (s shell) chat(flags string) pane {
	s.T.Helper()
	p := s.tmux(100, 30, "jarvis "+flags+"; echo exit code $?")
	p.shows("Workspace", "›")
	return p
}

// idle waits for the end of the turn that said some words.
func (p pane) idle(said string) {
	p.T.Helper()
	p.await("the end of the turn that says "+said, func() bool {
		_, after, found := strings.Cut(p.text(), said)
		return found && strings.Contains(after, "· /")
	})
}

func runs(command string) Step { return Use("shell.exec", Args{"command": command}) }

func edits(old, next string) Step {
	return Use("fs.edit", Args{"path": "cart.py", "old_string": old, "new_string": next})
}

func TestE2EChatApprovals(t *testing.T) {
	s := newShell(t, cart, runs("echo one"), runs("echo two"), runs("echo three"), runs("echo four"), Say("First done."),
		runs("echo three"), runs("echo four"), Say("Second done."), runs("echo three"), Say("Third done."))
	p := s.chat("--approval ask")
	p.enter("go")
	p.answer(allow+"y,n,a,d]", "a thought")
	p.shows("That is none of the answers.")
	p.press("C-u")
	p.enter("y\ry") // once too often
	p.shows("does not count", "$ echo two")
	p.answer(allow, "No, not that one")
	p.shows("$ echo three", "would cover")
	p.answer(allow, "a")
	p.shows("Approved for this workspace", "$ echo four")
	p.answer(allow, "d")
	p.idle("First done.")
	results := s.Model.Last().Results()
	Contains(t, results[0], "one")
	Equal(t, results[1], "tool denied: not that one")
	Lacks(t, results[2], "denied")
	Contains(t, results[3], "tool denied")

	p.enter("/reset")
	p.enter("again")
	p.idle("Second done.")
	results = s.Model.Last().Results()
	Equal(t, len(results), 2)
	Lacks(t, results[0], "denied")
	Contains(t, results[1], "tool denied")

	p.enter("/policy")
	p.shows("Approved for this workspace:", "Denied for this workspace:")
	p.enter("/policy clear")
	p.shows("No longer approved:", "No longer denied:")
	p.enter("once more")
	p.answer(allow, "y")
	p.idle("Third done.")
}

func TestE2EChatKeysTypedAheadAnswerNothing(t *testing.T) {
	typing := make(chan struct{})
	first := runs("echo one")
	first.Hold = typing
	s := newShell(t, cart, first, Say("Done."))
	p := s.chat("--approval ask")
	p.enter("go")
	p.shows("Thinking")
	p.write("y")
	p.asks("› y")
	close(typing)
	p.shows("until you stop typing")
	p.enter("")
	p.shows("does not count")
	p.write("half a thought")
	p.answer(allow, "n really")
	p.idle("Done.")
	Equal(t, s.Model.Last().Results(), []string{"tool denied: really"})
	Equal(t, p.cursorLine(), "› half a thought")
}

func TestE2EChatSharesTurnsWithOtherDoors(t *testing.T) {
	s := newShell(t, cart, runs("echo one"), Say("First done."),
		runs("echo two"), Use("user.ask", Args{"question": "Which?", "options": []string{"tea", "coffee"}}), Say("Second done."))
	p := s.chat("--approval ask")
	p.enter("go")
	p.asks(allow)
	Contains(t, s.jarvis("deny", "--for", "workspace"), "Denied for this workspace:")
	p.idle("First done.")
	Contains(t, p.text(), "Denied for this workspace elsewhere")
	Lacks(t, p.text(), allow)
	p.enter("y")
	p.shows("does not count")

	daemontest.Must(s.Connect(), wire.TurnStart, wire.TurnParams{Prompt: "from an editor", Attended: true, Overrides: wire.Overrides{Approval: "ask"}})
	p.shows("Another conversation waits")
	p.enter("/resume")
	p.shows("> from an editor", "$ echo two")
	p.answer(allow, "y")
	p.answer("Your answer:", "2")
	p.idle("Second done.")
	Contains(t, s.Model.Last().Results()[1], "coffee")
}

func TestE2EChatCancelsSteersAndQueues(t *testing.T) {
	typed := make(chan struct{})
	t.Cleanup(func() { close(typed) })
	s := newShell(t, cart, runs("echo started; sleep 600"), Step{Text: "Looking.", Hold: typed, Calls: []Call{{Name: "fs.list", Arguments: Args{}}}},
		Say("Steered."), Say("Dequeued."), runs("echo again; sleep 600"))
	p := s.chat("--approval auto")
	p.enter("go")
	p.shows("\n  started\n")
	p.press("C-c")
	p.idle("cancelled")

	p.enter("go on")
	p.shows("Looking.")
	p.write("afterwards\t")
	p.enter("meanwhile")
	p.shows("queued: afterwards", "steers next: meanwhile")
	typed <- struct{}{}
	p.idle("Dequeued.")
	requests := s.Model.Requests()
	Contains(t, requests[2].Text(), "meanwhile")
	Lacks(t, requests[2].Text(), "afterwards")
	Contains(t, requests[3].Text(), "afterwards")

	p.enter("last")
	p.shows("\n  again\n")
	p.press("C-d")
	p.shows("Cancelled the turn.", "jarvis --conversation")
	Contains(t, s.jarvis("status"), "Nothing is running")
}

func TestE2EChatReviewsAfterTheQueue(t *testing.T) {
	typed := make(chan struct{})
	s := newShell(t, "-- a.txt --\nold\n", Use("fs.edit", Args{"path": "a.txt", "old_string": "old", "new_string": "new"}), Step{Text: "Edited.", Hold: typed}, Say("Answered."))
	p := s.chat("")
	p.enter("edit it")
	p.shows("Edited.")
	p.write("and why?\t")
	p.shows("queued: and why?")
	close(typed)
	p.shows("Answered.", "Accept this hunk")
}

func TestE2EChatEditsLines(t *testing.T) {
	s := newShell(t, cart, Say("One."), Say("Two."), Say("Three."), Say("Four."))
	p := s.chat("")
	prompt := func() string {
		messages := s.Model.Last().Messages
		return messages[len(messages)-1].Content
	}
	p.write("你好世界吗")
	p.press("BSpace", "Left", "Left")
	p.write("，")
	p.asks("› 你好，世界")
	Equal(t, p.variable("cursor_x"), "8")
	p.enter("")
	p.idle("One.")
	Contains(t, prompt(), "你好，世界")

	const pasted = "if x {\n\treturn\n}"
	p.do("set-buffer", pasted, ";", "paste-buffer", "-p")
	p.asks("[paste 1: 3 lines]")
	p.do("set-buffer", " why\nso", ";", "paste-buffer", "-p")
	p.asks("  so")
	p.enter("?")
	p.idle("Two.")
	Contains(t, prompt(), pasted+" why\nso?")

	p.write("enter")
	p.asks("› enter")
	p.press("C-w")
	p.write("see @car")
	p.shows("▸ @cart.py")
	p.press("Tab")
	p.enter("with " + Key)
	p.idle("Three.")
	Contains(t, s.Model.Last().Text(), "see @cart.py with", "def count")

	p.enter("/exit")
	p.shows("Go on with")
	history := filepath.Join(s.Home, ".local/state/jarvis/history.jsonl")
	info, err := os.Stat(history)
	Check(t, err)
	Equal(t, info.Mode(), 0o600)
	Lacks(t, Read(t, "", history), Key)

	p = s.chat("--continue")
	p.idle("Three.")
	p.press("Up", "Up")
	p.asks("› see @cart.py")
	p.press("Down", "Down", "C-r")
	p.enter("世")
	p.enter("")
	p.idle("Four.")
	Contains(t, prompt(), "你好，世界")
}

func TestE2EChatReviewsHunks(t *testing.T) {
	s := newShell(t, cart, edits("return 0", "return sum(prices)"), edits("return -1", "return 7"), Say("Edited."),
		edits("return -1", "return len(prices)"), Say("Again."), Say("Moved on."))
	s.Env = append(s.Env, "JARVIS_VERIFY=off")
	p := s.chat("")
	p.enter("go")
	p.answer("(1/2) Accept this hunk", "y")
	p.answer("(2/2) Accept this hunk", "r seven is wrong")
	p.shows("+    return sum(prices)", "Accepted 1 hunk", "Rejected 1 hunk")
	Contains(t, Read(t, s.Root, "cart.py"), "sum(prices)", "return -1")

	p.enter("try again")
	p.answer("(1/1) Accept this hunk", "a better name please")
	p.idle("Moved on.")
	Contains(t, s.Model.Last().Text(), "seven is wrong", "a better name please")
	Contains(t, Read(t, s.Root, "cart.py"), "return -1")

	p.shows("1 hunk to /review")
	p.enter("/review")
	p.asks("(1/1) Accept this hunk")
	s.jarvis("accept")
	p.shows("Nothing was decided.")
	p.enter("/undo")
	p.shows("Undid 1 hunk")
	Contains(t, Read(t, s.Root, "cart.py"), "sum(prices)", "return -1")
}

func TestE2EChatKeepsWhatIsSaidInAReview(t *testing.T) {
	s := newShell(t, cart, edits("return 0", "return 1"), edits("return -1", "return 2"), Say("Edited."), Say("Heard."))
	s.Env = append(s.Env, "JARVIS_VERIFY=off")
	p := s.chat("--prompt go")
	p.answer("(1/2) Accept this hunk", "请解释一下")
	p.idle("Heard.")
	Contains(t, s.Model.Last().Text(), "请解释一下")

	p.enter("/review")
	p.answer("(1/2) Accept this hunk", "y")
	p.asks("(2/2) Accept this hunk")
	p.press("C-d")
	p.shows("exit code 0")
	Contains(t, p.text(), "Accepted 1 hunk")
	Contains(t, Read(t, s.Root, "cart.py"), "return 1", "return -1")
}

func TestE2EChatNamesItsOwnRemedies(t *testing.T) {
	s := newShell(t, cart, edits("return 0", "return 1"), Say("Edited."), Say("Heard."))
	s.Env = append(s.Env, "JARVIS_VERIFY=off")
	s.jarvis("run", "go")
	Write(t, s.Root, "cart.py", strings.Replace(Read(t, s.Root, "cart.py"), "return 0", "return 5", 1))
	p := s.chat("--continue")
	p.enter("/accept")
	p.shows("`/reject ID`")
	p.enter("/diff")
	p.shows("For a conflict, /review")
	Lacks(t, p.text(), "`jarvis")
	p.enter("/todo done")
	p.shows("`/todo done --help`")
	p.enter(`/reject --reason="five is right"`)
	p.shows("Rejected 1 hunk")
	p.enter("so?")
	p.idle("Heard.")
	Contains(t, s.Model.Last().Text(), "five is right")
}

func TestE2EChatSaysWhatACancelLeaves(t *testing.T) {
	never := make(chan struct{})
	s := newShell(t, cart, Step{Text: "Looking.", Hold: never}, runs("echo one"))
	t.Cleanup(func() { close(never) })
	s.Model.Summarise(func(Request) Step { return Step{Text: "Notes.", Hold: never} })
	p := s.chat("--approval ask --prompt go")
	p.shows("Looking.")
	p.enter("meanwhile")
	p.shows("steers next: meanwhile")
	p.press("C-c")
	p.shows("held until /continue: meanwhile")

	p.enter("again")
	p.asks(allow)
	p.press("C-c")
	p.idle("before this call finished")
	Lacks(t, p.text(), "Denied")

	p.enter("/compact")
	p.shows("Summarising")
	p.press("C-c")
	p.shows("> /compact\n  cancelled")
}

func TestE2EChatCommands(t *testing.T) {
	s := newShell(t, cart, Use("plan.update", Args{"items": []Args{{"id": "1", "title": "Sum them", "status": "pending"}}}), Say("Planned."),
		edits("return 0", "return 1"), Say("Carried out."), Say("Other model."))
	s.Env = append(s.Env, "JARVIS_VERIFY=off")
	s.Model.Summarise(func(Request) Step { return Say("Notes.") })
	p := s.chat("")
	command := func(line string, shows ...string) {
		t.Helper()
		p.enter(line)
		p.shows(shows...)
	}
	command("/help", "/rewind [N]", "Ctrl-R")
	command("/accept", "no conversation yet")
	command("/stauts", "/stauts is not a command")
	p.press("C-c")
	command(`/todo add "don't forget" --notes soon`, "[pending] don't forget")
	command("/plan sum them", "[ ] Sum them", "/continue carries the plan out")
	Equal(t, strings.Count(p.text(), "sum them"), 1)
	p.enter("/continue")
	p.asks("Accept this hunk")
	p.press("Escape")
	p.asks("›")
	command("/verify", "not checked")
	command("/diff nowhere.py", "nowhere.py\nerror:")
	command("/reject", "Rejected 1 hunk")
	command("/mode sometimes", "error: \"sometimes\"")
	command("/mode deny", "deny: Jarvis can only read")
	command("/model another", "another from")
	p.enter("who are you")
	p.idle("Other model.")
	Equal(t, s.Model.Last().Model, "another")
	command("/compact", "compacted")
	command("/rewind 3", "Rewound to before: who are you")
	p.asks("› who are you")
	p.press("C-c")
	command("/reset", "a new conversation")
	command("/resume", "▸ ", "  sum them (")
	p.press("Enter", "Enter")
	p.await("the replay", func() bool { return strings.Count(p.text(), "Carried out.") == 2 })
	command("/quit", "exit code 0")
}

func TestE2EChatCallsForSkills(t *testing.T) {
	s := newShell(t, "-- .agents/skills/release-notes/SKILL.md --\n---\ndescription: Write them.\n---\nGroup the commits.\n", Say("Written."))
	p := s.chat("")
	p.enter("/release-ntoes for v2")
	p.shows("/release-ntoes is not a command or a skill")
	p.press("C-c")
	p.write("$rel")
	p.shows("$release-notes", "Write them.")
	p.press("C-u")
	p.write("/rel")
	p.shows("▸ /release-notes")
	p.press("Tab")
	p.enter("for v2")
	p.idle("Written.")
	Equal(t, len(s.Model.Requests()), 1)
	Contains(t, s.Model.Last().Text(), "Group the commits.")
}

func TestE2EChatShowsEscapeSequencesAsText(t *testing.T) {
	const hostile = "\x1b]0;owned\x07 \x1b]52;c;b3duZWQ=\x07 \x1b[?1049h \u009b2J &#27;[?25l end"
	s := newShell(t, "-- hostile.txt --\n"+hostile+"\n", runs("cat hostile.txt # "+hostile),
		Step{Reasoning: hostile, Text: "Said " + hostile + "\n\n```\n" + hostile + "\n```\n\nDone."})
	p := s.chat("--approval ask")
	title := p.variable("pane_title")
	p.enter("go")
	p.answer(allow, "y")
	p.idle("Done.")
	Contains(t, p.text(), "$ cat hostile.txt # ␛]0;owned␇", "\n  ␛]0;owned␇ ␛]52;c;", "Said ␛]0;owned␇ ␛]52;c;b3duZWQ=␇ ␛[?1049h \ufffd2J")
	Equal(t, []string{p.variable("pane_title"), p.do("list-buffers"), p.variable("alternate_on"), p.variable("cursor_flag")}, []string{title, "", "0", "1"})
}

func TestE2EChatKeepsScrollbackThroughAResize(t *testing.T) {
	var long strings.Builder
	for i := range 100 {
		fmt.Fprintf(&long, "- item %d.\n", i)
	}
	resized := make(chan struct{})
	s := newShell(t, cart, Step{Text: long.String() + "\nThe last paragraph is still open, and is longer than the window will be", Hold: resized})
	p := s.tmux(100, 12, "echo before the chat; exec jarvis --prompt go")
	p.shows("window will be")
	p.do("resize-window", "-x", "30")
	p.shows("\nopen, and is longer than the\n")
	close(resized)
	p.idle("tokens in")
	text := p.text()
	for _, once := range []string{"before the chat", "item 0.", "item 50.", "item 99.", "The last paragraph", "›"} {
		if n := strings.Count(text, once); n != 1 {
			t.Errorf("%q is there %d times:\n%s", once, n, text)
		}
	}
}

func TestE2EChatOutlivesItsDaemon(t *testing.T) {
	s := newShell(t, cart, runs("echo one"), Say("Back."))
	p := s.chat("--approval ask")
	p.enter("first")
	p.asks(allow)
	s.jarvis("stop")
	p.asks("›")
	p.write("second")
	p.asks("› second")
	Contains(t, s.jarvis("stop"), "No daemon is running")
	p.enter("")
	p.idle("Back.")
	Contains(t, s.Model.Last().Text(), "first", "second")
	Equal(t, strings.Count(p.text(), "> first"), 1)
}

func TestE2EChatGivesTheTerminalBack(t *testing.T) {
	s := newShell(t, cart)
	p := s.tmux(100, 30, "PS1='ready: ' exec sh -i") // unlike bash, it does not mend the terminal itself
	modes := func() string {
		out, err := s.command("sh", "-c", "stty -g <"+p.variable("pane_tty")).Output()
		Check(t, err)
		return string(out)
	}
	p.asks("ready:")
	before := modes()
	p.enter("sh -c 'echo $$ >pid; exec jarvis'")
	p.asks("›")
	p.write("kept")
	p.press("C-z")
	p.asks("ready:")
	Equal(t, modes(), before)
	p.enter("fg")
	p.asks("› kept")
	p.press("C-c", "C-c", "C-c")
	p.asks("ready:")
	Equal(t, modes(), before)

	p.enter("sh -c 'echo $$ >pid; exec jarvis'")
	p.asks("›")
	Check(t, s.command("sh", "-c", "kill $(cat pid)").Run())
	p.asks("ready:")
	Equal(t, modes(), before)
}

func TestE2EChatWithoutColourOrCursor(t *testing.T) {
	for _, variable := range []string{"NO_COLOR=1", "TERM=dumb"} {
		s := newShell(t, cart, runs("echo one"), Say("Use `total`, **now**."))
		p := s.tmux(100, 30, variable+" exec jarvis --approval ask")
		p.shows("Approval")
		p.enter("go")
		p.answer(allow, "y")
		p.shows("Use `total`, now.")
		Lacks(t, p.do("capture-pane", "-p", "-e"), "\x1b")
	}
}
