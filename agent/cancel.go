package agent

import (
	"context"

	"jarvis/index/text"
)

// Cancel stops a conversation's turn, or the only running one if id is "". It
// returns the conversation's id once the turn has recorded its end.
func (a *Agent) Cancel(ctx context.Context, id string) (string, error) {
	a.mu.Lock()
	running := a.where(func(c *conversation) bool { return isRunning(c) && (id == "" || c.id == id) })
	var t *turn
	if len(running) == 1 {
		t = running[0].turn
	}
	choices := describe(running)
	a.mu.Unlock()
	switch {
	case len(running) == 0:
		return "", Conflict.Errorf("no turn is running")
	case t == nil:
		return "", Conflict.Errorf("%s are running; name one with --conversation:%s", text.Count(len(running), "turn"), choices)
	}
	t.cancel(nil)
	select {
	case <-t.ended:
		return t.conversation.id, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
