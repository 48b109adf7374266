package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// Editors interrupt typing to show a message that is longer than a line.
const maxMessage = 55

// A presenter shows one turn to a stock editor: its plan as progress, and its end as a message.
type presenter struct {
	*session
	conversation string
	token        protocol.String // "" if the editor shows no progress
	place        place
	step         string // the plan's current step
	done         uint32 // percent of the plan
	answer       string
	proposed     bool
	pending      int
	checked      string // the status of its checks
	usage        event.Usage
}

func (s *session) present(turn wire.Turn, at place) {
	if s.editor().draws {
		tell(s, wire.TurnBegan, turn)
		return
	}
	p := presenter{session: s, conversation: turn.Conversation, place: at}
	p.begin(turn)
	defer p.finish()
	for {
		events, err := s.Agent.Events(s.life, turn.Conversation, turn.After)
		if err != nil {
			return
		}
		for _, e := range events {
			if p.take(e.Data); e.EndsTurn() {
				return
			}
			turn.After = e.Seq
		}
	}
}

func (p *presenter) take(data event.Data) {
	switch data := data.(type) {
	case event.PlanUpdate:
		if step, done := currentStep(data.Items); step != p.step || done != p.done {
			p.step, p.done = step, done
			p.report(step)
		}
	case event.ToolStart:
		if p.step == "" {
			p.report(data.Name + " " + phrase.Subject(data.Call()))
		}
	case event.ApprovalRequest:
		p.report("waiting for approval")
	case event.Recalled:
		p.sayRecalled(data)
	case event.Question:
		p.report("waiting for your answer")
	case event.Retry:
		p.report(phrase.Retry(data))
	case event.CompactionStart:
		p.report("summarising the conversation")
	case event.Usage:
		p.usage = p.usage.Plus(data)
	case event.ApprovalDecision, event.Answer, event.Compaction:
		p.report(cmp.Or(p.step, "working"))
	case event.AssistantMessage:
		p.answer = data.Content
	case event.DraftUpdate:
		p.proposed, p.pending = p.proposed || data.Cause == event.Proposed, data.Pending
	case event.CheckStart:
		p.report("checking: " + data.Command)
	case event.CheckResult:
		p.checked = "; " + phrase.Status(data.Status)
		p.logFailures(data)
	case event.Error:
		p.say(protocol.MessageTypeError, data.Message)
		p.offer("The turn failed: " + data.Message)
	case event.Done:
		p.conclude(data)
	}
}

func (p *presenter) sayRecalled(recalled event.Recalled) {
	if len(recalled.Items) > 0 {
		first := recalled.Items[0]
		p.say(protocol.MessageTypeInfo, fmt.Sprintf("recalled %d: %s", len(recalled.Items), text.Abridge(first.Title, maxMessage-len("Jarvis: recalled 10: "))))
	}
}

func (p *presenter) conclude(done event.Done) {
	switch outcome := done.Outcome; {
	case outcome == event.Cancelled:
		p.say(protocol.MessageTypeInfo, "cancelled")
	case outcome == event.StepLimit:
		p.say(protocol.MessageTypeWarning, "stopped at [agent].max_iterations")
		p.offer("The turn has used up its steps")
	case outcome == event.Repeating:
		p.say(protocol.MessageTypeWarning, "stopped, since the model went in circles")
	case done.Offer == event.CarryOut && p.editor().showsDocument && p.open(p.life, view{name: "plan.md", text: p.answer}):
		p.offer("The plan is ready to be carried out")
	case done.Offer == event.CarryOut:
		p.offer(cmp.Or(p.answer, "The model gave no plan"))
	case !p.proposed: // the answer is all that the turn gave
		_, _ = p.show(p.life, view{"answer.md", "markdown", p.answer, "the model gave no answer"}, p.place)
	default:
		p.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeInfo, Message: p.answer})
		outcome := "done"
		if p.pending > 0 {
			outcome = text.Count(p.pending, "hunk") + " to review"
		}
		p.say(protocol.MessageTypeInfo, text.Abridge(outcome+p.checked+". "+p.answer, maxMessage))
	}
}

// offer marks where the turn began, so that a code action there can go on with it.
func (p *presenter) offer(message string) {
	p.setNote(&note{place: p.place, language: "markdown", text: message, offerOf: p.conversation})
}

// currentStep returns the first step that is not over, and the percentage that is.
func currentStep(items []event.PlanItem) (string, uint32) {
	if len(items) > 0 && items[0].Agent == event.Orchestrator { // its subtasks are the steps
		items = slices.DeleteFunc(slices.Clone(items), func(item event.PlanItem) bool { return item.Depth != 1 })
	}
	over, current := 0, ""
	for i, item := range items {
		if item.Status == event.Completed || item.Status == event.Cancelled {
			over++
		} else if current == "" || item.Status == event.InProgress {
			current = fmt.Sprintf("%d/%d %s", i+1, len(items), phrase.Step(item))
		}
	}
	return cmp.Or(current, "finishing"), uint32(100 * over / max(len(items), 1))
}

func (p *presenter) begin(turn wire.Turn) {
	if !p.editor().showsProgress {
		return
	}
	token := protocol.String(fmt.Sprintf("jarvis/%s/%d", turn.Conversation, turn.After))
	ctx, cancel := context.WithTimeout(p.life, showTimeout)
	defer cancel()
	if _, err := p.conn.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil); err == nil {
		p.token = token
		p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Jarvis", Cancellable: new(true), Message: new("thinking"), Percentage: new(uint32(0))})
	}
}

func (p *presenter) report(message string) {
	p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: new(text.Abridge(message, maxPreview)), Percentage: new(p.done)})
}

func (p *presenter) finish() {
	end := &protocol.WorkDoneProgressEnd{Kind: "end"}
	if p.usage != (event.Usage{}) {
		end.Message = new(phrase.Usage(p.usage))
	}
	p.send(end)
}

func (p *presenter) send(value any) {
	if encoded, err := protocol.Marshal(value); err == nil && p.token != "" {
		p.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: p.token, Value: encoded})
	}
}

// cancelProgress stops the turn whose progress the user dismissed. The token names its conversation.
func (s *session) cancelProgress(params protocol.WorkDoneProgressCancelParams) {
	token, _ := params.Token.(protocol.String)
	if parts := strings.Split(string(token), "/"); len(parts) == 3 && parts[1] != "" {
		s.spawn("cancelling", func() { _, _ = s.Agent.Cancel(s.life, parts[1]) }) // it may have ended already
	}
}
