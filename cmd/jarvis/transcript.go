package main

import (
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
}

func (t *transcript) draw(data event.Data) {
	switch data := data.(type) {
	case event.Delta:
		t.streamed += len(data.Content)
		t.say(data.Content)
	case event.AssistantMessage:
		t.say(data.Content[min(t.streamed, len(data.Content)):])
		t.streamed = 0
		t.endLine()
	case event.ToolStart:
		if t.calls[data.ID] = event.Call(data); data.Name != "plan.update" {
			t.err.printf("%s %s\n", t.err.accent("• "+clean(data.Name)), clean(text.Abridge(event.Call(data).Subject(), maxPreview)))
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
		t.err.printf("%s\n", t.err.accent("• plan"))
		t.err.indented(t.err.strong, data.Checklist())
	case event.CheckStart:
		t.err.printf("%s %s\n", t.err.accent(map[bool]string{false: "• verify", true: "• verify without the changes"}[data.Baseline]), clean(data.Command))
	case event.CheckResult:
		t.err.checks(data)
	case event.DraftUpdate:
		t.pending = data.Pending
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
