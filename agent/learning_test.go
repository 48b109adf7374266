package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/agent/prompt"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// A pupil is a world in which tasks are done and reviewed.
type pupil struct {
	*World
	Client
	t *testing.T
}

func newPupil(t *testing.T, archive, settings string) pupil {
	t.Parallel()
	w := New(t, archive)
	Write(t, w.Home, ".config/jarvis/config.toml", settings)
	w.Env = append(w.Env, "JARVIS_VERIFY=off")
	w.StartDaemon()
	return pupil{w, w.Connect(), t}
}

func (p pupil) do(prompt string, steps ...Step) Log {
	p.Model.Add(append(steps, Say("Done."))...)
	return p.Run(wire.TurnParams{Prompt: prompt})
}

func exporter(thing string) string {
	return fmt.Sprintf("def export_%s(rows, out):\n    writer = csv.writer(out)\n    for row in rows:\n        writer.writerow(row.values())\n    print('exported', len(rows))\n", thing)
}

// export does one of a kind of task, and returns the kinds of what it recalled.
func (p pupil) export(thing string) string {
	return recalledIn(p.do("Add a CSV export for "+thing, write(thing+".py", exporter(thing))))
}

func recalledIn(log Log) string {
	var kinds []string
	for _, recalled := range All[event.Recalled](log) {
		for _, item := range recalled.Items {
			kinds = append(kinds, item.Kind+map[bool]string{true: "?"}[item.Doubtful])
		}
	}
	return strings.Join(kinds, " ")
}

func (p pupil) accept(paths ...string) {
	Must(p.Client, wire.DraftAccept, wire.AcceptParams{Selection: wire.Selection{Paths: paths}})
}
func (p pupil) reject(reason string) {
	Must(p.Client, wire.DraftReject, wire.RejectParams{Reason: reason})
}

func (p pupil) memories(kind string) []wire.Memory {
	return Must(p.Client, wire.MemoryList, wire.MemoryQuery{Kind: kind, Wait: true}).Memories
}

func (p pupil) states() (states []string) {
	for _, m := range p.memories("") {
		states = append(states, strings.TrimSpace(m.Kind+" "+m.State+" "+m.Outcome))
	}
	return states
}

func (p pupil) told(task string) (content string) {
	for _, item := range Must(p.Client, wire.MemoryRecall, wire.RecallParams{Task: task}).Items {
		content += item.Content
	}
	return content
}

// words answers the requests that have a cue, and refuses the other ones for learning.
func (p pupil) words(cuesAndReplies ...string) {
	p.Model.Summarise(func(r Request) Step {
		for i := 0; i < len(cuesAndReplies); i += 2 {
			if strings.Contains(r.Text(), cuesAndReplies[i]) {
				return Say(cuesAndReplies[i+1])
			}
		}
		return Step{Status: 400, Body: "out of order"}
	})
}

func TestLikeTasksAreRecalledAndThenForgedIntoASkill(t *testing.T) {
	p := newPupil(t, cart, "")
	p.words("SKILL.md", "Here it is:\n```markdown\n---\nname: CSV Export\ndescription: For exports\n---\n## Steps\nUse csv.writer.\n```", "took this work", "Exports get a module each.")
	var seen []string
	for _, thing := range []string{"orders", "customers", "invoices", "products"} {
		seen = append(seen, p.export(thing))
		p.accept()
		p.memories("")
	}
	Equal(t, seen, []string{"", "experience", "experience experience", "skill experience experience experience"})
	requests := p.Model.Requests()
	Contains(t, requests[2].Text(), "Task: Add a CSV export for orders", "Exports get a module each.", "orders.py")
	Contains(t, requests[6].Text(), "name: csv-export\n", `success_rate: "3 of 3"`, "Use csv.writer.\n\n")
	Equal(t, recalledIn(p.do("Make the login page load faster")), "")
	Lacks(t, p.Model.Last().Text(), "csv", "CSV")

	skills := p.memories(event.Skill)
	Equal(t, len(skills), 1)
	Contains(t, skills[0].Detail, "4 of 4")
	Write(t, p.Root, ".agents/skills/saved/SKILL.md", skills[0].Detail)
	Equal(t, Must(p.Client, wire.SkillList, wire.None{}).Skills[0].Name, "csv-export")

	for _, thing := range []string{"orders", "customers", "invoices", "products"} {
		Check(t, os.Remove(filepath.Join(p.Root, thing+".py")))
	}
	Equal(t, p.told("Add a CSV export for refunds"), "")
	Equal(t, p.memories(event.Skill)[0].State, "expired")
}

