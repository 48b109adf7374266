// Package chat is the terminal's chat: an editor and a few live lines, below a conversation in the scrollback.
//
// All that it shows of a turn comes from the conversation's log, so a turn looks the same wherever it began.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/console"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

const (
	frameInterval = 16 * time.Millisecond
	leaveTimeout  = 3 * time.Second // a frozen daemon must not keep the user in
)

// Options are what the chat takes from the command line.
type Options struct {
	Daemon client.Options
	First  wire.TurnParams  // the flags, and perhaps a first prompt
	Out    *render.Terminal // standard output, as it is before the chat takes it over
	// Command makes one of the command line's commands, which draws on out and asks through host.
	Command func(name string, out *render.Terminal, host Host) *cobra.Command
}

// A Host is the chat, as a command that runs within it sees it. It has the keyboard, and draws turns itself.
type Host interface {
	// Ask returns the line that was entered, or false if the user has moved on.
	Ask(ctx context.Context, question, help string, valid func(line string) bool) (string, bool)
	// Retry begins a turn on conflicts.
	Retry(ctx context.Context, selection wire.Selection) error
}

// ErrInterrupted says that a signal ended the chat.
var ErrInterrupted = errors.New("interrupted")

// A chat belongs to the goroutine of its loop, which never waits for the daemon. Other goroutines reach it through post.
type chat struct {
	options Options
	out     *render.Terminal // prints to the scrollback
	life    context.Context  // ends as the chat does
	screen  *console.Screen
	dumb    bool
	link    link
	posted  chan func()

	next     wire.TurnParams // the flags of the next prompt
	provider string          // what they come to, with the settings
	model    string
	mode     string
	unready  error // why that model cannot be used yet

	followed *followed
	overview []wire.Conversation
	task     *task
	backlog  []deferred

	prompt    *console.Editor
	history   *console.History
	menu      menu
	questions []*question // the first is on the screen
	pause     *time.Timer // runs until that one takes the keyboard
	closed    *question   // the last that had the keyboard
	hint      string      // shown until the next key
	quit      bool
}

// Run takes the terminal over, until the user leaves.
func Run(ctx context.Context, options Options) error {
	first := options.First
	conn, err := client.Connect(ctx, options.Daemon)
	if err != nil {
		return err
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx)) // Ctrl-C is the loop's to hear
	defer end()
	c := &chat{options: options, life: life, dumb: !options.Out.IsScreen, posted: make(chan func()), next: first, prompt: console.NewEditor(), pause: time.NewTimer(time.Hour)}
	c.link.conn.Store(conn)
	c.link.options = options.Daemon
	c.link.options.Notice = func(message string) { c.post(func() { c.out.Note(message) }) }
	defer c.link.close()

	status, err := client.Call(ctx, conn, wire.DaemonStatus, wire.None{})
	if err == nil {
		err = c.choose(first.Overrides)
	}
	var resumed wire.Listed
	if err == nil && (first.Continue || first.Conversation != "") {
		resumed, err = client.Call(ctx, conn, wire.ConversationGet, wire.ConversationParams{Conversation: first.Conversation})
	}
	if err != nil {
		return err
	}

	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGWINCH)
	defer signal.Stop(signals)
	if c.screen, err = console.Open(os.Stdin, os.Stdout, c.dumb); err != nil {
		return fmt.Errorf("cannot take over the terminal (%w); use `jarvis run`", err)
	}
	defer c.screen.Close()
	c.out = render.Styled(c.screen, true, options.Out.HasColour)
	c.out.Columns = c.width
	c.banner(status)
	if c.history, err = console.OpenHistory(historyFile(), options.Daemon.Workspace); err != nil {
		c.out.Note("cannot read the history of prompts: " + err.Error())
	}
	c.follow("", 0, 0)
	c.watch(conn)
	if resumed.ID != "" {
		c.resume(resumed.ID)
	}
	if first.Prompt != "" {
		c.inOrder(first.Prompt, func() { c.send(first.Prompt, first.Steer) })
	}
	err = c.loop(signals)
	c.leave()
	return err
}

func historyFile() string {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		state = filepath.Join(cmp.Or(os.Getenv("HOME"), os.DevNull), ".local", "state") // with no home, none is kept
	}
	return filepath.Join(state, "jarvis", "history.jsonl")
}

func (c *chat) loop(signals <-chan os.Signal) error {
	input, frame := c.screen.Input(), time.NewTimer(0)
	var painted time.Time
	for !c.quit {
		select {
		case <-frame.C:
			if err := c.screen.Paint(c.frame()); err != nil {
				return fmt.Errorf("cannot write to the terminal: %w", err)
			}
			painted = time.Now()
			if c.questionPainted(); c.activity() != "" {
				frame.Reset(render.SpinInterval)
			}
			continue
		case entered, open := <-input:
			if !open {
				return nil
			} else if err := c.handle(entered); err != nil {
				return err
			}
		case do := <-c.posted:
			do()
		case <-c.pause.C:
			c.openQuestion()
		case received := <-signals:
			if received == os.Interrupt {
				c.interrupt()
			} else if received != syscall.SIGWINCH {
				return ErrInterrupted
			}
		}
		frame.Reset(frameInterval - time.Since(painted))
	}
	return nil
}

// post has the loop do something, and waits for that. It is not for the loop's own use.
func (c *chat) post(do func()) {
	done := make(chan struct{})
	select {
	case c.posted <- func() { do(); close(done) }:
		<-done
	case <-c.life.Done():
	}
}

// spawn starts a goroutine whose panic would not leave the terminal raw.
func (c *chat) spawn(work func()) {
	go func() {
		returned := false
		defer func() {
			if !returned {
				c.screen.Restore()
			}
		}()
		work()
		returned = true
	}()
}

// leave cancels a turn that was begun here, since nobody expects an agent to work on after they quit.
func (c *chat) leave() {
	f := c.followed
	if f.id == "" {
		return
	}
	c.endReply()
	if conn := c.link.current(); conn != nil && f.begunHere() {
		ctx, cancel := context.WithTimeout(c.life, leaveTimeout)
		defer cancel()
		if _, err := client.Call(ctx, conn, wire.TurnCancel, wire.ConversationParams{Conversation: f.id}); err == nil {
			c.out.Printf("Cancelled the turn. Its draft is kept.\n")
		}
	}
	c.out.Printf("\n%s\n", c.out.Faint("Go on with `jarvis --conversation "+f.id+"`."))
}

func (c *chat) fail(err error) {
	c.out.Printf("%s\n", strings.Join(render.Wrap(c.out.Bad("error:")+" "+render.Clean(inChat.Replace(err.Error())), c.width()), "\n"))
}
