//go:build e2e

package main

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

var soakTime = flag.Duration("soak", 30*time.Minute, "how long TestSoak runs")

// One round is a turn, with typing all through it, a review and a switch of branch. Nobody works faster for long.
const (
	roundTime  = 2 * time.Second
	keystrokes = 40
	stages     = 6
)

// A gauge levels off if the last stage's median is within some share, and some slack, of the third's.
type gauge struct {
	name         string
	read         func() int64
	share, slack float64
	readings     [stages][]int64
}

func (g *gauge) median(stage int) int64 {
	sorted := slices.Sorted(slices.Values(g.readings[stage]))
	return sorted[len(sorted)/2]
}

func TestSoak(t *testing.T) {
	s := newSoak(t)
	pid := s.status().Daemon.PID
	store := func() int64 { return kibibytes(filepath.Join(s.Home, ".local/share")) }
	stored := store()
	gauges := []*gauge{
		{name: "memory, KiB", share: 0.1, read: func() int64 { return s.status().Daemon.RSSBytes >> 10 }},
		{name: "jarvis lsp, KiB", share: 0.1, read: func() (resident int64) {
			_, err := fmt.Sscan(Read(t, "/proc", fmt.Sprint(s.lsp.pid, "/statm")), new(int), &resident)
			Check(t, err)
			return resident * int64(os.Getpagesize()) >> 10
		}},
		{name: "goroutines", slack: 2, read: func() int64 { return s.goroutines(pid) }},
		{name: "descriptors", slack: 2, read: func() int64 {
			open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
			Check(t, err)
			return int64(len(open))
		}},
		{name: "cache and state, KiB", share: 0.1, read: func() int64 { return kibibytes(s.Home) - store() }},
		// Every conversation is kept, so it is the store's growth that must level off.
		{name: "store, KiB a turn", share: 0.1, read: func() int64 { return (store() - stored) / int64(s.rounds) }},
	}
	pace := time.NewTicker(roundTime)
	for began := time.Now(); !t.Failed(); <-pace.C {
		stage := int(time.Since(began) * stages / *soakTime)
		if stage >= stages {
			break
		}
		s.round()
		for _, g := range gauges {
			g.readings[stage] = append(g.readings[stage], g.read())
		}
	}
	if t.Failed() {
		t.FailNow()
	}
	Equal(t, s.status().Daemon.PID, pid)
	Lacks(t, s.jarvis("logs"), "level=ERROR")
	t.Logf("%d rounds on %d files; the median of each %s:", s.rounds, s.status().Index.Files, *soakTime/stages)
	for _, g := range gauges {
		line := fmt.Sprintf("%-22s", g.name)
		for stage := range stages {
			line += fmt.Sprintf("%9d", g.median(stage))
		}
		t.Log(line)
		if float64(g.median(stages-1)) > float64(g.median(2))*(1+g.share)+g.slack {
			t.Errorf("%s does not level off", g.name)
		}
	}
}

type soak struct {
	shell
	lsp    *lspProcess
	editor *daemontest.Editor
	random *rand.Rand
	files  []string
	rounds int
}

// newSoak works on part of Go's own source, with a second branch in which a fifth of the files differ.
func newSoak(t *testing.T) *soak {
	s := &soak{shell: newShell(t, "-- go.mod --\nmodule std\n"), random: rand.New(rand.NewPCG(1, 0))}
	s.Env = append(s.Env, "TEST_GOROUTINES="+filepath.Join(s.Home, "goroutines"), "TEST_HEAP="+os.Getenv("TEST_HEAP"))
	Check(t, syscall.Mkfifo(filepath.Join(s.Home, "goroutines"), 0o600))
	Write(t, s.Home, ".config/jarvis/config.toml", "[approval]\nallow = ['sed', 'seq']\n[verify]\ncommands = ['seq 100']\n")
	s.Model.Summarise(func(Request) Step { return Say("Mark the top of the file.") })
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	Check(t, err)
	for _, dir := range []string{"encoding", "go", "net", "text"} {
		Check(t, os.CopyFS(filepath.Join(s.Root, dir), os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src", dir))))
	}
	Commit(t, s.Root)
	s.files = strings.Fields(Git(t, s.Root, "grep", "--files-with-matches", "^// Copyright", "--", "*.go", ":!*testdata*"))
	Git(t, s.Root, "checkout", "-qb", "other")
	for some := range slices.Chunk(s.files, 5) {
		Write(t, s.Root, some[0], Read(t, s.Root, some[0])+"\nfunc onTheOtherBranch() {}\n")
	}
	Commit(t, s.Root)
	s.lsp = s.startLSP()
	s.editor = s.OpenEditorOn(s.lsp, daemontest.Object{"window": daemontest.Object{"workDoneProgress": true}})
	s.jarvis("status", "--wait")
	return s
}

func (s *soak) round() {
	s.rounds++
	if s.rounds%10 == 0 {
		defer s.shell.editor().Close() // one that comes and goes
	}
	e, picked := s.editor, s.random.Perm(len(s.files))
	typed, other, prompt := s.files[picked[0]], s.files[picked[1]], fmt.Sprintf("mark %s in round %d.", s.files[picked[0]], s.rounds)
	s.Model.When(prompt, Use("code.grep", Args{"pattern": "func New"}), Use("code.locate", Args{"query": prompt}), Use("fs.read", Args{"path": typed, "limit": 200}),
		Use("fs.patch", Args{"diff": fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@\n+// marked\n // start\n", typed)}),
		Use("shell.exec", Args{"command": "sed -i '1i // marked' " + other}), Use("shell.exec", Args{"command": "seq 5000"}), Say("Marked."))
	defer s.Model.Forget(prompt)

	e.Open(typed)
	e.Type(typed, 0, 0, "// start\n\n\n// \n")
	var turn wire.Turn
	Check(s.T, e.Call("workspace/executeCommand", daemontest.Object{"command": "jarvis.ask", "arguments": []any{daemontest.Object{"prompt": prompt, "uri": e.URI(typed)}}}, &turn))
	for n := range uint32(keystrokes) {
		e.Type(typed, 3, 3+n, "x")
		at := daemontest.Object{"line": 3, "character": n}
		Check(s.T, e.Call("textDocument/codeAction", daemontest.Object{"textDocument": daemontest.Object{"uri": e.URI(typed)}, "range": daemontest.Object{"start": at, "end": at}}, nil))
	}
	c := s.Connect()
	defer c.Close()
	Equal(s.T, daemontest.All[event.Done](c.Finish(turn))[0].Outcome, event.Completed)
	Equal(s.T, pending(c, turn.Conversation), 2)
	for _, command := range [][]string{{"accept"}, {"reject"}, {"accept", "undo"}}[s.rounds%3] {
		s.jarvis(command)
	}
	e.Save(typed)
	e.Shut(typed)
	Git(s.T, s.Root, "checkout", "-qf", []string{"other", "main"}[s.rounds%2])
	Equal(s.T, s.jarvis("def", "onTheOtherBranch") != "", s.rounds%2 == 0)
}

func (s *soak) goroutines(pid int) (count int64) {
	Check(s.T, syscall.Kill(pid, syscall.SIGUSR1))
	_, err := fmt.Sscan(Read(s.T, s.Home, "goroutines"), &count)
	Check(s.T, err)
	return count
}

func kibibytes(dir string) (total int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil { // else it went meanwhile
			total += info.Sys().(*syscall.Stat_t).Blocks / 2
		}
		return nil
	})
	return total
}
