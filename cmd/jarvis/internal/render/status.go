package render

import (
	"cmp"
	"fmt"
	"strings"

	"jarvis/agent/event"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// Status draws what the daemon sees, and all that waits for the user.
func (t *Terminal) Status(s wire.Status, allSettings bool) {
	t.Workspace(s.Workspace)
	index := fmt.Sprintf("%s: %s, %s", s.Index.State, text.Count(s.Index.Files, "file"), text.Count(s.Index.Symbols, "symbol"))
	if s.Index.Pending > 0 {
		index += fmt.Sprintf(", %d to go (answers are complete meanwhile)", s.Index.Pending)
	}
	t.Row("Index", index)
	t.Model(s.Provider, s.Model)
	if s.Notice != "" {
		t.Row("", s.Notice)
	}
	t.Row("Approval", s.Approval)
	if s.Sandbox != "" {
		t.Row("Sandbox", s.Sandbox+": "+s.SandboxReason)
	}
	for _, gap := range s.SandboxGaps {
		t.Row("", "but "+gap)
	}
	for _, server := range s.MCPServers {
		t.server(server)
	}
	t.Row("Editors", cmp.Or(strings.Join(s.Editors, ", "), "none"))
	if len(s.Unsaved) > 0 {
		t.Row("Unsaved", strings.Join(s.Unsaved, ", "))
	}
	t.Row("Daemon", fmt.Sprintf("pid %d, version %s, %d MiB", s.Daemon.PID, s.Daemon.Version, s.Daemon.RSSBytes>>20))
	t.settings(s.Settings, allSettings)
	for _, problem := range s.Problems {
		t.Printf("%s %s\n", t.Warn("Problem   "), Clean(problem))
	}
	for _, job := range s.Jobs {
		where := ""
		for _, port := range job.Ports {
			where += fmt.Sprint(", on localhost:", port)
		}
		t.Row(fmt.Sprint("Job ", job.ID), fmt.Sprintf("%s%s (jarvis cancel --job %d)", text.Abridge(job.Command, MaxPreview), where, job.ID))
	}
	if len(s.Conversations)+len(s.Jobs) == 0 {
		t.Printf("\nNothing is running or waiting for you.\n")
	}
	for _, c := range s.Conversations {
		t.conversation(c)
	}
}

// Workspace draws the root and its git state.
func (t *Terminal) Workspace(w wire.Workspace) {
	t.Row("Workspace", w.Root)
	if w.VCS != "git" {
		t.Row("Git", "not a repository")
		return
	}
	state := "clean"
	if w.Dirty {
		state = "with uncommitted changes"
	}
	t.Row("Git", fmt.Sprintf("%s at %.10s, %s", cmp.Or(w.Branch, "detached"), cmp.Or(w.Head, "no commit"), state))
}

func (t *Terminal) server(s wire.MCPStatus) {
	state := s.State
	if s.State == wire.Ready {
		state = text.Count(s.Tools, "tool")
	}
	if s.Restarts > 0 {
		state += ", after " + text.Count(s.Restarts, "restart")
	}
	t.Row("MCP", fmt.Sprintf("%s: %s (%s)", s.Name, state, s.Source))
	if s.Fault != "" {
		t.Row("", map[bool]string{true: "earlier, "}[s.State != wire.Failed]+s.Fault)
	}
}

func (t *Terminal) settings(settings []wire.Setting, all bool) {
	label, defaults := "Settings", 0
	for _, s := range settings {
		if s.Source == "default" && !all {
			defaults++
			continue
		}
		t.Printf("%s %s = %s %s\n", t.Faint(fmt.Sprintf("%-10s", label)), s.Key, Clean(text.Abridge(cmp.Or(s.Value, `""`), MaxPreview)), t.Faint("("+Clean(s.Source)+")"))
		label = ""
	}
	if defaults > 0 {
		t.Row(label, fmt.Sprintf("%d at their defaults, which --all lists", defaults))
	}
}

func (t *Terminal) conversation(c wire.Conversation) {
	t.Printf("\n%s %s\n", t.Accent(c.ID), t.Strong(Clean(c.Title)))
	step := func(state, commands string) {
		t.Printf("  %s\n    %s\n", state, t.Faint("jarvis "+commands+" --conversation "+c.ID))
	}
	switch {
	case c.Approval != nil:
		preview := strings.ReplaceAll(strings.TrimSpace(Clean(c.Approval.Preview)), "\n", "\n      ")
		step(t.Warn("waits for approval of "+strings.TrimSuffix(Clean(c.Approval.Name+": "+c.Approval.Reason), " "))+"\n      "+preview, "approve|deny "+Clean(c.Approval.ID))
	case c.Question != nil:
		t.Question(*c.Question)
		step("waits for your answer", "answer TEXT")
	case c.Running:
		step("running", "cancel")
	case c.Offer == event.CarryOut:
		step("has a plan to carry out", "run")
	case c.Offer == event.GoOn:
		step("stopped short, and can go on", "run")
	}
	if len(c.Queue) > 0 {
		state := text.Count(len(c.Queue), "prompt") + " queued"
		for _, prompt := range c.Queue {
			state += "\n      " + Clean(prompt.Title)
		}
		step(state, map[bool]string{true: "cancel --queued", false: "run|cancel --queued"}[c.Running])
	}
	if c.Hunks > 0 {
		state := text.Count(c.Hunks, "hunk") + " to review in " + Clean(strings.Join(c.Paths, ", "))
		if c.Conflicts > 0 {
			state += t.Warn(" (" + text.Count(c.Conflicts, "conflict") + ")")
		}
		if c.Branch != nil && c.Branch.Left {
			state += t.Warn(", made on branch " + Clean(c.Branch.Name))
		}
		step(state+"\n  verify: "+t.Standing(c.Check), "diff|verify|accept|reject")
	}
}