func TestWithNoUsableReplyTheRecordsStandAndMakeTheSkill(t *testing.T) {
	p := newPupil(t, cart, "[learning]\nskill_threshold = 2\n")
	p.words("SKILL.md", "I would rather not.")
	p.export("orders")
	p.accept()
	p.do("Add a CSV export for customers", Use("fs.read", Args{"path": "absent.py"}), readCart, write("customers.py", exporter("customers")))
	p.accept()
	Contains(t, p.memories(event.Experience)[0].Note, "no model could word it", "out of order")
	Contains(t, p.memories(event.Skill)[0].Note, "no SKILL.md")
	Contains(t, p.told("Add a CSV export for refunds"), "name: csv-export", "## Steps", "- fs.read cart.py\n- changed customers.py", "## Pitfalls\n\n- fs.read absent.py (failed)")
}

func TestASkillIsWithdrawnWhenItFailsOrItsSourceIsTakenBack(t *testing.T) {
	p := newPupil(t, cart, "[learning]\nskill_threshold = 2\n")
	for _, thing := range []string{"orders", "customers"} {
		p.export(thing)
		p.accept()
	}
	Must(p.Client, wire.LandingUndo, wire.UndoParams{})
	Contains(t, p.memories(event.Skill)[0].Note, "took back work")
	Lacks(t, p.export("invoices"), "skill")
	p.accept()
	for _, thing := range []string{"products", "refunds"} {
		Contains(t, p.export(thing), "skill")
		p.reject("")
	}
	Contains(t, p.memories(event.Skill)[0].Note, "2 of its last 2 uses failed")
	Contains(t, p.memories(event.Skill)[0].Detail, "2 of 4")
	Lacks(t, p.export("taxes"), "skill")
}

func TestRefusedWorkIsNeverAGoodExample(t *testing.T) {
	p := newPupil(t, cart, "")
	p.words("took this work", "A fine approach.")
	p.export("orders")
	Equal(t, p.states(), nil)
	p.accept()
	Equal(t, p.states(), []string{"experience current accepted"})
	Must(p.Client, wire.LandingUndo, wire.UndoParams{})
	Equal(t, p.states(), []string{"lesson current undone"})
	Lacks(t, p.told("Add a CSV export for refunds"), "A fine approach.")
	Must(p.Client, wire.LandingRedo, wire.UndoParams{})
	Equal(t, p.states(), []string{"experience current accepted"})
	Must(p.Client, wire.TurnRate, wire.FeedbackParams{Rating: event.Bad, Content: "It is too slow"})
	Contains(t, p.told("Add a CSV export for refunds"), "went wrong", "It is too slow")

	p.do("Mend the total", mendTotal)
	p.reject("")
	Equal(t, Must(p.Client, wire.TurnRate, wire.FeedbackParams{Rating: event.Good}).Kind, event.Lesson)

	p.do("Two modules", write("a.py", "def a():\n    pass\n"), write("b.py", "def b():\n    pass\n"))
	p.accept("a.py")
	p.reject("b is not needed")
	Equal(t, p.states()[0], "experience current partly_accepted")
	Contains(t, p.memories("")[0].Detail, "taken in: a.py", "refused in: b.py", "b is not needed", "Steps: changed a.py\n")
}

func TestWhatLandsByItselfIsKeptUntilItIsUndoneOrRewound(t *testing.T) {
	p := newPupil(t, cart, "[approval]\nmode = 'auto'\n")
	p.do("Mend the cart", mendTotal, mendCount)
	Equal(t, p.states(), []string{"experience current kept"})
	Contains(t, p.memories("")[0].Detail, "cart.py count", "cart.py total")
	Must(p.Client, wire.LandingUndo, wire.UndoParams{})
	Equal(t, p.states(), []string{"lesson current undone"})
	p.export("orders")
	Must(p.Client, wire.ConversationRewind, wire.RewindParams{Number: 1})
	Equal(t, p.states(), []string{"lesson current undone", "lesson current undone"})
}

func TestAReviewCountsForEachTurnWhoseHunksItConcerns(t *testing.T) {
	p := newPupil(t, cart, "")
	p.do("first", mendTotal)
	p.Model.Add(Use("fs.edit", Args{"path": "cart.py", "old_string": "sum(items)", "new_string": "sum(items, 0)"}), Say("ok"), write("b.py", "B = 1\n"), Say("ok"))
	p.Run(wire.TurnParams{Prompt: "second", Continue: true})
	p.Run(wire.TurnParams{Prompt: "third", Continue: true})
	p.StartDaemon()
	p.Client = p.Connect()
	p.accept("cart.py")
	p.reject("")
	Equal(t, p.states(), []string{"lesson current rejected", "experience current accepted", "experience current accepted"})
}

