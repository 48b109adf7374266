package agent

import "context"

// errand does work that has no prompt. It holds its conversation as a turn does, so it can be cancelled, and prompts queue behind it.
func (c *conversation) errand(ctx context.Context, r Request, work func(context.Context, *turn) error) error {
	a := c.agent
	a.mu.Lock()
	anchor := c.anchor
	r.Conversation, r.Focus, r.comment = c.id, c.focus, c.comment
	a.mu.Unlock()
	t := a.newTurn(r)
	life, err := a.register(t, anchor)
	if err != nil {
		return err
	}
	a.changed.fire()
	defer t.advance()
	defer t.release()
	defer context.AfterFunc(ctx, func() { t.cancel(nil) })()
	release, err := c.claim()
	if err != nil {
		return err
	}
	defer release()
	return a.contain(func() error { return work(life, t) })
}
