package agent

import (
	"context"

	"jarvis/agent/event"
)

// A pause is a turn's wait for the first answer from any door. The user is asked one thing at a time.
type pause struct {
	id     string
	put    event.Data      // an ApprovalRequest or a Question
	answer chan event.Data // an ApprovalDecision or an Answer
}

// await stores what is put to the user, and returns their answer. That is nil if they leave first, or the turn is cancelled.
func (t *turn) await(ctx context.Context, id string, put event.Data) (event.Data, error) {
	// Whoever sees it may answer at once, so it can be answered before it is announced.
	p := &pause{id, put, make(chan event.Data, 1)}
	t.setPause(p)
	err := t.conversation.append(put)
	var answer event.Data
	if err == nil {
		select {
		case answer = <-p.answer:
		case <-t.Attended:
		case <-ctx.Done():
		}
	}
	if t.setPause(nil); len(p.answer) > 0 && ctx.Err() == nil { // they answered, and left at once
		answer = <-p.answer
	}
	return answer, err
}

func (t *turn) setPause(p *pause) {
	t.agent.mu.Lock()
	t.pause = p
	t.agent.mu.Unlock()
	t.agent.changed.fire()
}

// awaited returns what a conversation has put to the user, if it waits and that is a T. The caller holds Agent.mu, as for the next two.
func awaited[T event.Data](c *conversation) *T {
	if c.turn != nil && c.turn.pause != nil {
		if put, is := c.turn.pause.put.(T); is {
			return &put
		}
	}
	return nil
}

// pausedOn returns the conversations that wait on a T. An id that is "" matches any.
func pausedOn[T event.Data](a *Agent, conversationID, id string) []*conversation {
	return a.where(func(c *conversation) bool {
		return awaited[T](c) != nil && (conversationID == "" || conversationID == c.id) && (id == "" || id == c.turn.pause.id)
	})
}

// unpause gives the turn its answer, after which no other is taken.
func (t *turn) unpause(answer event.Data) {
	t.pause.answer <- answer
	t.pause = nil
}
