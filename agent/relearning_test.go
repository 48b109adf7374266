package agent_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestARewindTakesBackTheReviewOfAnEarlierTurn(t *testing.T) {
	p := newPupil(t, cart, "")
	p.do("Mend the cart total", mendTotal)
	p.Model.Add(Say("It sums them."))
	p.Run(wire.TurnParams{Prompt: "What does it do?", Continue: true})
	rewind := func() {
		Must(p.Client, wire.ConversationRewind, wire.RewindParams{Number: 2})
		Equal(t, p.states(), nil)
		p.Model.Add(Say("It sums them."))
		p.Run(wire.TurnParams{Prompt: "What does it do?", Continue: true})
	}
	p.accept()
	rewind()
	p.reject("too slow")
	Equal(t, p.states(), []string{"lesson current rejected"})
	rewind()
	p.accept()
	Equal(t, p.states(), []string{"experience current accepted"})
	Lacks(t, p.memories("")[0].Detail, "too slow")
}

func TestAnUndoCountsEvenWhileLearningIsOff(t *testing.T) {
	p := newPupil(t, cart, "[learning]\nskill_threshold = 1\n")
	p.do("Mend the cart total", mendTotal)
	p.accept()
	p.memories("")
	p.Model.Summarise(func(Request) Step { t.Error("a model was asked"); return Say("x") })
	Must(p.Connect("JARVIS_LEARNING=off"), wire.LandingUndo, wire.UndoParams{})
	Equal(t, p.states(), []string{"skill withdrawn"})
	Equal(t, p.told("Mend the cart total again"), "")
}

func TestWorkThatIsPutBackByHandIsNoExample(t *testing.T) {
	p := newPupil(t, cart+"-- notes.txt --\none two three four five\n", "[approval]\nmode = 'auto'\n[learning]\nskill_threshold = 2\n")
	before := Read(t, p.Root, "cart.py")
	p.do("Mend the cart total", mendTotal, Use("fs.edit", Args{"path": "cart.py", "old_string": "sum(items)", "new_string": "sum(items, 0)"}),
		Use("fs.edit", Args{"path": "notes.txt", "old_string": "five", "new_string": "five six"}))
	after := Read(t, p.Root, "cart.py")
	Write(t, p.Root, "cart.py", before)
	Write(t, p.Root, "notes.txt", "one two three four five\n")
	Equal(t, p.states(), []string{"experience expired kept"})
	Equal(t, recalledIn(p.do("Mend the cart total and count", mendCount)), "")
	Equal(t, len(p.memories(event.Skill)), 0)
	Write(t, p.Root, "cart.py", after) // as when a stash is popped
	Contains(t, p.told("Mend the cart total"), "Task: Mend the cart total\n")
	Write(t, p.Root, "cart.py", "")
	Write(t, p.Root, "moved.py", before)
	Equal(t, p.told("Mend the cart total"), "")
}

func TestOneRejectionOfTwoTurnsIsNoPreference(t *testing.T) {
	p := newPupil(t, cart, "")
	p.do("Mend the total", mendTotal)
	p.Model.Add(mendCount, Say("ok"))
	p.Run(wire.TurnParams{Prompt: "And the count", Continue: true})
	p.reject("wait for the release branch")
	Equal(t, p.states(), []string{"lesson current rejected", "lesson current rejected"})
	Contains(t, p.memories("")[1].Detail, "release branch")
	p.export("orders")
	p.reject("wait for the release branch")
	Equal(t, len(p.memories(event.Preference)), 1)
}

func TestTheOrderOfAReviewWithdrawsNoSkill(t *testing.T) {
	p := newPupil(t, cart, "[learning]\nskill_threshold = 1\n")
	p.export("orders")
	p.accept()
	Contains(t, p.export("taxes"), "skill")
	p.reject("")
	p.do("Add a CSV export for refunds", write("refunds.py", exporter("refunds")), write("b.py", "B = 1\n"))
	Must(p.Client, wire.DraftReject, wire.RejectParams{Selection: wire.Selection{Paths: []string{"b.py"}}})
	p.accept()
	Equal(t, p.memories(event.Skill)[0].State, "current")
}

