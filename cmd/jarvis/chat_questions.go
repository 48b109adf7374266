package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/event"
	"jarvis/cmd/jarvis/internal/console"
	"jarvis/lsp/wire"
)

// A question takes the keyboard only after it has been on the screen for so long with no key pressed.
// Until then keys go to the prompt, so that none answers what the user has not seen.
const readingPause, typingPause = 400 * time.Millisecond, 1500 * time.Millisecond

// A question is an approval, the model's own, or one about a hunk. It is answered with a line.
type question struct {
	label  string
	legend []string
	valid  func(line string) bool
	answer func(line string)
	leave  func() // of a review: ends it, with the answers so far

	painted  bool
	editor   *console.Editor // nil until it has the keyboard
	answered bool            // here, and not at another door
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
	if c.prompt.Text() == "" {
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
		if q.editor != nil && len(q.editor.Text()) > len("yes") {
			c.keep(q.editor.Text())
		}
	}
}

// reply takes a line that was entered at a question.
func (c *chat) reply(q *question, line string) {
	switch isCommand := slashCommand.MatchString(line); {
	case line == "":
	case q.leave != nil && !q.valid(line) && (isCommand || strings.Contains(line, " ")): // the user has moved on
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
			c.out.question(request)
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
	c.out.printf("\n%s %s\n", c.out.warn(clean(request.Name)+" needs your approval"), c.out.faint(clean(request.Reason)))
	c.drawPreview(request)
	key := func(letter, meaning string) string { return c.out.strong(letter) + " " + meaning }
	keys, legend := choices{"y,n", "n"}, []string{key("y", "yes, once"), key("n [WHY]", "no")}
	if len(request.Grants) > 0 {
		keys.all, legend = "y,n,a,d", append(legend, key("a", "always"), key("d", "deny always"))
		c.out.printf("%s\n", c.out.faint("Always, in this workspace, would cover:"))
		c.out.indented(c.out.faint, strings.Join(request.Grants, "\n"))
	}
	conversation := c.followed.id
	return &question{label: "Allow it [" + keys.all + "]?", legend: legend, valid: keys.valid, answer: func(line string) {
		key, reason := keys.parse(line)
		decision := wire.Decision{Conversation: conversation, ID: request.ID, Approve: key == "y" || key == "a", Reason: reason}
		if key == "a" || key == "d" {
			decision.Scope = event.Workspace
		}
		tell(c, wire.ApprovalDecide, decision)
	}}
}

func (c *chat) drawPreview(request event.ApprovalRequest) {
	if request.Name == "shell.exec" {
		c.out.indented(c.out.strong, "$ "+request.Preview)
	} else {
		c.out.diff(request.Preview)
	}
}

func (c *chat) drawDecision(decision event.ApprovalDecision) {
	f := c.followed
	if f.question == nil {
		if request, ok := f.request.(event.ApprovalRequest); ok && request.Name != "shell.exec" && decision.Decision == event.Approve {
			c.drawPreview(request) // it lands unasked, so there will be no review to see it in
		}
		return
	}
	style, verdict := c.out.good, "Approved"
	if decision.Decision != event.Approve {
		style, verdict = c.out.bad, "Denied"
	}
	if decision.Scope != "" {
		verdict += " for this " + decision.Scope
	}
	if !f.question.answered && !f.cancelling {
		verdict += " elsewhere"
	}
	c.out.indented(style, verdict)
}

// ask puts a review's question, for the running task.
func (c *chat) ask(ctx context.Context, label string, valid func(string) bool) (string, bool) {
	answers := make(chan string, 1)
	q := &question{label: label, valid: valid}
	q.leave = func() {
		c.withdraw(q)
		close(answers)
	}
	q.answer = func(line string) {
		c.out.printf("%s %s\n", c.out.faint(label), clean(line))
		c.task.answered = true
		answers <- line
	}
	c.post(func() {
		q.legend = []string{fmt.Sprint(c.out.strong("?"), " explains"), "or type your next prompt, and leave the rest pending"}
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
