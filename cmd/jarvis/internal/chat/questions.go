package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"jarvis/agent/event"
	"jarvis/cmd/jarvis/internal/console"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/lsp/wire"
)

// A question takes the keyboard only after it has been on the screen for so long with no key pressed.
// Until then keys go to the prompt, so that none answers what the user has not seen.
const readingPause, typingPause = 400 * time.Millisecond, 1500 * time.Millisecond

const maxLetter = len("yes")

// A question is an approval, the model's own, or one about a hunk. It is answered with a line.
type question struct {
	label  string
	legend []string
	valid  func(line string) bool
	answer func(line string)
	leave  func() // of a review: ends it, with the answers so far

	painted  bool
	closedAt time.Time
	editor   *console.Editor // nil until it has the keyboard
	answered bool            // here, and not at another door
}

// justClosed returns the last question, for the moment in which an answer may still be meant for it.
func (c *chat) justClosed() *question {
	if c.closed == nil || time.Since(c.closed.closedAt) > typingPause {
		return nil
	}
	return c.closed
}

// isMistimed reports whether a line at the prompt is a letter meant for a question that does not have the keyboard.
func (c *chat) isMistimed(line string) bool {
	return len(line) <= maxLetter && slices.ContainsFunc([]*question{c.question(), c.justClosed()}, func(q *question) bool { return q != nil && q.valid(line) })
}

func (c *chat) question() *question {
	if len(c.questions) == 0 {
		return nil
	}
	return c.questions[0]
}

func (c *chat) questionPainted() {
	if q := c.question(); q != nil && !q.painted {
		q.painted = true
		c.restartPause()
	}
}

func (c *chat) restartPause() {
	if last := c.justClosed(); c.prompt.Text() == "" && (last == nil || last.answered) {
		c.pause.Reset(readingPause)
	} else {
		c.pause.Reset(typingPause)
	}
}

func (c *chat) openQuestion() {
	if q := c.question(); q != nil && q.painted && q.editor == nil {
		q.editor, c.menu = console.NewEditor(), menu{}
	}
}

// withdraw takes a question away. Words that were no answer to it move to the prompt.
func (c *chat) withdraw(q *question) {
	if at := slices.Index(c.questions, q); at >= 0 {
		c.questions = slices.Delete(c.questions, at, at+1)
		if q.editor == nil {
			return
		}
		if c.closed, q.closedAt = q, time.Now(); len(q.editor.Text()) > maxLetter {
			c.keep(q.editor.Text())
		}
	}
}

// reply takes a line that was entered at a question.
func (c *chat) reply(q *question, line string) {
	switch isCommand := slashCommand.MatchString(line); {
	case line == "":
	case q.leave != nil && !q.valid(line) && (isCommand || isSentence(line)): // the user has moved on
		q.editor.Set("")
		q.leave()
		c.submit(line, true)
	case isCommand:
		q.editor.Set("")
		c.submit(line, true)
	case q.valid(line) || q.leave != nil: // a review explains its keys itself
		q.editor.Set("")
		q.answered = true
		c.withdraw(q)
		q.answer(line)
	default:
		c.hint = "That is none of the answers."
	}
}

// isSentence tells a prompt from a slip of the keys. Chinese and Japanese have no spaces to go by.
func isSentence(line string) bool {
	return len(line) > maxLetter && strings.ContainsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxASCII })
}

// raise puts the turn's request to the user, once the overview says that it waits: the log also has those that need no answer.
func (c *chat) raise() {
	f, standing := c.followed, c.standing()
	if f.question != nil {
		return
	}
	switch request := f.request.(type) {
	case event.ApprovalRequest:
		if waiting := standing.Approval; waiting != nil && waiting.ID == request.ID {
			c.endOutput()
			f.question = c.approval(request)
		}
	case event.Question:
		if standing.Question != nil && standing.Question.ID == request.ID {
			c.out.Question(request)
			f.question = &question{
				label: "Your answer:", valid: func(line string) bool { return line != "" },
				answer: func(line string) {
					tell(c, wire.QuestionAnswer, wire.Answer{Conversation: f.id, ID: request.ID, Content: line})
				},
			}
		}
	}
	if f.question != nil {
		c.questions = append(c.questions, f.question)
	}
}

// settle forgets the turn's request.
func (c *chat) settle() {
	c.withdraw(c.followed.question)
	c.followed.request, c.followed.question = nil, nil
}