func TestABadTurnIsAnalysedAndItsRuleWaitsApartForReview(t *testing.T) {
	p := newPupil(t, cart+"-- CLAUDE.md --\n# Rules\r\n\r\nBe brief.\r\n", "")
	p.words("no floats", "**Goal:** g\nDecisions: d\nExecution: e\nmore\nCollaboration: c\nTools: t\nLesson: Keep cents.\nRule: Keep money in integers.", "why a user refused", "Lesson: none known\nRule: None.")
	p.do("Mend the cart total", mendTotal)
	rejected := Must(p.Client, wire.ConversationGet, wire.ConversationParams{}).ID
	p.do("Something else", write("b.py", "B = 1\n"))
	Must(p.Client, wire.DraftReject, wire.RejectParams{Selection: wire.Selection{Conversation: rejected}, Reason: "no floats for money"})
	Contains(t, p.memories("")[0].Detail, "Goal: g\n", "Decisions: d\n", "Execution: e more\n", "Collaboration: c\n", "Tools: t\n")
	Contains(t, p.told("The cart total is wrong"), "do not repeat it", "Keep cents.", "no floats for money")

	Lacks(t, patchOf(p.Client), "CLAUDE.md")
	p.reject("")
	p.memories("")
	Equal(t, Read(t, p.Root, "CLAUDE.md"), "# Rules\r\n\r\nBe brief.\r\n")
	p.accept()
	Equal(t, Read(t, p.Root, "CLAUDE.md"), "# Rules\r\n\r\nBe brief.\r\n\r\n- Keep money in integers.\r\n")
	Equal(t, Must(p.Client, wire.ConversationGet, wire.ConversationParams{}).Title, "Something else")
	Equal(t, Must(p.Client, wire.ConversationGet, wire.ConversationParams{Conversation: rejected}).Usage.InputTokens, 3*100)
}

func TestACorrectionThatRecursBecomesAPreference(t *testing.T) {
	p := newPupil(t, cart, "")
	p.words("the user rewrote", "Log, and never print.")
	for i, thing := range []string{"orders", "customers"} {
		p.export(thing)
		p.accept()
		Equal(t, len(p.memories(event.Preference)), 0)
		Write(t, p.Root, thing+".py", "# mine\n"+strings.Replace(strings.Replace(exporter(thing), "print(", "log.info(", 1), "writer = ", "writer=", 1))
		Contains(t, p.memories(event.Experience)[0].Detail, "rewrote `print('exported', len(rows))` as `log.info(")
		Equal(t, strings.Count(p.memories(event.Experience)[0].Detail, "Afterwards"), 1)
		Equal(t, len(p.memories(event.Preference)), i)
	}
	Equal(t, recalledIn(p.do("Make the login page load faster", mendTotal)), "preference")
	Contains(t, p.Model.Last().Text(), "Log, and never print.")

	p.reject("Don't add type hints here")
	p.do("Count the items", mendCount)
	p.reject("wrong file")
	Equal(t, len(p.memories(event.Preference)), 1)
	p.do("Sum the items", mendTotal)
	p.reject("no type hints, please")
	Contains(t, p.memories(event.Preference)[0].Detail, "Don't add type hints here", "no type hints, please")
}

func TestJarvissOwnLaterEditIsNoRewrite(t *testing.T) {
	p := newPupil(t, cart, "")
	p.export("orders")
	p.accept()
	p.do("Log it", Use("fs.edit", Args{"path": "orders.py", "old_string": "print(", "new_string": "log.info("}))
	p.accept()
	Lacks(t, p.memories("")[1].Detail, "Afterwards")
	Write(t, p.Root, "orders.py", strings.Replace(exporter("orders"), "print(", "log.debug(", 1))
	Lacks(t, p.memories("")[1].Detail, "Afterwards")
	Contains(t, p.memories("")[0].Detail, "as `log.debug(")
}