func TestLearningSendsATurnOnlyToItsOwnProvider(t *testing.T) {
	p := newPupil(t, cart, "")
	private := Serve()
	t.Cleanup(private.Close)
	p.Client = p.Connect(slices.Concat(private.EnvFor("ollama"), p.Model.EnvFor("openai"))...)
	p.Model.Summarise(func(r Request) Step {
		if strings.Contains(r.Text(), "salaries") || strings.Contains(r.Text(), "bonuses") {
			t.Errorf("the other provider was sent:\n%s", r.Text())
		}
		return Say("A note.")
	})
	private.Summarise(func(Request) Step { return Say("A private note.") })
	p.do("Mend the total", mendTotal)
	for _, thing := range []string{"salaries", "bonuses"} {
		private.Add(write(thing+".py", exporter(thing)), Say("ok"))
		p.Run(wire.TurnParams{Prompt: "Add a CSV export for " + thing, Continue: true, Overrides: wire.Overrides{Provider: "ollama", Model: "local"}})
	}
	p.accept()
	Contains(t, p.memories("")[0].Detail, "A private note.")
	for _, thing := range []string{"salaries", "bonuses"} {
		Write(t, p.Root, thing+".py", strings.Replace(exporter(thing), "print(", "log.info(", 1))
	}
	Equal(t, len(p.memories(event.Preference)), 1)
	Must(p.Client, wire.TurnRate, wire.FeedbackParams{Rating: event.Good})
	Contains(t, p.memories(event.Preference)[0].Detail, "A private note.")
}

func TestAFilledInPlaceholderIsNotStored(t *testing.T) {
	p := newPupil(t, cart, "")
	code := "def connect():\n    db = login('admin', '%s')\n\n    return open(db%s)\n"
	p.do("Connect with DB_PASS=opensesame, curl -u bob:letmein and the hook /T0/Zx81kqPw0aLm3Vt9Yb27RcQe, as in TestParsesUTF16WithAByteOrderMark", write("db.py", fmt.Sprintf(code, "changeme", "")))
	p.accept()
	Write(t, p.Root, "db.py", fmt.Sprintf(code, "swordfish", ", encoding='utf-8'"))
	Contains(t, p.memories("")[0].Detail, "login('admin', '[hidden]')", "encoding='utf-8'", "TestParsesUTF16WithAByteOrderMark")
	Lacks(t, p.memories("")[0].Detail, "swordfish", "opensesame", "letmein", "Zx81")
}

func TestTheAnswerToAQuestionForASecretIsNotStored(t *testing.T) {
	p := newPupil(t, cart, "")
	p.Model.Add(Use("user.ask", Args{"question": "What is the database password?"}), mendTotal, Say("ok"))
	turn := Must(p.Client, wire.TurnStart, wire.TurnParams{Prompt: "Connect", Attended: true})
	Await[event.Question](p.Client, &turn)
	Must(p.Client, wire.QuestionAnswer, wire.Answer{Content: "swordfish"})
	p.Finish(turn)
	p.accept()
	Contains(t, p.memories("")[0].Detail, "database password")
	Lacks(t, p.memories("")[0].Detail, "swordfish")
}

func TestOnlyARealRuleIsProposed(t *testing.T) {
	for said, want := range map[string]string{
		"None needed.": "", "No rule applies here.": "", "(none)": "", "无": "", "无。": "", "Not applicable": "",
		"金额一律用整数，无需浮点。":                          "金额一律用整数，无需浮点。",
		"None of the handlers may print.":        "None of the handlers may print.",
		"Keep cents.\n```\n\nI hope that helps!": "Keep cents.",
	} {
		t.Run(said, func(t *testing.T) {
			p := newPupil(t, cart, "")
			p.words("why a user refused", "<think>\nRule: Guess.\n</think>\nLesson: l\nRule: "+said)
			p.do("Mend the total", mendTotal)
			p.reject("no floats")
			p.memories("")
			_, got, _ := strings.Cut(patchOf(p.Client), "\n+- ")
			Equal(t, strings.TrimSpace(got), want)
		})
	}
}

