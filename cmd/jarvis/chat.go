package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"jarvis/cmd/jarvis/internal/console"
	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

const (
	frameInterval = 16 * time.Millisecond
	spinInterval  = 120 * time.Millisecond
	leaveTimeout  = 3 * time.Second // a frozen daemon must not keep the user in
)

// A chat belongs to the goroutine of its loop, which never waits for the daemon. Other goroutines reach it through post.
type chat struct {
	*app                   // prints to the scrollback
	life   context.Context // ends as the chat does
	screen *console.Screen
	dumb   bool
	link   link
	posted chan func()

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

func (a *app) chat(ctx context.Context, first wire.TurnParams) error {
	options, err := a.clientOptions()
	if err != nil {
		return err
	}
	conn, err := client.Connect(ctx, options)
	if err != nil {
		return err
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx)) // Ctrl-C is the loop's to hear
	defer end()
	own := *a
	c := &chat{app: &own, life: life, dumb: !a.out.isScreen, posted: make(chan func()), next: first, prompt: console.NewEditor(), pause: time.NewTimer(time.Hour)}
	c.link.conn.Store(conn)
	c.link.options = options
	c.link.options.Notice = func(message string) { c.post(func() { c.note(message) }) }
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
	c.out = styledTerminal(c.screen, true, a.out.hasColour)
	c.err, c.out.columns = c.out, c.width
	c.banner(status)
	if c.history, err = console.OpenHistory(historyFile(), options.Workspace); err != nil {
		c.note("cannot read the history of prompts: " + err.Error())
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
				frame.Reset(spinInterval)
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
				return errInterrupted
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
			c.out.printf("Cancelled the turn. Its draft is kept.\n")
		}
	}
	c.out.printf("\n%s\n", c.out.faint("Go on with `jarvis --conversation "+f.id+"`."))
}

func (c *chat) fail(err error) {
	c.out.printf("%s\n", strings.Join(wrap(c.out.bad("error:")+" "+clean(inChat.Replace(err.Error())), c.width()), "\n"))
}
