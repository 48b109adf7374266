package agent

import (
	"context"
	"errors"
	"slices"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/tool"
)

// Another agent has its own way to ask the user, and its own MCP servers.
func (s Settings) lendable() []*tool.Tool {
	return slices.DeleteFunc(s.enabled(slices.Concat(tool.All(), tool.Lent())), func(t *tool.Tool) bool { return t.Name == tool.UserAsk })
}

// Lent returns the tools that another agent is offered.
func (s Settings) Lent() []*tool.Tool {
	return slices.DeleteFunc(s.lendable(), func(t *tool.Tool) bool { return s.Mode.Judge(t.Effect) == guard.Refused })
}

// Call runs one call of another agent's in a conversation, past the same guard and into the same log and draft as a turn's.
// Its edits never land by themselves. It also returns what that agent has not heard yet, such as the user's review.
func (a *Agent) Call(ctx context.Context, r Request, name, arguments string) (result event.ToolEnd, news string, err error) {
	c, err := a.named(r.Conversation)
	if err != nil {
		return result, "", err
	}
	r.Settings.Mode, r.Settings.InstructionBytes, r.Settings.Traits.Blind = r.Settings.Mode.AtMost(guard.Review), 0, false
	if len(a.Editors()) == len(a.polled()) { // an approval would wait unseen
		r.Attended = nil
	}
	for {
		changed := a.Changed()
		err = c.errand(ctx, r, func(ctx context.Context, t *turn) (err error) {
			result, news, err = t.lend(ctx, name, arguments)
			return err
		})
		if !errors.Is(err, errInProgress) {
			return result, news, err
		}
		select { // agents make calls in parallel, and here they take turns
		case <-changed:
		case <-ctx.Done():
			return result, "", ctx.Err()
		}
	}
}

func (t *turn) lend(ctx context.Context, name, arguments string) (result event.ToolEnd, news string, err error) {
	c := t.conversation
	t.tools = toolset{offered: t.Settings.lendable()}
	call := event.Call{Name: t.tools.dottedName(name), Arguments: loggedArguments(t.redact(arguments))}
	err = c.writing(func() error {
		if err := c.load(); err != nil {
			return err
		}
		call.ID, c.pieces = c.log.claim(""), nil
		return c.store(updateOf(event.AssistantMessage{ToolCalls: []event.Call{call}}))
	})
	if err != nil {
		return result, "", err
	}
	begun := c.summary().Seq
	if _, err = t.runCall(ctx, call); err == nil && ctx.Err() == nil {
		err = t.brief(ctx, nil, nil)
	}
	log, readErr := c.read()
	for _, e := range after(log.stored, begun) {
		switch data := e.Data.(type) {
		case event.ToolEnd:
			result = data
		case event.Context:
			news = data.Content
		}
	}
	return result, news, errors.Join(err, readErr)
}
