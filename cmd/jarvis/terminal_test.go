package main

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

// onScreen runs jarvis on a pseudo-terminal, and returns what that was sent.
func (s shell) onScreen(args ...string) string {
	cmd := s.command("jarvis", args...)
	screen, err := pty.Start(cmd)
	Check(s.T, err)
	shown, _ := io.ReadAll(screen) // ends in an error when the process closes its side
	Check(s.T, cmd.Wait())
	Check(s.T, screen.Close())
	return string(shown)
}

func TestColourFollowsTheTerminalAndNoColor(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- a.txt --\nfound \x1b]0;title\x07\n")
	Contains(t, s.onScreen("grep", "found"), "\x1b[36ma.txt", "found ␛]0;title␇")
	Equal(t, s.jarvis("grep", "found"), "a.txt:1:found \x1b]0;title\x07\n")
	Equal(t, s.onScreen("grep", "lost"), "No line matches.\r\n")
	s.Env = append(s.Env, "NO_COLOR=1")
	Equal(t, s.onScreen("grep", "found"), "a.txt:1:found ␛]0;title␇\r\n")
}

func TestADiffMarksTheChangedWordsOnAScreen(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- a.py --\ntotal = price * count\n", Use("fs.edit", Args{"path": "a.py", "old_string": "count", "new_string": "amount"}), Say("done"))
	s.jarvis("run", "rename it")
	var marked []string
	for _, reversed := range regexp.MustCompile(`\x1b\[3[12];7m([^\x1b]+)`).FindAllStringSubmatch(s.onScreen("diff"), -1) {
		marked = append(marked, reversed[1])
	}
	Equal(t, marked, []string{"count", "amount"})
	Contains(t, s.jarvis("diff"), "\n-total = price * count\n+total = price * amount\n")
}

func TestInitAsksBeforeItReplacesSettings(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	const file, old = ".config/jarvis/config.toml", "[approval]\nmode = 'ask'\n"
	Write(t, s.Home, file, old)
	typing := func(answers string) error {
		cmd := s.command("jarvis", "init")
		screen, err := pty.Start(cmd)
		Check(t, err)
		_, err = io.WriteString(screen, answers)
		Check(t, err)
		_, _ = io.ReadAll(screen)
		return errors.Join(cmd.Wait(), screen.Close())
	}
	Fails(t, typing("\n"), "exit status 1")
	Equal(t, Read(t, s.Home, file), old)
	Check(t, typing("y\nopenai\n"+s.Model.URL+"\nchosen\n"))
	Contains(t, Read(t, s.Home, file), "chosen")
	Equal(t, Read(t, s.Home, file+".old"), old)
}

func TestAWaitShowsOnAScreenAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	seen := make(chan struct{})
	s := newShell(t, "-- a.py --\n", Step{Hold: seen, Calls: []Call{{Name: "fs.list", Arguments: Args{}}}}, Say("done"))
	s.Env = append(s.Env, "NO_COLOR=1")
	cmd := s.command("jarvis", "run", "think hard")
	screen, err := pty.Start(cmd)
	Check(t, err)
	shown := bufio.NewReader(screen)
	for line := ""; !strings.Contains(line, " Thinking "); {
		line, err = shown.ReadString('\r')
		Check(t, err)
	}
	close(seen)
	rest, _ := io.ReadAll(shown)
	Check(t, errors.Join(cmd.Wait(), screen.Close()))
	Contains(t, string(rest), "\x1b[K• fs.list")
}
