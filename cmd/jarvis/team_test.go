package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/agent/team"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func workerOn(id string) string { return "Your subtask, " + id + ":" }

func TestAKilledTeamResumesWithoutRepeatingWhatFinished(t *testing.T) {
	t.Parallel()
	part := func(id string, after ...string) team.Subtask {
		return team.Subtask{ID: id, Title: "Part " + id, Role: "general", Task: "Write " + id, Paths: []string{id}, DependsOn: after}
	}
	writes := func(id, content string) Step { return Use("fs.write", Args{"path": id, "content": content}) }
	s := newShell(t, "", Use("team.run", team.Plan{Kind: "feature", Subtasks: []team.Subtask{part("a"), part("b", "a"), part("c", "b")}}), Say("All three."))
	s.Model.When(workerOn("a"), writes("a", "first\n"), Say("DONE: a"))
	s.Model.When(workerOn("b"), writes("b", "half done\n"), Step{Text: "DONE", Hold: make(chan struct{})})
	pid, c := s.status().Daemon.PID, s.Connect()
	at := daemontest.Must(c, wire.TurnStart, wire.TurnParams{Prompt: "three files", Team: true})
	var worker wire.Turn
	for m := (event.AgentMessage{}); m.Subtask != "b"; worker.Conversation = m.Payload.Conversation {
		m = daemontest.Await[event.AgentMessage](c, &at)
	}
	daemontest.Await[event.Delta](c, &worker)
	Check(t, syscall.Kill(pid, syscall.SIGKILL))
	AwaitExit(t, pid)

	Contains(t, s.jarvis("diff"), "+first")
	s.Model.When(workerOn("b"), writes("b", "second\n"), Say("DONE: b"))
	s.Model.When(workerOn("c"), writes("c", "third\n"), Say("DONE: c"))
	Equal(t, s.jarvis("run", "--continue"), "All three.\n")
	Contains(t, s.Model.Last().Results()[0], "interrupted:", "their work is kept: a.")
	Contains(t, s.Model.Last().Results()[1], "a finished", "b finished", "c finished")
	Equal(t, strings.Count(s.jarvis("conversations", "show", "--json"), `"kind":"assigned","subtask":"a"`), 1)
	s.jarvis("accept")
	Equal(t, Read(t, s.Root, "a")+Read(t, s.Root, "b")+Read(t, s.Root, "c"), "first\nsecond\nthird\n")
	Equal(t, len(s.status().Conversations), 0)
}

// export does and accepts one of a kind of task, and returns the kinds of what it recalled.
func (s shell) export(thing string) (recalled []string) {
	s.Model.Add(Use("fs.write", Args{"path": thing + ".py", "content": "def export_" + thing + "(rows, out):\n    csv.writer(out).writerows(rows)\n"}), Say("Done."))
	for line := range strings.Lines(s.jarvis("run", "--json", "Add a CSV export for "+thing)) {
		var e event.Event
		Check(s.T, json.Unmarshal([]byte(line), &e))
		data, _ := e.Data.(event.Recalled)
		for _, item := range data.Items {
			recalled = append(recalled, item.Kind)
		}
	}
	s.jarvis("accept")
	return recalled
}

func (s shell) memories() (all []wire.Memory) {
	Check(s.T, json.Unmarshal([]byte(s.jarvis("memory", "--json", "--wait")), &all))
	return all
}

func TestFourLikeTasksEndInASkillThatTheUserControls(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	Equal(t, s.jarvis("memory", "--json")+s.jarvis("skills", "--json"), "[]\n[]\n")
	Equal(t, s.export("orders"), nil)
	Equal(t, s.export("customers"), []string{"experience"})
	s.jarvis("stop")
	Equal(t, s.export("invoices"), []string{"experience", "experience"})
	Equal(t, s.export("products")[0], "skill")
	Equal(t, s.jarvis("memory", "recall", "Make the login page load faster"), "")

	Contains(t, s.jarvis("skills"), "csv-export (forged as ", "current")
	Contains(t, s.jarvis("skills", "show", "csv-export"), "---\nname: csv-export\n", "4 of 4")
	Contains(t, s.jarvis("feedback", "bad", "it", "is \x1b[2Jslow"), "Remembered as lesson")
	latest := s.memories()[0]
	shown := s.jarvis("memory", "show", latest.ID)
	Contains(t, shown, "Task: Add a CSV export for products", "The user said: it is ", "products.py export_products")
	Lacks(t, shown, "\x1b")
	Contains(t, s.jarvis("memory"), "from conversation "+latest.Source.Conversation)
	Contains(t, s.jarvis("skills", "forget", "csv-export"), "Forgot skill")
	Equal(t, s.jarvis("skills"), "")

	for _, thing := range []string{"orders", "customers", "invoices", "products"} {
		Contains(t, s.jarvis("memory", "recall", "Add a CSV export for refunds"), "for products")
		Check(t, os.Remove(filepath.Join(s.Root, thing+".py")))
	}
	Equal(t, s.jarvis("memory", "recall", "Add a CSV export for refunds"), "")
	Equal(t, strings.Count(s.jarvis("memory"), "(expired)"), 4)
}
