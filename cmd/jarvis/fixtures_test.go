//go:build fixtures

package main

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/agent/team"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// TestMakeFixtures has bin/jarvis write what TestWhatEachReleaseWroteStillOpens reads.
func TestMakeFixtures(t *testing.T) {
	final, made := filepath.Join(releases, release), t.TempDir()
	if _, err := os.Stat(final); err == nil {
		t.Fatalf("%s is there, and what a release wrote is never made again; raise the release in version.go first, or if it is not out yet, delete that folder", final)
	}
	bin, err := filepath.Abs("../../bin")
	Check(t, err)
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	for kind, name := range map[string]string{"sqlite": "store.db", "json": "store"} {
		t.Run(kind, func(t *testing.T) { fillStore(t, made, kind, name) })
	}
	if !t.Failed() {
		Check(t, os.CopyFS(final, os.DirFS(made)))
	}
}

func fillStore(t *testing.T, made, kind, name string) {
	s := newShop(t)
	store := filepath.Join(s.Home, kind, name)
	s.Env = append(s.Env, "JARVIS_DB_URL="+kind+"://"+store)
	s.learnFromReviews()
	s.haveARoughTime()
	Write(t, made, "undone.json", s.jarvis("export", "snapshot"))
	s.jarvis("run", "--approval", "auto", s.script("Raise the price of tea", shopEdit("prices.py", "TEA = 4", "TEA = 5"), Say("It is 5.")))
	s.leaveADraft()
	Write(t, made, kind+"/answers.jsonl", s.answers())
	Write(t, made, "present.json", s.jarvis("export", "snapshot"))
	Write(t, made, "changes.json", s.jarvis("export", "changes"))
	s.jarvis("stop")

	for _, pattern := range []string{store + "*.lock", store + "/*/lock"} {
		locks, _ := filepath.Glob(pattern)
		for _, lock := range locks {
			Check(t, os.Remove(lock))
		}
	}
	Check(t, os.CopyFS(filepath.Join(made, kind), os.DirFS(filepath.Dir(store))))
	s.jarvis("accept")
	Write(t, made, "accepted.json", s.jarvis("export", "snapshot"))
}

// newShop is at a path that says nothing of this machine, since events name it.
func newShop(t *testing.T) shell {
	const root = "/tmp/shop"
	Check(t, os.Mkdir(root, 0o700))
	t.Cleanup(func() { Check(t, os.RemoveAll(root)) }) // after the daemon has stopped
	s := newShell(t, "")
	s.Root = root
	for name, content := range map[string]string{
		"cart.py":   "def total(prices):\n    return 0\n\n\ndef count(prices):\n    return -1\n",
		"prices.py": "TEA = 4\n", "old.txt": "unused\n", "notes.txt": "Closed on Sundays.\n", "sign.txt": "Open\n",
		"menu.txt": "tea\r\ncoffee\r\n", "latin.txt": "caf\xe9\nsugar\n",
	} {
		Write(t, s.Root, name, content)
	}
	Commit(t, s.Root)
	Write(t, s.Home, ".config/jarvis/config.toml", "[verify]\ncommands = ['grep -q sum cart.py']\n[learning]\nskill_threshold = 2\n")
	s.Env = append(s.Env, keptWorkspace)
	s.Model.Summarise(func(r Request) Step {
		if strings.Contains(r.Text(), "SKILL.md") {
			return Say("---\nname: csv-export\ndescription: For exports\n---\n## Steps\nUse csv.writer.\n")
		}
		if strings.Contains(r.Text(), "Draw a sign") {
			return Say("Earlier, a sign was drawn.")
		}
		return Say("Exports get a module each.")
	})
	return s
}

func shopEdit(path, old, next string) Step {
	return Use("fs.edit", Args{"path": path, "old_string": old, "new_string": next})
}

// script adds the model's side of a turn, and returns its prompt.
func (s shell) script(prompt string, steps ...Step) string {
	s.Model.Add(steps...)
	return prompt
}

// learnFromReviews leaves a question, a lasting approval, todos, a team's work, and memories of several kinds.
func (s shell) learnFromReviews() {
	s.jarvis("todo", "add", "Print receipts", "--notes", "With the date, and 合计")
	c := s.Connect()
	at := daemontest.Must(c, wire.TurnStart, wire.TurnParams{Attended: true, Prompt: s.script("Add the prices up",
		Use("plan.update", Args{"items": []Args{{"id": "1", "title": "Sum the prices", "status": "in_progress"}}}),
		Use("user.ask", Args{"question": "Which currency?", "options": []string{"euros", "pounds"}}),
		Use("shell.exec", Args{"command": "echo rates", "network": true}),
		Use("todo.add", Args{"title": "Count the items", "status": "blocked"}),
		shopEdit("cart.py", "return 0", "return sum(prices)"),
		Step{Reasoning: "It is done.", Text: "They add up."},
	)})
	daemontest.Await[event.Question](c, &at)
	s.jarvis("answer", "euros")
	daemontest.Await[event.ApprovalRequest](c, &at)
	s.jarvis("approve", "--for", "workspace")
	c.Finish(at)
	s.jarvis("accept")
	s.jarvis("feedback", "good", "short and right")

	s.jarvis("run", s.script("Make tea free", shopEdit("prices.py", "TEA = 4", "TEA = 0"), Say("It is free.")))
	s.jarvis("reject", "--reason", "never give goods away")
	s.export("orders")
	s.export("customers")

	guide := team.Subtask{ID: "guide", Title: "Describe the cart", Role: "general", Task: "Write guide.md", Paths: []string{"guide.md"}}
	s.Model.When(workerOn("guide"), Use("fs.write", Args{"path": "guide.md", "content": "A cart adds up.\n"}), Say("DONE: it is in guide.md."))
	s.jarvis("run", "--team", s.script("Write a guide", Use("team.run", team.Plan{Kind: "other", Subtasks: []team.Subtask{guide}}), Say("It is written.")))
	s.jarvis("accept")
}

