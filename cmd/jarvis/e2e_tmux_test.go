//go:build e2e || editors

package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	. "jarvis/index/testkit"
)

// A pane is a program in a real terminal: a tmux server of the test's own.
type pane struct {
	shell
	socket string
}

// tmux runs a shell command in the workspace. What it leaves on the screen stays there.
func (s shell) tmux(columns, rows int, command string) pane {
	dir, err := os.MkdirTemp("", "tmux") // the test's own folder may be too long for a socket
	Check(s.T, err)
	p := pane{s, filepath.Join(dir, "socket")}
	Write(s.T, dir, "conf", "set -g default-shell /bin/sh\nset -g status off\nset -g remain-on-exit on\nset -g set-clipboard on\nset -g history-limit 10000\n")
	p.do("-f", filepath.Join(dir, "conf"), "new-session", "-d", "-x", strconv.Itoa(columns), "-y", strconv.Itoa(rows), command)
	pid, err := strconv.Atoi(p.variable("pane_pid"))
	Check(s.T, err)
	s.T.Cleanup(func() {
		Check(s.T, exec.CommandContext(context.Background(), "tmux", "-S", p.socket, "kill-server").Run())
		AwaitExit(s.T, pid)
		Check(s.T, os.RemoveAll(dir))
	})
	return p
}

// do runs one of tmux's commands.
func (p pane) do(args ...string) string {
	p.T.Helper()
	out, err := p.command("tmux", append([]string{"-u", "-S", p.socket}, args...)...).CombinedOutput()
	if err != nil {
		p.T.Fatalf("tmux %q: %v: %s", args, err, out)
	}
	return string(out)
}

func (p pane) variable(name string) string {
	return strings.TrimSpace(p.do("display-message", "-p", "#{"+name+"}"))
}

// text returns the scrollback and the window.
func (p pane) text() string { return p.do("capture-pane", "-p", "-S", "-") }

// press sends keys by tmux's names for them, such as C-c.
func (p pane) press(keys ...string) { p.do(append([]string{"send-keys"}, keys...)...) }

func (p pane) write(text string) { p.do("send-keys", "-l", "--", text) }

func (p pane) enter(line string) { p.write(line + "\r") }

// await polls, since a terminal sends no events.
func (p pane) await(what string, done func() bool) {
	p.T.Helper()
	for began := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > 30*time.Second {
			p.T.Fatalf("gave up waiting for %s:\n%s", what, p.text())
		}
	}
}

// shows waits until the text has all the parts.
func (p pane) shows(parts ...string) {
	p.T.Helper()
	for _, part := range parts {
		p.await(strconv.Quote(part), func() bool { return strings.Contains(p.text(), part) })
	}
}

// cursorLine returns the line that is being typed.
func (p pane) cursorLine() string {
	lines := strings.Split(p.do("display-message", "-p", "#{cursor_y}", ";", "capture-pane", "-p"), "\n")
	row, err := strconv.Atoi(lines[0])
	Check(p.T, err)
	return lines[1+row]
}

// asks waits until that line has a question.
func (p pane) asks(question string) {
	p.T.Helper()
	p.await("the question "+strconv.Quote(question), func() bool { return strings.Contains(p.cursorLine(), question) })
}

func (p pane) answer(question, line string) {
	p.T.Helper()
	p.asks(question)
	p.enter(line)
}
