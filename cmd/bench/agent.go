package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/model/modeltest"
	"jarvis/lsp/wire"
)

var theJob = []modeltest.Step{
	modeltest.Use("code.grep", modeltest.Args{"pattern": rareName}),
	modeltest.Use("fs.read", modeltest.Args{"path": itsFile, "offset": 3000, "limit": 100}),
	modeltest.Use("fs.edit", modeltest.Args{"path": itsFile, "old_string": "http: Server closed", "new_string": "http: server closed"}),
	modeltest.Use("shell.exec", modeltest.Args{"command": "grep -c 'http: server closed' " + itsFile}),
	modeltest.Say("done"),
}

// measureAgent runs turns against a model that answers at once. No checks run, since the peers run none.
func measureAgent(s *site, table *report, r time.Duration) {
	model := modeltest.Serve()
	defer model.Close()
	plain := s.env
	defer func() { s.env = plain }()
	for _, kind := range []string{"overlay", "mirror"} {
		s.env = slices.Concat(plain, model.Env(), []string{"JARVIS_VERIFY=off", "JARVIS_SANDBOX=" + kind})
		job := func() {
			model.Add(theJob...)
			s.jarvis("done", "run", "Make the message of "+rareName+" lower case")
			if result := model.Last().Results()[3]; result != "exit code 0\n1\n" {
				check(fmt.Errorf("the command did not see the edit: %s", result))
			}
		}
		fmt.Fprintf(os.Stderr, "The first job in the %s: %s\n", kind, duration(timed(job)))
		table.time("Search, read, edit and run, as a whole `jarvis run`: "+kind, medianOf(11, job), "2 R", 2*r)
	}

	open := s.connect()
	defer open.Close()
	table.time("A new conversation, until its first request", median(11, func(int) time.Duration {
		model.Add(modeltest.Say("done"))
		began := time.Now()
		open.finish(ask(open, wire.TurnStart, wire.TurnParams{Prompt: "Make the message of " + rareName + " lower case"}))
		return model.Last().Received.Sub(began)
	}), "R / 2", r/2)
	time.Sleep(idleAfter)
	idle, _ := open.memory()
	table.size("Idle memory after those turns, with both shadows", idle, 150<<20)
	first := model.Last()
	preamble := len(first.Messages[0].Content) + len(must(json.Marshal(first.Tools)))
	table.row("System message and tool definitions", fmt.Sprintf("%.1f KB", float64(preamble)/1000), "18 KB", float64(preamble)/18_000)
	table.size("Installed size", must(os.Stat(s.program)).Size(), 100<<20)
}

// finish waits for a turn's end, and returns its last call's result.
func (c connection) finish(turn wire.Turn) (last event.ToolEnd) {
	for e, err := range c.Follow(c.ctx, turn) {
		if end, ok := must(e, err).Data.(event.ToolEnd); ok {
			last = end
		}
	}
	return last
}

// measureWarmth compares a second `go test` in each shadow with one outside, on a draft of a package that links much of the library.
func measureWarmth(s *site, table *report) {
	const command = "go test -count=1 ./..."
	write := func(name, content string) { check(os.WriteFile(filepath.Join(s.root, name), []byte(content), 0o600)) }
	write("go.mod", "module warm\n")
	write("warm_test.go", "package warm\n\nimport (\n\"net/url\"\n\"testing\"\n)\n\nfunc TestOne(t *testing.T) { url.Parse(\"one\") }\n")
	runOutside := func(int) time.Duration { return timed(func() { s.run("ok", "sh", "-c", command) }) }
	runOutside(0)

	model, plain := modeltest.Serve(), s.env
	defer model.Close()
	for _, kind := range []string{"overlay", "mirror"} {
		s.env = slices.Concat(plain, model.Env(), []string{"JARVIS_VERIFY=off", "JARVIS_SANDBOX=" + kind})
		open := s.connect()
		test := modeltest.Use("shell.exec", modeltest.Args{"command": command, "timeout_ms": 300_000})
		model.Add(modeltest.Use("fs.edit", modeltest.Args{"path": "warm_test.go", "old_string": `"one"`, "new_string": `"two"`}), test, modeltest.Say("done"))
		open.finish(ask(open, wire.TurnStart, wire.TurnParams{Prompt: "change it"}))
		outside, inside := alternating(15, runOutside, func(int) time.Duration {
			model.Add(test, modeltest.Say("done"))
			end := open.finish(ask(open, wire.TurnStart, wire.TurnParams{Prompt: "test it", Continue: true}))
			if !strings.Contains(end.Content, "ok ") {
				check(fmt.Errorf("the test did not pass: %s", end.Content))
			}
			return time.Duration(end.DurationMS) * time.Millisecond
		})
		table.time("A second `go test`: "+kind, inside, "as outside, and a quarter", outside*5/4)
		open.Close()
	}
}