func TestAMemoryFollowsItsCode(t *testing.T) {
	p := newPupil(t, cart, "")
	for _, thing := range []string{"orders", "customers"} {
		p.export(thing)
		p.accept()
	}
	orders := func() wire.Memory { return p.memories("")[1] }
	Check(t, os.Remove(filepath.Join(p.Root, "orders.py")))
	Equal(t, orders().State, "expired")
	Write(t, p.Root, "lib/out.py", "import csv\n"+exporter("orders"))
	Equal(t, []string{orders().State, orders().Files[0]}, []string{"current", "lib/out.py"})
	Write(t, p.Root, "lib/out.py", exporter("sales"))
	Contains(t, orders().Detail, "Tied to: lib/out.py export_sales")
	Write(t, p.Root, "lib/out.py", "def export_sales(rows, out):\n    json.dump(rows, out)\n")
	Contains(t, recalledIn(p.do("Add a CSV export for refunds")), "experience?")
	Contains(t, p.Model.Last().Text(), "changed much since")
	Write(t, p.Root, "lib/out.py", "def other():\n    pass\n")
	Equal(t, recalledIn(p.do("Add a CSV export for refunds")), "experience")

	p.do("Write the notes", write("notes.txt", "one two three four five six\n"))
	p.accept()
	Check(t, os.Rename(filepath.Join(p.Root, "notes.txt"), filepath.Join(p.Root, "read.txt")))
	Equal(t, p.memories("")[0].Files, []string{"read.txt"})
}

func TestAnEditorsOwnPromptsAreAlikeOnlyInOnePlace(t *testing.T) {
	p := newPupil(t, cart+"-- login.go --\npackage login\n", "")
	fix := func(path string, steps ...Step) string {
		p.Model.Add(append(steps, Say("ok"))...)
		return recalledIn(p.Run(wire.TurnParams{Prompt: prompt.Fix, Focus: &wire.Focus{Path: path}}))
	}
	fix("cart.py", mendTotal)
	p.accept()
	Equal(t, p.memories("")[0].Title, "Fix the diagnostics in cart.py")
	Equal(t, []string{fix("login.go"), fix("cart.py")}, []string{"", "experience"})
}

func TestRecallByWordsWorksInOtherScripts(t *testing.T) {
	p := newPupil(t, cart, "")
	for _, prompt := range []string{"帮我做一个学生成绩管理系统", "Добавить экспорт заказов в таблицу"} {
		p.do(prompt, readCart)
		Must(p.Client, wire.TurnRate, wire.FeedbackParams{Rating: event.Good})
	}
	Contains(t, p.told("请做一个图书借阅管理系统"), "学生成绩")
	Contains(t, p.told("Добавь экспорт клиентов в таблицы"), "заказов")
	Equal(t, p.told("帮我修一下这个登录页面的样式")+p.told("Исправить ошибку при запуске сервера"), "")
}

func TestVectorsFindWhatWordsMiss(t *testing.T) {
	for _, provider := range []string{"openai", "ollama"} {
		t.Run(provider, func(t *testing.T) {
			p := newPupil(t, cart, "")
			p.Client = p.Connect(p.Model.EnvFor(provider)...)
			p.export("orders")
			p.accept()
			p.memories("")
			Write(t, p.Home, ".config/jarvis/config.toml", "[learning]\nembedding_model = 'tiny'\n")
			log := p.do("Add a CSV export for refunds")
			Equal(t, recalledIn(log), "experience")
			Contains(t, All[event.Recalled](log)[0].Note, "only words", "no model tiny")

			p.Model.Embed(func(text string) []float32 { // every text is near every other, as with some real models
				vector := make([]float32, 64)
				vector[0], vector[2+len(text)%62] = 3, 1
				if strings.Contains(text, "CSV") || strings.Contains(text, "spreadsheet") {
					return append([]float32{3, 1}, make([]float32, 62)...)
				}
				return vector
			})
			p.do("Mend the total", mendTotal)
			p.accept()
			p.memories("")
			log = p.do("Let me download a spreadsheet of sales")
			Equal(t, recalledIn(log), "experience")
			Equal(t, All[event.Usage](log)[0], event.Usage{InputTokens: 1, For: event.Learning})
			Equal(t, p.told("Make the login page load faster"), "")
		})
	}
}

func TestRecallKeepsToItsBudgetAndSaysNothingTwice(t *testing.T) {
	p := newPupil(t, cart, "[learning]\nrecall_tokens = 60\nskill_threshold = 9\n")
	for _, thing := range []string{"orders", "customers", "invoices"} {
		p.export(thing)
		p.accept()
	}
	told := p.told("Add a CSV export for orders, again")
	Contains(t, told, "Task: Add a CSV export for orders")
	Equal(t, len(told) <= 3*60, true)
	first := All[event.Recalled](p.do("Add a CSV export for refunds"))[0].Items
	p.Model.Add(Say("ok"))
	for _, recalled := range All[event.Recalled](p.Run(wire.TurnParams{Prompt: "Add a CSV export for taxes", Continue: true})) {
		Equal(t, recalled.Items[0].ID == first[0].ID, false)
	}
}