func TestWordingThatIsOvertakenLeavesNoHarm(t *testing.T) {
	p := newPupil(t, cart, "[learning]\nskill_threshold = 1\n")
	asked, hold := make(chan struct{}, 9), make(chan struct{})
	const skill = "---\nname: exports\ndescription: For exports\n---\nUse csv.writer."
	p.Model.Summarise(func(r Request) Step {
		if !strings.Contains(r.Text(), "SKILL.md") {
			return Say("A note.")
		}
		asked <- struct{}{}
		return Step{Text: skill, Hold: hold}
	})
	p.export("orders")
	p.accept()
	<-asked
	p.StartDaemon()
	p.Client = p.Connect()
	Equal(t, Must(p.Client, wire.MemoryList, wire.MemoryQuery{Kind: event.Skill}).Memories[0].Note, "")
	<-asked
	Must(p.Client, wire.ConversationDelete, wire.DeleteParams{Conversation: Must(p.Client, wire.ConversationGet, wire.ConversationParams{}).ID})
	close(hold)
	Equal(t, p.memories(event.Skill)[0].Title, "exports")
	p.StartDaemon()
	Equal(t, len(Must(p.Connect(), wire.ConversationList, wire.ListParams{})), 0)
}

func TestAnImportDoesNotKeepAMemoryAlive(t *testing.T) {
	p := newPupil(t, cart, "[approval]\nmode = 'auto'\n")
	p.do("Mend the total", mendTotal, Use("fs.edit", Args{"path": "cart.py", "old_string": "def total", "new_string": "from decimal import Decimal\n\n\ndef total"}))
	Write(t, p.Root, "cart.py", "from decimal import Decimal\n")
	Equal(t, p.states(), []string{"experience expired kept"})
}

func TestARuleThatWasRejectedIsNotProposedAgain(t *testing.T) {
	p := newPupil(t, cart, "")
	for _, c := range []struct {
		rule     string
		proposed bool
	}{
		{"Keep money in integers.", true}, {"Keep money in integers.", false}, {"Always keep money as an integer!", false}, {"Keep dates in integers.", true},
	} {
		p.words("why a user refused", "Lesson: l\nRule: "+c.rule)
		p.do("Mend the total", mendTotal)
		p.reject("")
		p.memories("")
		if proposed := strings.Contains(patchOf(p.Client), c.rule); proposed != c.proposed {
			t.Fatalf("%q: proposed is %v", c.rule, proposed)
		} else if proposed {
			p.reject("")
		}
	}
}

func TestARetryBelongsToTheTaskOfItsConflict(t *testing.T) {
	p := newPupil(t, cart, "")
	p.do("Mend the cart total", mendTotal)
	p.Model.Add(Say("It counts them."))
	p.Run(wire.TurnParams{Prompt: "What does count do?", Continue: true})
	Write(t, p.Root, "cart.py", strings.Replace(Read(t, p.Root, "cart.py"), "return 0", "return 0.0", 1))
	p.Model.Add(Use("fs.edit", Args{"path": "cart.py", "old_string": "0.0", "new_string": "sum(items, 0.0)"}), Say("ok"))
	p.Finish(Must(p.Client, wire.DraftRetry, wire.RetryParams{}))
	p.accept()
	Equal(t, Must(p.Client, wire.TurnRate, wire.FeedbackParams{Rating: event.Good}).Title, "Mend the cart total")
	Equal(t, p.states(), []string{"experience current accepted"})
}