// haveARoughTime leaves an image, a retry, an error, a steer, a compaction, a rewind, a conflict and a held queue.
func (s shell) haveARoughTime() {
	c := s.Connect()
	id := daemontest.Must(c, wire.ConversationCreate, wire.CreateParams{ID: "rough"}).ID
	start := func(params wire.TurnParams) wire.Turn {
		params.Conversation = id
		return daemontest.Must(c, wire.TurnStart, params)
	}
	var sketch bytes.Buffer
	Check(s.T, png.Encode(&sketch, image.NewGray(image.Rect(0, 0, 1, 1))))
	busy := Step{Status: http.StatusServiceUnavailable, Header: http.Header{"Retry-After": {"0"}}}
	c.Finish(start(wire.TurnParams{Images: []wire.Image{{Data: sketch.Bytes()}}, Prompt: s.script("Draw a sign", busy, Say(strings.Repeat("It is a fine sign. ", 200)))}))
	c.Finish(start(wire.TurnParams{Prompt: s.script("And another", Step{Status: http.StatusBadRequest, Body: `{"error":{"message":"no more signs"}}`})}))
	daemontest.Must(c, wire.ConversationCompact, wire.CompactParams{Conversation: id})
	c.Finish(start(wire.TurnParams{Prompt: s.script("This is taken back", Say("So be it."))}))
	daemontest.Must(c, wire.ConversationRewind, wire.RewindParams{UndoParams: wire.UndoParams{Conversation: id}, Number: 3})

	steered, edit := make(chan struct{}), shopEdit("sign.txt", "Open", "Open daily")
	edit.Text, edit.Hold = "Editing.", steered
	at := start(wire.TurnParams{Prompt: s.script("Say when", edit, Step{Text: "Thinking.", Hold: make(chan struct{})})})
	daemontest.Await[event.Delta](c, &at)
	start(wire.TurnParams{Prompt: "Keep it short", Steer: true})
	close(steered)
	daemontest.Await[event.Steer](c, &at)
	daemontest.Await[event.Delta](c, &at)
	daemontest.Must(c, wire.QueueDrop, wire.QueueParams{Conversation: id, Queued: []int64{start(wire.TurnParams{Prompt: "This is withdrawn", Queue: true}).Queued}})
	start(wire.TurnParams{Prompt: "This one is held", Queue: true})
	s.jarvis("cancel")
	Write(s.T, s.Root, "sign.txt", "Shut\n")
}

// leaveADraft has an edit, a new file, a rename and a deletion pending, also in files that are not plain UTF-8.
func (s shell) leaveADraft() {
	s.jarvis("run", s.script("Tidy the shop",
		shopEdit("cart.py", "return -1", "return len(prices)"), shopEdit("menu.txt", "coffee", "cocoa"), shopEdit("latin.txt", "sugar", "honey"),
		Use("fs.patch", Args{"diff": "diff --git a/notes.txt b/hours.txt\nrename from notes.txt\nrename to hours.txt\n" +
			"diff --git a/old.txt b/old.txt\n--- a/old.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-unused\n" +
			"diff --git a/open.sh b/open.sh\nnew file mode 100755\n--- /dev/null\n+++ b/open.sh\n@@ -0,0 +1 @@\n+echo open\n"}),
		Say("The shop is tidy."),
	))
}

// answers asks for all that is stored.
func (s shell) answers() string {
	s.jarvis("memory", "--wait")
	commands := [][]string{{"conversations"}, {"todo"}, {"memory"}, {"skills"}, {"policy"}, {"diff"}, {"diff", "--conversation", "rough"}}
	for _, c := range decodeAll[[]wire.Listed](s.T, s.jarvis("conversations", "--json"))[0] {
		commands = append(commands, []string{"conversations", "show", c.ID})
		for _, e := range decodeAll[event.Event](s.T, s.jarvis("conversations", "show", "--json", c.ID)) {
			if m, ok := e.Data.(event.AgentMessage); ok && m.Kind == event.Assigned {
				commands = append(commands, []string{"conversations", "show", m.Payload.Conversation})
			}
		}
	}
	var all strings.Builder
	for _, command := range commands {
		command = append(command, "--json")
		lines := decodeAll[any](s.T, s.jarvis(command...))
		if command[0] == "memory" {
			for _, memory := range lines[0].([]any) {
				delete(memory.(map[string]any), "detail") // it is worded anew for each look
			}
		}
		Check(s.T, json.NewEncoder(&all).Encode(answer{command, lines}))
	}
	Contains(s.T, all.String(), `"kind":"experience"`, `"kind":"lesson"`, `"kind":"skill"`, `"type":"agent_message"`, `"type":"check_result"`, `"type":"recalled"`)
	Contains(s.T, all.String(), `"type":"compaction"`, `"type":"rewind"`, `"type":"steer"`, `"type":"unqueued"`, `"type":"retry"`, `"type":"error"`, `"conflict":true`)
	Lacks(s.T, all.String(), s.Home, s.Model.URL)
	return all.String()
}