func TestNoSecretIsStoredAndForgettingErases(t *testing.T) {
	t.Parallel()
	w := New(t, cart)
	dir := t.TempDir()
	w.Env = append(w.Env, "JARVIS_DB_URL=json://"+dir, "JARVIS_VERIFY=off")
	w.Options.Source.Environ = w.Env
	w.StartDaemon()
	p := pupil{w, w.Connect(), t}
	stored := func() (memories string) {
		files, _ := filepath.Glob(dir + "/*/state.jsonl")
		for line := range strings.Lines(Read(t, "", files[0])) {
			if strings.HasPrefix(line, `{"memory"`) {
				memories += line
			}
		}
		return memories
	}
	p.words("took this work", "The key "+Key+" works, as does ghp_abcdefghijklmnopqrstuv0123.")
	p.do("Connect to postgres://app:hunter2pw@db/shop with the password swordfish42", write("db.py", "def connect():\n    return open(None)\n"))
	p.accept()
	Write(t, p.Root, "db.py", "def connect():\n    return open(api_key='abcd-efgh-ijkl')\n")
	m := p.memories("")[0]
	Contains(t, stored(), "postgres://app:[hidden]@db/shop", "api_key='[hidden]'", "works, as does")
	Lacks(t, stored(), "hunter2pw", "swordfish42", Key, "ghp_abc", "abcd-efgh")

	Must(p.Client, wire.MemoryForget, wire.MemoryParams{ID: m.ID})
	Lacks(t, stored(), "postgres")
	Must(p.Client, wire.LandingUndo, wire.UndoParams{Partial: true})
	Equal(t, p.states(), nil)
	Refused(p.Client, wire.MemoryGet, wire.MemoryParams{ID: m.ID}, "`jarvis memory` lists")
}

func TestOneSettingTurnsLearningOff(t *testing.T) {
	p := newPupil(t, cart, "")
	p.export("orders")
	p.accept()
	p.memories("")
	p.export("customers")
	Write(t, p.Home, ".config/jarvis/config.toml", "[learning]\nenabled = false\n")
	p.Model.Summarise(func(Request) Step { t.Error("a model was asked"); return Say("x") })
	p.accept()
	log := p.do("Add a CSV export for invoices", write("invoices.py", exporter("invoices")))
	p.reject("no")
	Equal(t, len(All[event.Recalled](log))+len(All[event.Reflection](log)), 0)
	Refused(p.Client, wire.TurnRate, wire.FeedbackParams{Rating: event.Bad}, "[learning].enabled")
	Equal(t, len(p.states()), 1)
}

func TestEveryTurnIsReflectedOnWithNoModel(t *testing.T) {
	p := newPupil(t, cart, "")
	p.Model.Summarise(func(Request) Step { t.Error("a model was asked"); return Say("x") })
	again := Use("fs.edit", Args{"path": "cart.py", "old_string": "sum(items)", "new_string": "sum(items, 0)"})
	noted := All[event.Reflection](p.do("Mend it", readCart, mendTotal, mendTotal, again))[0]
	noted.DurationMS = 0
	Equal(t, noted, event.Reflection{Outcome: event.Completed, Tools: []string{"fs.read", "fs.edit"}, Requests: 5, Rework: event.Rework{FailedCalls: 1, Reedits: 1}})
	Equal(t, All[event.Reflection](p.Run(wire.TurnParams{}))[0].Outcome, event.Failed)
	Equal(t, p.states(), nil)
}

func TestWorkersAreToldWhatWasRecalledAndASkillSettlesTheStack(t *testing.T) {
	p := newPupil(t, cart, "[learning]\nskill_threshold = 1\n")
	plan := Use("team.run", Args{"kind": "new", "stack": "Flask", "subtasks": []any{subtask("a", "*.py")}})
	p.Model.Add(plan, Say("ok"), plan, Say("ok"))
	p.Model.When(of("a"), write("a.py", exporter("a")), done, done)
	p.Run(wire.TurnParams{Prompt: "Build a grade book site", Team: true})
	p.accept()
	log := p.Run(wire.TurnParams{Prompt: "Build a guest book site", Team: true, Attended: true})
	Equal(t, story(log, "a"), "assigned reported joined")
	Contains(t, lastOf(p.Model.Cued(of("a"))).Text(), "## Decisions\n\n- The stack: Flask")
}
