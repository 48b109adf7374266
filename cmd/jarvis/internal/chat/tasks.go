package chat

import (
	"context"
	"strings"
	"time"

	"jarvis/agent/event"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

// A task is a prompt or a command that waits for the daemon, on a goroutine. One runs at a time.
type task struct {
	activity  string
	since     time.Time
	stop      context.CancelFunc
	cancelled bool
	answered  bool // one of its questions was, so the user is at the keyboard
}

func (t *task) cancel() {
	t.cancelled = true
	t.stop()
}

// A deferred line was entered during a task. Lines take effect in the order typed.
type deferred struct {
	line string
	run  func()
}

func (c *chat) inOrder(line string, run func()) {
	c.backlog = append(c.backlog, deferred{line, run})
	c.runBacklog()
}

func (c *chat) runBacklog() {
	for c.task == nil && len(c.backlog) > 0 {
		next := c.backlog[0]
		c.backlog = c.backlog[1:]
		next.run()
	}
}

// do begins a task. Its terminal is the scrollback.
func (c *chat) do(activity string, run func(ctx context.Context, out *render.Terminal) error) {
	out := *c.out
	out.To = scrollback{c}
	ctx, stop := context.WithCancel(c.life)
	c.task = &task{activity: activity, since: time.Now(), stop: stop}
	c.spawn(func() {
		defer stop()
		err := run(ctx, &out)
		c.post(func() {
			if err != nil && ctx.Err() == nil {
				c.fail(err)
			} else if err != nil {
				c.out.Indented(c.out.Warn, "cancelled")
			}
			c.task = nil
			c.runBacklog()
		})
	})
}

// scrollback is the screen, for a task.
type scrollback struct{ *chat }

func (s scrollback) Write(text []byte) (int, error) {
	s.post(func() { _, _ = s.screen.Write(text) })
	return len(text), nil
}

// send begins a turn, or during one steers it or joins its queue. A prompt that is refused returns to the editor.
func (c *chat) send(prompt string, steer bool) {
	params := c.next
	params.Prompt, params.Conversation, params.Continue, params.Attended = prompt, c.followed.id, false, true
	params.Steer = steer && params.Conversation != ""
	params.Plan = params.Plan && (prompt != "" || c.followed.offer != event.CarryOut)
	c.do("Sending", func(ctx context.Context, _ *render.Terminal) error {
		err := begin(ctx, c, wire.TurnStart, params)
		c.post(func() {
			if err != nil {
				c.keep(prompt)
			} else {
				c.next.Images, c.next.Plan = nil, params.Plan
			}
		})
		return err
	})
}

// keep puts text in the editor, before what is there.
func (c *chat) keep(text string) {
	c.prompt.Set(strings.TrimSpace(text + "\n" + c.prompt.Text()))
}

// Retry begins a turn on conflicts, for the running task.
func (c *chat) Retry(ctx context.Context, selection wire.Selection) error {
	params := wire.RetryParams{Selection: selection, Attended: true}
	c.post(func() { params.Overrides = c.next.Overrides })
	return begin(ctx, c, wire.DraftRetry, params)
}

func begin[P any](ctx context.Context, c *chat, start wire.Method[P, wire.Turn], params P) error {
	conn, err := c.connect(ctx)
	if err != nil {
		return err
	}
	turn, err := client.Call(c.life, conn, start, params) // giving up would leave a turn that nobody sees
	if err != nil {
		return err
	}
	c.post(func() {
		if turn.Conversation != c.followed.id {
			c.follow(turn.Conversation, turn.After, 0)
		}
		if turn.Queued == 0 {
			c.followed.begun = turn.After
		}
	})
	if ctx.Err() != nil {
		_, _ = client.Call(c.life, conn, wire.TurnCancel, wire.ConversationParams{Conversation: turn.Conversation}) // it may just have ended
	}
	return nil
}