func (c *chat) approval(request event.ApprovalRequest) *question {
	c.out.Printf("\n%s %s\n", c.out.Strong(c.out.Warn(render.Clean(request.Name)+" needs your approval:")), render.Clean(request.Reason))
	c.drawPreview(request)
	key := func(letter, meaning string) string { return c.out.Strong(letter) + " " + meaning }
	keys, legend := console.Choices{All: "y,n", Reasoned: "n"}, []string{key("y", "yes, once"), key("n [WHY]", "no")}
	if len(request.Grants) > 0 {
		keys.All, legend = "y,n,a,d", append(legend, key("a", "always"), key("d", "deny always"))
		c.out.Indented(c.out.Faint, "“Always” would cover, in this workspace:")
		c.out.Indented(fmt.Sprint, strings.Join(request.Grants, "\n"))
	}
	// Blank lines must not push the start of a command out of sight unremarked.
	width, height := c.screen.Size()
	if shown := request.Preview + "\n" + strings.Join(request.Grants, "\n"); strings.Count(shown, "\n")+len(shown)/width > height-8 {
		legend = append(legend, c.out.Warn("scroll up to see all of it"))
	}
	conversation := c.followed.id
	return &question{label: "Allow it [" + keys.All + "]?", legend: legend, valid: keys.Valid, answer: func(line string) {
		key, reason := keys.Parse(line)
		decision := wire.Decision{Conversation: conversation, ID: request.ID, Approve: key == "y" || key == "a", Reason: reason}
		if key == "a" || key == "d" {
			decision.Scope = event.Workspace
		}
		tell(c, wire.ApprovalDecide, decision)
	}}
}

func (c *chat) drawPreview(request event.ApprovalRequest) {
	whole := render.Clean(strings.NewReplacer("\r", "␍", "\n", "\n    ").Replace(request.Preview)) // not wrapped, which would drop spaces
	switch request.Form() {
	case event.CommandForm:
		c.out.Printf("  %s\n", c.out.Strong("$ "+whole))
	case event.RequestForm:
		c.out.Printf("  %s\n", c.out.Strong(whole))
	default:
		c.out.Diff(request.Preview)
	}
}

func (c *chat) drawDecision(decision event.ApprovalDecision) {
	f := c.followed
	if f.question == nil {
		if request, ok := f.request.(event.ApprovalRequest); ok && request.Form() == event.DiffForm && decision.Decision == event.Approve {
			c.drawPreview(request) // it lands unasked, so there will be no review to see it in
		}
		return
	}
	if f.cancelling && !f.question.answered {
		return // nobody denied it, and the turn's end says what happened
	}
	style, verdict := c.out.Good, "Approved"
	if decision.Decision != event.Approve {
		style, verdict = c.out.Bad, "Denied"
	}
	if decision.Scope != "" {
		verdict += " for this " + decision.Scope
	}
	if !f.question.answered {
		verdict += " elsewhere"
	}
	c.out.Indented(style, verdict)
}

// Ask puts a review's question, for the running task.
func (c *chat) Ask(ctx context.Context, label, help string, valid func(string) bool) (string, bool) {
	answers := make(chan string, 1)
	q := &question{label: label, valid: valid}
	q.leave = func() {
		q.answered = true
		c.withdraw(q)
		close(answers)
	}
	q.answer = func(line string) {
		c.out.Printf("%s %s\n", c.out.Faint(label), render.Clean(line))
		c.task.answered = true
		answers <- line
	}
	c.post(func() {
		for _, line := range strings.Split(help, "\n")[:3] { // the commonest answers come first
			keys, meaning, _ := strings.Cut(line, "  ")
			meaning, _, _ = strings.Cut(strings.TrimSpace(meaning), ",")
			q.legend = append(q.legend, c.out.Strong(keys)+" "+meaning)
		}
		q.legend = append(q.legend, c.out.Strong("?")+" more", "or a prompt")
		if c.questions = append(c.questions, q); c.task.answered && len(c.questions) == 1 {
			q.painted = true
			c.openQuestion()
		}
	})
	select {
	case line, answered := <-answers:
		return line, answered
	case <-ctx.Done():
		c.post(func() { c.withdraw(q) })
		return "", false
	}
}

// abandonReview ends one that events at another door have overtaken.
func (c *chat) abandonReview() {
	if slices.ContainsFunc(c.questions, func(q *question) bool { return q.leave != nil }) {
		c.task.cancel()
	}
}
