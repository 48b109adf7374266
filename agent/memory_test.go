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

// bulky has files of about a thousand tokens each, and instructions.
func bulky(files int) (archive string, reads []Step) {
	archive = cart + "-- AGENTS.md --\nthe house rule\n"
	for i := range files {
		archive += fmt.Sprintf("-- f%d.txt --\n%s", i, strings.Repeat(fmt.Sprintf("a line that is in file %d alone\n", i), 100))
		reads = append(reads, Use("fs.read", Args{"path": fmt.Sprintf("f%d.txt", i)}))
	}
	return archive, reads
}

// wordy replies cannot be shortened by clearing output.
func wordy(steps []Step) []Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Text = fmt.Sprint("thought ", i, ":", strings.Repeat("z", 3000))
	}
	return steps
}

var planStep = Use("plan.update", Args{"items": []Args{{"id": "1", "title": "the one step", "status": "pending"}}})

func TestOldOutputGoesFirst(t *testing.T) {
	t.Parallel()
	archive, reads := bulky(6)
	w := Start(t, archive, append(reads, Use("fs.write", Args{"path": "f0.txt", "content": "blind"}), Say("done"))...)
	log := w.Connect("JARVIS_MEMORY_TOKENS=5000").Run(wire.TurnParams{})
	Equal(t, log.End(), completed)
	Equal(t, []int{len(All[event.Compaction](log)), len(All[event.CompactionStart](log))}, []int{1, 0})
	results := w.Model.Last().Results()
	Contains(t, results[0], "left out to save room")
	Contains(t, results[5], "in file 5 alone")
	Contains(t, results[6], "you have not read it")
	Contains(t, All[event.ToolEnd](log)[0].Content, "in file 0 alone")
}

// The server refuses any history in which a call and its result are parted.
func TestATurnLargerThanTheWindowKeepsItsTaskPlanAndMode(t *testing.T) {
	t.Parallel()
	for _, memory := range []string{"window", "summary"} {
		archive, reads := bulky(12)
		w := Start(t, archive, slices.Concat([]Step{Say("earlier"), planStep}, wordy(reads), []Step{mendTotal, Say("done")})...)
		w.Model.Summarise(func(Request) Step { return Say("the notes") })
		c := w.Connect("JARVIS_MEMORY_TOKENS=5000", "JARVIS_MEMORY_MODE="+memory)
		c.Run(wire.TurnParams{Prompt: "an old task"})
		log := c.Run(wire.TurnParams{Prompt: "the present task", Continue: true, Overrides: wire.Overrides{Approval: "deny"}})
		Equal(t, log.End(), completed)
		last := w.Model.Last()
		Contains(t, last.Text(), "You are Jarvis", "the house rule", "the present task", "the one step", "you can only read and plan", "tool denied")
		Lacks(t, last.Text(), "an old task", "thought 0:")
		Equal(t, strings.Contains(last.Text(), "the notes"), memory == "summary")
		Lacks(t, Read(t, w.Root, "cart.py"), "sum")
		for _, request := range w.Model.Requests() {
			if history := request.Size() - len(request.Messages[0].Content); history > 5000*4 {
				t.Errorf("%s: a history of %d bytes", memory, history)
			}
		}
	}
}

func TestASummaryIsMadeOnceAndStored(t *testing.T) {
	t.Parallel()
	archive, reads := bulky(7)
	w := Start(t, archive, append(wordy(reads), Say("done"), Say("again"))...)
	asked := make(chan Request, 10)
	w.Model.Summarise(func(r Request) Step { asked <- r; return Say("the notes") })
	env := []string{"JARVIS_MEMORY_TOKENS=7000", "JARVIS_MEMORY_MODEL=cheap"}
	w.Connect(env...).Run(wire.TurnParams{})
	summary := <-asked
	Equal(t, summary.Model, "cheap")
	Contains(t, summary.Text(), "thought 0:", "fs_read")

	before := w.Model.Last().Text()
	w.StartDaemon()
	w.Connect(env...).Run(wire.TurnParams{Continue: true})
	Contains(t, before, "the notes")
	Equal(t, strings.HasPrefix(w.Model.Last().Text(), before), true)
	Equal(t, len(asked), 0)
}

func TestAnOverflowInMidTurnIsCompactedEvenIfTheSummaryOverflowsOrFails(t *testing.T) {
	t.Parallel()
	const tooLong = `{"error":{"code":"context_length_exceeded","message":"too long"}}`
	for want, summariser := range map[string]func(Request) Step{
		"the notes": func(r Request) Step {
			if r.Size() > 5000 {
				return Step{Status: 400, Body: tooLong}
			}
			return Say("the notes")
		},
		"no summary could be made": func(Request) Step { return Step{Status: 400, Body: tooLong} },
	} {
		archive, reads := bulky(10)
		w := Start(t, archive, append(wordy(reads), Say("done"))...)
		w.Model.SetWindow(30_000)
		w.Model.Summarise(summariser)
		log := w.Connect().Run(wire.TurnParams{Prompt: "the present task"})
		Equal(t, log.End(), completed)
		Equal(t, w.Model.Overflows(), 1) // the turn remembers the limit
		Contains(t, fmt.Sprint(All[event.Compaction](log)), want)
		Contains(t, w.Model.Last().Text(), "the present task")
	}
}

