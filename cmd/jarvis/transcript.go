package main

import (
	"fmt"
	"strings"

	"jarvis/agent/event"
	"jarvis/index/text"
)

const maxPreview = 100

// A transcript draws a turn: the model's words on standard output, and its steps on standard error.
type transcript struct {
	*app
	calls      map[string]event.Call
	streamed   int  // bytes of the current reply that are drawn
	midLine    bool // standard output's last line is unfinished
	pending    int
	progressed string // the last call whose output was drawn
	teamAtWork bool
	musing     bool        // standard error's last line is unfinished reasoning
	usage      event.Usage // of the turn
}

func newTranscript(a *app) *transcript { return &transcript{app: a, calls: map[string]event.Call{}} }

func (t *transcript) draw(data event.Data) {
	if _, goesOn := data.(event.ReasoningDelta); t.musing && !goesOn {
		t.musing = false
		t.err.printf("\n")
	}
	switch data := data.(type) {
	case event.ReasoningDelta:
		if t.err.isScreen { // in a log it would bury the steps
			t.musing = !strings.HasSuffix(data.Content, "\n")
			t.err.printf("%s", t.err.faint(clean(data.Content)))
		}
	case event.Retry:
		t.streamed = 0
		t.endLine()
		t.err.printf("%s\n", t.err.warn("• "+clean(data.Summary())))
	case event.Steer:
		t.step("steered", text.Abridge(data.Content, maxPreview))
	case event.Question:
		t.err.question(data)
	case event.Answer:
		t.err.indented(t.err.faint, data.Content)
	case event.CompactionStart:
		t.step("summarising", "the conversation so far")
	case event.Compaction:
		t.step("compacted", fmt.Sprintf("about %d tokens to %d", data.TokensBefore, data.TokensAfter))
		t.err.indented(t.err.warn, data.Note)
	case event.Usage:
		t.usage = t.usage.Plus(data)
	case event.Done, event.Error:
		if t.endLine(); t.usage != (event.Usage{}) {
			t.err.printf("%s\n", t.err.faint(t.usage.Summary()))
		}
		t.usage = event.Usage{}
	case event.Delta:
		t.streamed += len(data.Content)
		t.say(data.Content)
	case event.AssistantMessage:
		t.say(data.Content[min(t.streamed, len(data.Content)):])
		t.streamed = 0
		t.endLine()
	case event.ToolStart:
		if t.calls[data.ID] = data.Call(); data.Name != "plan.update" {
			t.step(data.Name, text.Abridge(data.Call().Subject(), maxPreview))
		}
	case event.ToolProgress:
		t.progressed = data.ID
		t.err.indented(t.err.faint, data.Content)
	case event.ToolEnd:
		if name := t.calls[data.ID].Name; t.progressed == data.ID { // its output has been drawn
			verdict, _, _ := strings.Cut(data.Content, "\n")
			if data.Error {
				t.err.indented(t.err.bad, verdict)
			}
		} else if data.Error {
			t.err.indented(t.err.bad, text.Abridge(data.Content, 3*maxPreview))
		} else if name == "fs.edit" || name == "fs.patch" || name == "fs.write" {
			t.err.indented(t.err.faint, data.Content)
		}
	case event.PlanUpdate:
		if !data.IsTeamAtWork() || !t.teamAtWork { // between its start and its end, its progress says enough
			t.err.plan(data)
		}
		t.teamAtWork = data.IsTeamAtWork()
	case event.Recalled:
		for _, item := range data.Items {
			t.step("recalled", item.Line())
		}
		t.err.indented(t.err.warn, data.Note)
	case event.CheckStart:
		t.step(map[bool]string{false: "verify", true: "verify without the changes"}[data.Baseline], data.Command)
	case event.CheckResult:
		t.err.checks(data)
	case event.DraftUpdate:
		t.pending = data.Pending
	}
}

// holdingBack returns a draw that keeps the model's words until the turn completes, and then says only the last reply.
func (t *transcript) holdingBack() func(event.Data) {
	var answer string
	return func(data event.Data) {
		switch data := data.(type) {
		case event.Delta:
			return
		case event.AssistantMessage:
			answer = data.Content
			return
		case event.Done:
			if data.Outcome == event.Completed {
				t.say(answer)
			}
		}
		t.draw(data)
	}
}

func (t *transcript) step(name, subject string) {
	t.err.printf("%s %s\n", t.err.accent("• "+clean(name)), clean(subject))
}

func (t *terminal) plan(plan event.PlanUpdate) {
	t.printf("%s\n", strings.Join(t.planLines(plan), "\n"))
}

func (t *terminal) planLines(plan event.PlanUpdate) (lines []string) {
	if plan.Items != nil {
		lines = append(lines, t.accent("• plan"))
	}
	for _, item := range plan.Items {
		style := fmt.Sprint
		switch item.Status {
		case event.InProgress:
			style = t.strong
		case event.Completed, event.Cancelled:
			style = t.faint
		}
		indent := strings.Repeat("  ", item.Depth+1)
		rows := []string{strings.TrimSpace(clean(event.PlanUpdate{Items: []event.PlanItem{item}}.Checklist()))}
		const box = len("- [ ] ")
		if t.columns != nil {
			rows = wrap(rows[0], max(t.columns()-len(indent)-box, minColumns))
		}
		for _, row := range hang(indent, indent+strings.Repeat(" ", box), rows) {
			lines = append(lines, style(row))
		}
	}
	return lines
}

func (t *terminal) question(q event.Question) {
	t.indented(t.warn, q.Question)
	for i, option := range q.Options {
		t.indented(fmt.Sprint, fmt.Sprintf("  %d. %s", i+1, option))
	}
}

func (t *transcript) say(words string) {
	if words != "" {
		t.out.printf("%s", clean(words))
		t.midLine = !strings.HasSuffix(words, "\n")
	}
}

func (t *transcript) endLine() {
	if t.midLine {
		t.say("\n")
	}
}
