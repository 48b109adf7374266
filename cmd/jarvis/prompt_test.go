package main

import (
	"bufio"
	"os"
	"syscall"
	"testing"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

// runWithSilentInput returns the first line of standard error. Then it calls next, and waits for the run.
func (s shell) runWithSilentInput(stdin *os.File, next func()) string {
	cmd := s.command("jarvis", "run", "review this")
	cmd.Stdin = stdin
	stderr, err := cmd.StderrPipe()
	Check(s.T, err)
	Check(s.T, cmd.Start())
	note, err := bufio.NewReader(stderr).ReadString('\n')
	Check(s.T, err)
	next()
	Check(s.T, cmd.Wait())
	Check(s.T, stdin.Close())
	return note
}

func TestASlowPipeIsWaitedForAloud(t *testing.T) {
	t.Parallel()
	s := newShell(t, "", Say("done"))
	stdin, producer, err := os.Pipe()
	Check(t, err)
	Contains(t, s.runWithSilentInput(stdin, func() {
		_, err := producer.WriteString("late output")
		Check(t, err)
		Check(t, producer.Close())
	}), "waiting for standard input", "</dev/null")
	Contains(t, s.Model.Last().Text(), "review this\n\nlate output")
}

func TestASilentSocketIsLeft(t *testing.T) {
	t.Parallel()
	s := newShell(t, "", Say("done"))
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	Check(t, err)
	Contains(t, s.runWithSilentInput(os.NewFile(uintptr(ends[0]), "stdin"), func() {}), "the prompt goes alone")
	Check(t, syscall.Close(ends[1]))
}
