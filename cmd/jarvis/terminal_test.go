package main

import (
	"io"
	"testing"

	"github.com/creack/pty"

	. "jarvis/index/testkit"
)

func TestColourFollowsTheTerminalAndNoColor(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- a.txt --\nfound \x1b]0;title\x07\n")
	onScreen := func(env ...string) string {
		cmd := s.command("jarvis", "grep", "found")
		cmd.Env = append(cmd.Env, env...)
		screen, err := pty.Start(cmd)
		Check(t, err)
		shown, _ := io.ReadAll(screen) // ends in an error when the process closes its side
		Check(t, cmd.Wait())
		Check(t, screen.Close())
		return string(shown)
	}
	Contains(t, onScreen(), "\x1b[36ma.txt", "found ␛]0;title␇")
	Equal(t, onScreen("NO_COLOR=1"), "a.txt:1:found ␛]0;title␇\r\n")
	Equal(t, s.jarvis("grep", "found"), "a.txt:1:found \x1b]0;title\x07\n")
}
