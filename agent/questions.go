package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"jarvis/agent/event"
)

var errNoAnswer = errors.New("nobody is there to answer; choose for yourself, and say what you chose")

// askUser puts the model's question, and returns the answer.
func (t *turn) askUser(ctx context.Context, put event.Question) (string, error) {
	answer, err := t.await(ctx, put.ID, put)
	given, answered := answer.(event.Answer)
	if !answered || err != nil {
		return "", cmp.Or(err, ctx.Err(), errNoAnswer)
	}
	return given.Content, t.conversation.append(given)
}

// Answer answers a question, and returns it with the answer as taken: an option's number stands for that option.
// The conversation and the id may be "" while only one waits. The first answer wins.
func (a *Agent) Answer(conversationID, id, content string) (event.Question, string, error) {
	if content = strings.TrimSpace(content); content == "" {
		return event.Question{}, "", errors.New("the answer is empty; say what Jarvis should do")
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	waiting := pausedOn[event.Question](a, conversationID, id)
	if len(waiting) == 0 {
		return event.Question{}, "", Conflict.Errorf("no such question is waiting, and it may have been answered elsewhere; `jarvis status` lists those that are")
	} else if len(waiting) > 1 {
		return event.Question{}, "", Conflict.Errorf("%d questions are waiting; name one with --conversation:%s", len(waiting), describe(waiting))
	}
	t, asked := waiting[0].turn, *awaited[event.Question](waiting[0])
	if n, err := strconv.Atoi(content); err == nil && n >= 1 && n <= len(asked.Options) && !slices.Contains(asked.Options, content) {
		content = asked.Options[n-1]
	}
	t.unpause(event.Answer{ID: asked.ID, Content: t.redact(content)})
	return asked, content, nil
}
