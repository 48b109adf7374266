package chat

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"jarvis/agent/guard"
	"jarvis/cmd/jarvis/internal/console"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/lsp/wire"
)

const quitHint = "Press Ctrl-C again to leave."

// editor returns the one that has the keyboard.
func (c *chat) editor() *console.Editor {
	if q := c.question(); q != nil && q.editor != nil {
		return q.editor
	}
	return c.prompt
}

func (c *chat) handle(input tea.Msg) (err error) {
	if key, ok := input.(tea.KeyPressMsg); !ok || key.String() != "ctrl+c" {
		c.hint = ""
	}
	switch input := input.(type) {
	case console.Line:
		c.editor().Set(string(input))
		c.enter(true)
	case tea.PasteMsg:
		c.editor().Insert(input.Content)
		c.complete()
	case tea.KeyPressMsg:
		if input.String() == "ctrl+z" {
			err = c.screen.Suspend()
		} else if !c.pressInMenu(input.String()) {
			c.press(input)
		}
	}
	c.restartPause()
	return err
}

func (c *chat) press(key tea.KeyPressMsg) {
	editor := c.editor()
	atPrompt := editor == c.prompt
	switch name := key.String(); {
	case name == "enter":
		c.enter(true)
	case name == "tab" && atPrompt && c.followed.running:
		if _, word := editor.Word(); !strings.HasPrefix(word, "@") { // its offers may be on their way
			c.enter(false)
		}
	case name == "ctrl+c":
		c.interrupt()
	case name == "esc":
		if q := c.question(); q != nil && q.leave != nil {
			q.leave()
		} else {
			c.cancel()
		}
	case name == "ctrl+d" && editor.Text() == "":
		c.exit()
	case name == "ctrl+l":
		c.screen.Clear()
	case name == "ctrl+r" && atPrompt:
		c.menu = menu{searching: true}
		c.complete()
	case (name == "up" || name == "ctrl+p") && atPrompt && editor.AtTop():
		c.history.Step(editor, 1)
	case (name == "down" || name == "ctrl+n") && atPrompt && editor.AtBottom():
		c.history.Step(editor, -1)
	default:
		editor.Press(key)
		c.complete()
	}
}

func (c *chat) enter(steer bool) {
	line, q := strings.TrimSpace(c.editor().Text()), c.question()
	c.menu = menu{}
	switch {
	case q != nil && q.editor != nil:
		c.reply(q, line)
	case c.isMistimed(line):
		c.prompt.Set("")
		c.hint = "That answer came too early or too late for its question, so it does not count."
	case line != "":
		if c.prompt.Set(""); q != nil && q.leave != nil {
			q.leave()
		}
		c.submit(line, steer)
	}
}

func (c *chat) submit(line string, steer bool) {
	c.remember(line)
	switch {
	case line == "/quit" || line == "/exit": // waits for no task
		c.command(line)
	case slashCommand.MatchString(line):
		c.inOrder(line, func() { c.command(line) })
	default:
		c.inOrder(line, func() { c.send(line, steer) })
	}
}

// exit ends the chat, once the answers given in a review are carried out.
func (c *chat) exit() {
	if q := c.question(); q != nil && q.leave != nil {
		q.leave()
	}
	if c.task != nil && c.task.answered && !c.task.cancelled {
		c.inOrder("", func() { c.quit = true })
	} else {
		c.quit = true
	}
}

func (c *chat) remember(line string) {
	if err := c.history.Add(guard.Redactor(c.options.Daemon.Environ)(line)); err != nil {
		c.hint = "The history of prompts is not being kept: " + render.Clean(err.Error())
	}
}

// interrupt is Ctrl-C. It stops what runs, else clears the prompt, else offers to leave.
func (c *chat) interrupt() {
	again := c.hint == quitHint
	c.hint, c.menu = "", menu{}
	switch typed := c.prompt.Text(); {
	case again:
		c.quit = true
	case c.cancel():
	case typed != "":
		c.remember(typed)
		c.prompt.Set("")
	default:
		c.hint = quitHint
	}
}

// cancel stops the running command, or else the turn, and reports whether there was one to stop.
func (c *chat) cancel() bool {
	switch f := c.followed; {
	case c.task != nil && !c.task.cancelled:
		c.task.cancel()
		for _, unsent := range slices.Backward(c.backlog) {
			c.keep(unsent.line)
		}
		c.backlog = nil
	case f.running && !f.cancelling:
		f.cancelling = true
		tell(c, wire.TurnCancel, wire.ConversationParams{Conversation: f.id})
	default:
		return false
	}
	return true
}
