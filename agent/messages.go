package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/index/text"
)

// An Opening is what a conversation has before its first turn.
type Opening struct {
	ID       string // if "", one is made
	System   string
	Client   string // see event.Opened
	Messages []event.Message
	Environ  []string // whose keys are kept out of the log
}

const (
	maxID    = 64
	maxGiven = 10_000 // each is a write to the store
)

// Create stores a conversation that has had no turn here.
func (a *Agent) Create(ctx context.Context, o Opening) (Listed, error) {
	// Some stores, and some file systems, take two letter cases for one.
	if len(o.ID) > maxID || strings.Trim(o.ID, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" || strings.HasPrefix(o.ID, "-") {
		return Listed{}, fmt.Errorf("an id has up to %d of a-z, 0-9, - and _, and does not start with -; choose another, or leave it out", maxID)
	}
	events, err := o.events()
	if err := cmp.Or(err, a.catchUp()); err != nil {
		return Listed{}, err
	}
	c := a.newConversation(o.ID)
	c.logging.Lock() // no turn begins until all is stored
	defer c.logging.Unlock()
	a.mu.Lock()
	taken := a.conversations[c.id] != nil
	if !taken {
		a.conversations[c.id] = c
	}
	a.mu.Unlock()
	if taken {
		return Listed{}, Conflict.Errorf("there is a conversation %q already; choose another id, or leave it out", c.id)
	}
	defer a.changed.fire()
	if err = c.storeOpening(ctx, events); err != nil {
		a.forget(c.id)
	}
	return Listed{Record: c.summary()}, err
}

// storeOpening stores all of them, or none. The caller holds c.logging.
func (c *conversation) storeOpening(ctx context.Context, events []event.Data) error {
	if err := c.hold(); err != nil {
		return err
	}
	defer c.letGo()
	if c.summary().Seq > 0 {
		return ErrBehind
	}
	for i, data := range events {
		err := ctx.Err()
		if err == nil {
			err = c.store(updateOf(data))
		}
		if err != nil && i > 0 {
			err = errors.Join(err, c.agent.store.Delete(context.WithoutCancel(ctx), c.id))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// events returns the log that says the same. Services refuse a history in which calls and results do not pair up.
func (o Opening) events() ([]event.Data, error) {
	if len(o.Messages) > maxGiven {
		return nil, fmt.Errorf("that is %d messages, and the most is %d; leave out the oldest", len(o.Messages), maxGiven)
	}
	redact, system, events := guard.Redactor(o.Environ), []string{o.System}, []event.Data{nil}
	var open []string // the calls with no result yet
	for i, m := range o.Messages {
		if len(open) > 0 && m.Role != event.Tool {
			break
		}
		switch content := redact(m.Content); m.Role {
		case event.System:
			system = append(system, content)
		case event.User:
			if strings.TrimSpace(content) == "" {
				return nil, fmt.Errorf("message %d is empty; give it content, or leave it out", i+1)
			}
			events = append(events, event.UserMessage{Content: content, Given: true})
		case event.Assistant:
			reply := event.AssistantMessage{Content: content, ToolCalls: []event.Call{}}
			for _, call := range m.ToolCalls {
				if call.ID == "" || call.Name == "" || slices.Contains(open, call.ID) {
					return nil, fmt.Errorf("each tool call of message %d needs a name, and an id of its own: {id, name, arguments}", i+1)
				}
				call.Arguments = loggedArguments(redact(string(call.Arguments)))
				open, reply.ToolCalls = append(open, call.ID), append(reply.ToolCalls, call)
			}
			events = append(events, reply)
		case event.Tool:
			at := slices.Index(open, m.ToolCallID)
			if at < 0 {
				return nil, fmt.Errorf("message %d answers no call of the reply before it; give it one's id as tool_call_id", i+1)
			}
			open, events = slices.Delete(open, at, at+1), append(events, event.ToolEnd{ID: m.ToolCallID, Content: content})
		default:
			return nil, fmt.Errorf("message %d has the role %q; use system, user, assistant or tool", i+1, m.Role)
		}
	}
	if len(open) > 0 {
		return nil, fmt.Errorf("tool call %s has no result; follow its message with one whose role is tool", open[0])
	}
	events[0] = event.Opened{Client: text.Abridge(o.Client, maxTitle), System: redact(strings.TrimSpace(strings.Join(system, "\n\n")))}
	return events, nil
}

// Messages returns a conversation's id and what was said in it, in the form that Create takes. If id is "", it is the one prompted last.
func (a *Agent) Messages(id string) (string, []event.Message, error) {
	c, err := a.named(id)
	if err != nil {
		return "", nil, err
	}
	log, err := c.read()
	var messages []event.Message
	for _, e := range log.live {
		switch data := e.Data.(type) {
		case event.Opened:
			if data.System != "" {
				messages = append(messages, event.Message{Role: event.System, Content: data.System})
			}
		case event.UserMessage, event.Steer:
			content, _ := promptOf(data)
			messages = append(messages, event.Message{Role: event.User, Content: content})
		case event.AssistantMessage:
			messages = append(messages, event.Message{Role: event.Assistant, Content: data.Content, ToolCalls: data.ToolCalls})
		case event.ToolEnd:
			messages = append(messages, event.Message{Role: event.Tool, Content: data.Content, ToolCallID: data.ID})
		}
	}
	return c.id, messages, err
}