func TestOneResultOrOnePromptLargerThanTheWindow(t *testing.T) {
	t.Parallel()
	w := Start(t, "-- big.txt --\nfirst\n"+strings.Repeat(strings.Repeat("加", 30)+"\n", 1000)+"last\n", Use("fs.read", Args{"path": "big.txt"}), Say("done"), Say("fine"))
	w.Model.SetWindow(30_000)
	w.Model.Summarise(func(Request) Step { return Say("the notes") })
	c := w.Connect()
	Equal(t, c.Run(wire.TurnParams{}).End(), completed)
	Contains(t, w.Model.Last().Results()[0], "first", "to fit your context", "last")

	refusal := c.Run(wire.TurnParams{Prompt: strings.Repeat("long ", 10_000), Continue: true})
	Contains(t, refusal.End().(event.Error).Message, "shorten the prompt")
	Equal(t, All[event.Compaction](refusal), nil)
	Equal(t, c.Run(wire.TurnParams{Continue: true}).End(), completed)
	Contains(t, w.Model.Last().Results()[0], "first")
}

func TestAPromptThatFitsNoHistoryDoesNotCostIt(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Say("the early answer"+strings.Repeat("z", 5000)))
	c := w.Connect("JARVIS_MEMORY_MODE=window")
	c.Run(wire.TurnParams{})
	w.Model.Add(slices.Repeat([]Step{{Status: 400, Body: `{"error":{"code":"context_length_exceeded"}}`}}, 2)...)
	w.Model.Add(Say("fine"))
	log := c.Run(wire.TurnParams{Prompt: strings.Repeat("long ", 10_000), Continue: true})
	Equal(t, log.End().(event.Error).Unfit, true)
	Equal(t, All[event.Compaction](log)[0].Dropped > 0, true)
	Equal(t, c.Run(wire.TurnParams{Continue: true}).End(), completed)
	Contains(t, w.Model.Last().Text(), "the early answer")
}

func TestThePlanAndTheInstructionsOutlastEveryCompaction(t *testing.T) {
	t.Parallel()
	archive, reads := bulky(6)
	w := Start(t, archive, slices.Concat([]Step{Say("the plan in prose")}, wordy(reads), []Step{Say("done")}, reads, []Step{Say("again")})...)
	Write(t, w.Home, ".config/jarvis/AGENTS.md", "my own rule")
	c := w.Connect("JARVIS_MEMORY_TOKENS=5000", "JARVIS_MEMORY_MODE=window")
	c.Run(wire.TurnParams{Plan: true})
	resume(c)
	Contains(t, w.Model.Last().Text(), "the plan in prose")
	Lacks(t, w.Model.Last().Text(), "thought 0:")
	c.Run(wire.TurnParams{Continue: true})
	for _, request := range w.Model.Requests() {
		Contains(t, request.Text(), "my own rule", "the house rule")
	}
}

func TestATinyWindowCutsTheInstructionsAndSaysSo(t *testing.T) {
	t.Parallel()
	archive, reads := bulky(3)
	w := Start(t, archive, append(reads, Say("done"))...)
	Write(t, w.Home, ".config/jarvis/AGENTS.md", strings.Repeat("a long rule\n", 300))
	Write(t, w.Home, ".config/jarvis/config.toml", "[provider.openai]\ncontext_tokens = 4096\n")
	w.Model.Summarise(func(Request) Step { return Say("the notes") })
	log := w.Connect().Run(wire.TurnParams{})
	Equal(t, log.End(), completed)
	Contains(t, fmt.Sprint(All[event.Compaction](log)), "instruction files are cut")
}

func TestARewindTakesACompactionBack(t *testing.T) {
	t.Parallel()
	archive, reads := bulky(6)
	w := Start(t, archive, slices.Concat([]Step{Say("the early answer")}, wordy(reads), []Step{Say("done"), Say("again")})...)
	c := w.Connect("JARVIS_MEMORY_TOKENS=4000", "JARVIS_MEMORY_MODE=window")
	c.Run(wire.TurnParams{})
	c.Run(wire.TurnParams{Continue: true})
	Lacks(t, w.Model.Last().Text(), "the early answer")
	Must(c, wire.ConversationRewind, wire.RewindParams{Number: 2})
	c.Run(wire.TurnParams{Continue: true})
	Contains(t, w.Model.Last().Text(), "the early answer")
}

func TestASmallWindowGoesToTheWorkAndNotToTools(t *testing.T) {
	t.Parallel()
	archive, reads := cart, []Step{}
	for i := range 8 {
		archive += fmt.Sprintf("-- f%d.txt --\n%s", i, strings.Repeat("a line of this file, about so long\n", 40))
		reads = append(reads, Use("fs.read", Args{"path": fmt.Sprintf("f%d.txt", i)}))
	}
	w := Start(t, archive, append(reads, Use("tools.search", Args{"query": "outline"}), Use("code.outline", Args{"path": "cart.py"}), Say("done"))...)
	Write(t, w.Home, ".config/jarvis/config.toml", "[provider.openai]\ncontext_tokens = 6000\n")
	log := w.Connect().Run(wire.TurnParams{})
	Equal(t, log.End(), completed)
	if compactions := len(All[event.Compaction](log)); compactions > 3 || len(All[event.CompactionStart](log)) > 0 {
		t.Errorf("%d compactions, or a summary, for 8 short files", compactions)
	}
	Equal(t, toolNames(w.Model.Requests()[0]), "fs_read fs_list code_grep code_symbol fs_edit fs_write shell_exec tools_search")
	Contains(t, toolNames(w.Model.Last()), "code_outline")
	Contains(t, All[event.ToolEnd](log)[9].Content, "function total")
}
