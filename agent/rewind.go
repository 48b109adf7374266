package agent

import (
	"context"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/index/text"
)

// A Prompt is one that a conversation can be rewound to.
type Prompt struct {
	Content string
	Time    time.Time
	Seq     int64
}

// Prompts returns a conversation's id and its prompts, in order. If id is "", it is the one prompted last.
func (a *Agent) Prompts(id string) (string, []Prompt, error) {
	c, err := a.usersOwn(id)
	if err != nil {
		return "", nil, err
	}
	log, err := c.read()
	return c.id, promptsIn(log.live), err
}

// Rewind takes a conversation back to just before one of its prompts, counted from 1: what the
// model remembers, what has landed since, and the draft. It also returns that prompt.
func (a *Agent) Rewind(ctx context.Context, number int, r Reversal) (Landing, Prompt, error) {
	c, err := a.usersOwn(r.Conversation)
	if err != nil {
		return Landing{}, Prompt{}, err
	}
	done, err := c.edit()
	if err != nil {
		return Landing{}, Prompt{}, err
	}
	defer done()
	defer c.attend(ctx, r.By)()
	prompt, since, err := c.since(number)
	if err != nil {
		return Landing{}, Prompt{}, err
	}
	checkpoint, err := a.store.StepFiles(ctx, since[0].Number)
	if err != nil {
		return Landing{}, Prompt{}, err
	}
	was := c.stored()
	landing, err := c.reverse(ctx, r, since.where(func(s Step) bool { return s.Kind == Landed }), func(reversed draft.Draft) Update {
		u := updateOf(event.Rewind{To: prompt.Seq, Paths: reversed.Paths(), Pending: len(checkpoint.IDs())})
		u.Step, u.Forget, u.Files = c.newStep(Undone), since.numbers(), checkpoint.Replacing(c.stored())
		return u
	})
	landing.Dropped, landing.Restored = len(was.Only(draft.NotAmong(checkpoint.IDs())).IDs()), len(checkpoint.Only(draft.NotAmong(was.IDs())).IDs())
	c.known.Clear()
	return landing, prompt, explain("nothing was rewound", err)
}

// since returns a prompt, and the conversation's steps from its checkpoint on.
func (c *conversation) since(number int) (Prompt, steps, error) {
	c.agent.mu.Lock()
	running := isRunning(c)
	c.agent.mu.Unlock()
	log, err := c.read()
	prompts := promptsIn(log.live)
	switch {
	case err != nil:
		return Prompt{}, nil, err
	case running:
		return Prompt{}, nil, Conflict.Errorf("turn in progress; wait for it, or stop it with `jarvis cancel`")
	case number < 1 || number > len(prompts):
		return Prompt{}, nil, NotFound.Errorf("conversation %s has %s; `jarvis rewind` lists them", c.id, text.Count(len(prompts), "prompt"))
	}
	prompt := prompts[number-1]
	since := c.agent.history().where(func(s Step) bool { return s.Conversation == c.id && s.Seq >= prompt.Seq })
	if len(since) == 0 || since[0].Seq != prompt.Seq {
		return Prompt{}, nil, Conflict.Errorf("prompt %d is too far back: Jarvis remembers the last %d landings and prompts ([limits].undo_landings); choose a later one", number, c.agent.maxUndos)
	}
	return prompt, since, nil
}

func promptsIn(events []event.Event) []Prompt {
	var prompts []Prompt
	for _, e := range events {
		if message, ok := e.Data.(event.UserMessage); ok && !message.Given {
			prompts = append(prompts, Prompt{message.Content, e.Time, e.Seq})
		}
	}
	return prompts
}
