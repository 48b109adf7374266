package agent

import (
	"context"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/prompt"
)

// Retry begins a turn that works the selected conflicts out afresh, on the user's text. It sets the request's prompt and conversation.
func (a *Agent) Retry(ctx context.Context, selection Selection, request Request) (Turn, error) {
	review, err := a.Review(ctx, selection)
	if err != nil {
		return Turn{}, err
	}
	conflicts := review.Draft.Conflicts()
	if len(conflicts) == 0 {
		return Turn{}, Conflict.Errorf("there is no conflict to redo; to have a hunk changed, say how with `jarvis run --continue`")
	}
	request.Conversation, request.Prompt, request.retried = review.Conversation, prompt.Retry+"\n\n"+conflicts.Show(), conflicts.IDs()
	return a.Start(ctx, request)
}

// dropRetried removes the conflicts that the turn was begun for. A turn that fails leaves them to be decided.
func (t *turn) dropRetried(ctx context.Context) error {
	if len(t.retried) == 0 {
		return nil
	}
	c := t.conversation
	c.editing.Lock()
	defer c.editing.Unlock()
	_, pending, err := c.view(ctx)
	if err != nil {
		return err
	}
	return c.drop(event.Replaced, pending.Conflicts().Only(draft.Among(t.retried)))
}
