package main

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"jarvis/agent/event"
	"jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

func TestTwentyClientsReachOneDaemonAndOutliveIt(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- a.py --\n")
	together := func() int {
		pids := make([]int, 20)
		var clients sync.WaitGroup
		for i := range pids {
			clients.Go(func() { pids[i] = s.status().Daemon.PID })
		}
		clients.Wait()
		if len(slices.Compact(slices.Clone(pids))) != 1 || pids[0] == 0 {
			t.Fatalf("the clients reached the daemons %v", pids)
		}
		return pids[0]
	}
	first := together()
	Check(t, syscall.Kill(first, syscall.SIGKILL))
	AwaitExit(t, first)
	second := together()
	if second == first {
		t.Error("the killed daemon answered")
	}
	Equal(t, strings.Count(s.jarvis("logs"), "msg=serving"), 2)
	s.jarvis("stop")
	AwaitExit(t, second)
}

func TestANewerClientReplacesAnIdleDaemon(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	base := slices.Clip(s.Env)
	for _, c := range [][2]string{{"1.9.0", "1.9.0"}, {"1.10.0", "1.10.0"}, {"1.9.0", "1.10.0"}} {
		s.Env = append(base, "TEST_VERSION="+c[0]) //nolint:gocritic // base is clipped
		Equal(t, s.status().Daemon.Version, c[1])
	}
}

// runUntilOutput starts a turn whose command waits, and returns the id of a process that has left its group.
func runUntilOutput(t *testing.T, env ...string) (s shell, run *exec.Cmd, rest io.Reader, stderr *strings.Builder, pid int) {
	name := "waiting-" + rand.Text()
	command := "set -m; (exec -a " + name + " bash -c 'echo up; sleep 600; :') & wait"
	s = newShell(t, "", modeltest.Use("shell.exec", modeltest.Args{"command": command}), modeltest.Say("resumed"))
	s.Env = append(s.Env, env...)
	run, stderr = s.command("jarvis", "run", "--json", "--approval", "auto", "wait"), &strings.Builder{}
	run.Stderr = stderr
	stdout, err := run.StdoutPipe()
	Check(t, err)
	Check(t, run.Start())
	for lines := bufio.NewReader(stdout); ; {
		line, err := lines.ReadBytes('\n')
		Check(t, err)
		var e event.Event
		Check(t, json.Unmarshal(line, &e))
		if _, ok := e.Data.(event.ToolProgress); ok {
			return s, run, lines, stderr, ProcessesNamed(t, name)[0]
		}
	}
}

func TestCtrlCCancelsTheTurn(t *testing.T) {
	t.Parallel()
	_, run, rest, _, command := runUntilOutput(t)
	Check(t, run.Process.Signal(os.Interrupt))
	events, err := io.ReadAll(rest)
	Check(t, err)
	Contains(t, string(events), `"type":"tool_end"`, `"outcome":"cancelled"`)
	Equal(t, exitCode(run.Wait()), exitInterrupted)
	AwaitExit(t, command)
}

func TestADaemonKilledInMidTurn(t *testing.T) { EachShadow(t, killTheDaemon) }

func killTheDaemon(t *testing.T, sandbox string) {
	s, run, _, stderr, command := runUntilOutput(t, sandbox)
	daemon := s.status().Daemon.PID
	Check(t, syscall.Kill(daemon, syscall.SIGKILL))
	Equal(t, exitCode(run.Wait()), exitFailed)
	Contains(t, stderr.String(), "lost the connection to the daemon")
	AwaitExit(t, daemon)
	AwaitExit(t, command)
	Equal(t, s.jarvis("run", "--continue", "go on"), "resumed\n")
	Contains(t, s.Model.Last().Results()[0], "interrupted")
}
