package render

import (
	"fmt"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/index/text"
)

// A Transcript draws a turn: the model's words on standard output, and its steps on standard error.
type Transcript struct {
	Pending    int    // hunks, at the last word on the draft
	Progressed string // the last call whose output was drawn
	Doing      string // what the turn is at

	out, err   *Terminal
	calls      map[string]event.Call
	streamed   int  // bytes of the current reply that are drawn
	midLine    bool // standard output's last line is unfinished
	teamAtWork bool
	musing     bool        // standard error's last line is unfinished reasoning
	usage      event.Usage // of the turn
}

const thinking = "Thinking"

// NewTranscript returns one that has drawn nothing yet.
func NewTranscript(out, err *Terminal) *Transcript {
	return &Transcript{Doing: thinking, out: out, err: err, calls: map[string]event.Call{}}
}

// Draw draws the next event, for a user who is watching.
func (t *Transcript) Draw(data event.Data) {
	if _, goesOn := data.(event.ReasoningDelta); t.musing && !goesOn {
		t.musing = false
		t.err.Printf("\n")
	}
	t.noteActivity(data)
	switch data := data.(type) {
	case event.ReasoningDelta:
		if t.err.IsScreen { // in a log it would bury the steps
			t.musing = !strings.HasSuffix(data.Content, "\n")
			t.err.Printf("%s", t.err.Faint(Clean(data.Content)))
		}
	case event.Retry:
		t.streamed = 0
		t.EndLine()
		t.err.Printf("%s\n", t.err.Warn("• "+Clean(phrase.Retry(data))))
	case event.Steer:
		t.step("steered", text.Abridge(data.Content, MaxPreview))
	case event.Question:
		t.err.Question(data)
	case event.Answer:
		t.err.Indented(t.err.Faint, data.Content)
	case event.CompactionStart:
		t.step("summarising", "the conversation so far")
	case event.Compaction:
		t.step("compacted", fmt.Sprintf("about %d tokens to %d", data.TokensBefore, data.TokensAfter))
		t.err.Indented(t.err.Warn, data.Note)
	case event.Usage:
		t.usage = t.usage.Plus(data)
	case event.Done, event.Error:
		if t.EndLine(); t.usage != (event.Usage{}) {
			t.err.Printf("%s\n", t.err.Faint(phrase.Usage(t.usage)))
		}
		t.usage = event.Usage{}
	case event.Delta:
		t.streamed += len(data.Content)
		t.say(data.Content)
	case event.AssistantMessage:
		t.say(data.Content[min(t.streamed, len(data.Content)):])
		t.streamed = 0
		t.EndLine()
	case event.ToolStart:
		if t.calls[data.ID] = data.Call(); data.Name != "plan.update" {
			t.step(data.Name, text.Abridge(phrase.Subject(data.Call()), MaxPreview))
		}
	case event.ToolProgress:
		t.Progressed = data.ID
		t.err.Indented(t.err.Faint, data.Content)
	case event.ToolEnd:
		if name := t.calls[data.ID].Name; t.Progressed == data.ID { // its output has been drawn
			verdict, _, _ := strings.Cut(data.Content, "\n")
			if data.Error {
				t.err.Indented(t.err.Bad, verdict)
			}
		} else if data.Error {
			t.err.Indented(t.err.Bad, text.Abridge(data.Content, 3*MaxPreview))
		} else if name == "fs.edit" || name == "fs.patch" || name == "fs.write" {
			t.err.Indented(t.err.Faint, data.Content)
		}
	case event.PlanUpdate:
		if !phrase.IsTeamAtWork(data) || !t.teamAtWork { // between its start and its end, its progress says enough
			t.err.plan(data)
		}
		t.teamAtWork = phrase.IsTeamAtWork(data)
	case event.Recalled:
		for _, item := range data.Items {
			t.step("recalled", phrase.Recollection(item))
		}
		t.err.Indented(t.err.Warn, data.Note)
	case event.CheckStart:
		t.step(map[bool]string{false: "verify", true: "verify without the changes"}[data.Baseline], data.Command)
	case event.CheckResult:
		t.err.Checks(data)
	case event.DraftUpdate:
		t.Pending = data.Pending
	}
}

func (t *Transcript) noteActivity(data event.Data) {
	switch data := data.(type) {
	case event.ToolStart:
		t.Doing = "Running " + Clean(data.Name)
	case event.CheckStart:
		t.Doing = "Verifying"
	case event.CompactionStart:
		t.Doing = "Summarising"
	case event.UserMessage, event.ToolEnd, event.CheckResult, event.Compaction:
		t.Doing = thinking
	}
}

// Busy shows what the turn is at until its next event, unless that would overwrite an unfinished line.
func (t *Transcript) Busy() (done func()) {
	if t.midLine || t.musing {
		return func() {}
	}
	return t.err.Busy(t.Doing)
}

// HoldingBack returns a draw that keeps the model's words until the turn completes, and then says only the last reply.
func (t *Transcript) HoldingBack() func(event.Data) {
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
		t.Draw(data)
	}
}

func (t *Transcript) step(name, subject string) {
	t.err.Printf("%s %s\n", t.err.Accent("• "+Clean(name)), Clean(subject))
}

func (t *Transcript) say(words string) {
	if words != "" {
		t.out.Printf("%s", Clean(words))
		t.midLine = !strings.HasSuffix(words, "\n")
	}
}

// EndLine finishes a line of the model's words.
func (t *Transcript) EndLine() {
	if t.midLine {
		t.say("\n")
	}
}

// Recall is draw, with what a user who was there knew already.
func (t *Transcript) Recall(data event.Data) {
	t.Draw(data)
	switch data := data.(type) {
	case event.UserMessage:
		t.out.Prompt(data.Content)
		if len(data.Images) > 0 {
			t.out.Indented(t.out.Faint, "with "+text.Count(len(data.Images), "image"))
		}
	case event.AgentMessage:
		if t.err.Indented(t.err.Faint, text.Abridge(data.Subtask+": "+phrase.Message(data), 2*MaxPreview)); data.Kind == event.Assigned {
			t.err.Indented(t.err.Faint, "  its calls are in conversation "+data.Payload.Conversation)
		}
	case event.Feedback:
		t.step("rated "+data.Rating, data.Content)
	case event.Rewind:
		t.step("rewound", "to before an earlier prompt")
	case event.Error:
		t.out.Indented(t.out.Bad, data.Message)
	case event.Done:
		if data.Outcome != event.Completed {
			t.out.Indented(t.out.Warn, phrase.Status(data.Outcome))
		}
	}
}
