package agent

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"jarvis/agent/event"
)

// A question waits for the first answer from any door.
type question struct {
	event.Question
	answer chan string
}

var errNoAnswer = errors.New("nobody is there to answer; choose for yourself, and say what you chose")

// askUser puts the model's question, and returns the answer.
func (t *turn) askUser(ctx context.Context, put event.Question) (string, error) {
	// Whoever sees it may answer at once, so it can be answered before it is announced.
	asked := &question{put, make(chan string, 1)}
	t.setWaiting(func() { t.question = asked })
	defer t.setWaiting(func() { t.question = nil })
	if err := t.conversation.append(put); err != nil {
		return "", err
	}
	select {
	case content := <-asked.answer:
		return content, t.conversation.append(event.Answer{ID: put.ID, Content: t.redact(content)})
	case <-t.Attended:
		return "", errNoAnswer
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (t *turn) setWaiting(set func()) {
	t.agent.mu.Lock()
	set()
	t.agent.mu.Unlock()
	t.agent.changed.fire()
}

// Answer answers a question, and returns it with the answer as taken: an option's number stands for that option.
// The conversation and the id may be "" while only one waits. The first answer wins.
func (a *Agent) Answer(conversationID, id, content string) (event.Question, string, error) {
	if content = strings.TrimSpace(content); content == "" {
		return event.Question{}, "", errors.New("the answer is empty; say what Jarvis should do")
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	waiting := a.where(func(c *conversation) bool {
		return c.turn != nil && c.turn.question != nil && (conversationID == "" || conversationID == c.id) && (id == "" || id == c.turn.question.ID)
	})
	if len(waiting) == 0 {
		return event.Question{}, "", Conflict.Errorf("no such question is waiting, and it may have been answered elsewhere; `jarvis status` lists those that are")
	} else if len(waiting) > 1 {
		return event.Question{}, "", Conflict.Errorf("%d questions are waiting; name one with --conversation:%s", len(waiting), describe(waiting))
	}
	asked := waiting[0].turn.question
	if n, err := strconv.Atoi(content); err == nil && n >= 1 && n <= len(asked.Options) && !slices.Contains(asked.Options, content) {
		content = asked.Options[n-1]
	}
	waiting[0].turn.question = nil
	asked.answer <- content
	return asked.Question, content, nil
}
