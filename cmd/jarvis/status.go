package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"jarvis/agent/event"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon"
	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

const progressInterval = 50 * time.Millisecond

func (a *app) statusCommand() *cobra.Command {
	var wait, all bool
	cmd := &cobra.Command{
		Use: "status", Short: "Show what Jarvis sees, and what waits for you", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			return a.connected(ctx, func(c *client.Client) error {
				if wait {
					if err := cmp.Or(a.awaitIndex(ctx, c), awaitServers(ctx, c)); err != nil {
						return err
					}
				}
				return show(ctx, a, c, wire.DaemonStatus, wire.None{}, func(s wire.Status) { a.drawStatus(s, all) })
			})
		},
	}
	cmd.Flags().BoolVar(&wait, "wait", false, "wait until the index is complete, and MCP servers have started or failed")
	cmd.Flags().BoolVar(&all, "all", false, "also list the settings that are at their defaults")
	return cmd
}

func (a *app) awaitIndex(ctx context.Context, c *client.Client) error {
	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(a.err.To), progressbar.OptionSetVisibility(a.err.IsScreen),
		progressbar.OptionSetDescription("Indexing"), progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false))
	defer bar.Clear() //nolint:errcheck // decoration
	for {
		index, err := client.Call(ctx, c, wire.IndexStatus, wire.None{})
		if err != nil || index.State == wire.Ready {
			return err
		}
		bar.ChangeMax(index.Files + 1)
		_ = bar.Set(max(index.Files-index.Pending, 0))
		time.Sleep(progressInterval)
	}
}

func awaitServers(ctx context.Context, c *client.Client) error {
	for {
		status, err := client.Call(ctx, c, wire.DaemonStatus, wire.None{})
		if err != nil || !slices.ContainsFunc(status.MCPServers, func(s wire.MCPStatus) bool { return s.State == wire.Starting && s.Restarts == 0 }) {
			return err
		}
		time.Sleep(progressInterval)
	}
}

func (a *app) drawServer(s wire.MCPStatus) {
	state := s.State
	if s.State == wire.Ready {
		state = text.Count(s.Tools, "tool")
	}
	if s.Restarts > 0 {
		state += ", after " + text.Count(s.Restarts, "restart")
	}
	a.row("MCP", fmt.Sprintf("%s: %s (%s)", s.Name, state, s.Source))
	if s.Fault != "" {
		a.row("", map[bool]string{true: "earlier, "}[s.State != wire.Failed]+s.Fault)
	}
}

func (a *app) drawStatus(s wire.Status, allSettings bool) {
	a.drawWorkspace(s.Workspace)
	index := fmt.Sprintf("%s: %s, %s", s.Index.State, text.Count(s.Index.Files, "file"), text.Count(s.Index.Symbols, "symbol"))
	if s.Index.Pending > 0 {
		index += fmt.Sprintf(", %d to go (answers are complete meanwhile)", s.Index.Pending)
	}
	a.row("Index", index)
	a.out.Model(s.Provider, s.Model)
	if s.Notice != "" {
		a.row("", s.Notice)
	}
	a.row("Approval", s.Approval)
	if s.Sandbox != "" {
		a.row("Sandbox", s.Sandbox+": "+s.SandboxReason)
	}
	for _, gap := range s.SandboxGaps {
		a.row("", "but "+gap)
	}
	for _, server := range s.MCPServers {
		a.drawServer(server)
	}
	a.row("Editors", cmp.Or(strings.Join(s.Editors, ", "), "none"))
	if len(s.Unsaved) > 0 {
		a.row("Unsaved", strings.Join(s.Unsaved, ", "))
	}
	a.row("Daemon", fmt.Sprintf("pid %d, version %s, %d MiB", s.Daemon.PID, s.Daemon.Version, s.Daemon.RSSBytes>>20))
	a.drawSettings(s.Settings, allSettings)
	for _, problem := range s.Problems {
		a.out.Printf("%s %s\n", a.out.Warn("Problem   "), render.Clean(problem))
	}
	for _, job := range s.Jobs {
		where := ""
		for _, port := range job.Ports {
			where += fmt.Sprint(", on localhost:", port)
		}
		a.row(fmt.Sprint("Job ", job.ID), fmt.Sprintf("%s%s (jarvis cancel --job %d)", text.Abridge(job.Command, render.MaxPreview), where, job.ID))
	}
	if len(s.Conversations)+len(s.Jobs) == 0 {
		a.out.Printf("\nNothing is running or waiting for you.\n")
	}
	for _, c := range s.Conversations {
		a.drawConversation(c)
	}
}

func (a *app) drawSettings(settings []wire.Setting, all bool) {
	label, defaults := "Settings", 0
	for _, s := range settings {
		if s.Source == "default" && !all {
			defaults++
			continue
		}
		a.out.Printf("%s %s = %s %s\n", a.out.Faint(fmt.Sprintf("%-10s", label)), s.Key, render.Clean(text.Abridge(cmp.Or(s.Value, `""`), render.MaxPreview)), a.out.Faint("("+render.Clean(s.Source)+")"))
		label = ""
	}
	if defaults > 0 {
		a.row(label, fmt.Sprintf("%d at their defaults, which --all lists", defaults))
	}
}

func (a *app) drawConversation(c wire.Conversation) {
	a.out.Printf("\n%s %s\n", a.out.Accent(c.ID), a.out.Strong(render.Clean(c.Title)))
	step := func(state, commands string) {
		a.out.Printf("  %s\n    %s\n", state, a.out.Faint("jarvis "+commands+" --conversation "+c.ID))
	}
	switch {
	case c.Approval != nil:
		preview := strings.ReplaceAll(strings.TrimSpace(render.Clean(c.Approval.Preview)), "\n", "\n      ")
		step(a.out.Warn("waits for approval of "+strings.TrimSuffix(render.Clean(c.Approval.Name+": "+c.Approval.Reason), " "))+"\n      "+preview, "approve|deny "+render.Clean(c.Approval.ID))
	case c.Question != nil:
		a.out.Question(*c.Question)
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
			state += "\n      " + render.Clean(prompt.Title)
		}
		step(state, map[bool]string{true: "cancel --queued", false: "run|cancel --queued"}[c.Running])
	}
	if c.Hunks > 0 {
		state := text.Count(c.Hunks, "hunk") + " to review in " + render.Clean(strings.Join(c.Paths, ", "))
		if c.Conflicts > 0 {
			state += a.out.Warn(" (" + text.Count(c.Conflicts, "conflict") + ")")
		}
		if c.Branch != nil && c.Branch.Left {
			state += a.out.Warn(", made on branch " + render.Clean(c.Branch.Name))
		}
		step(state+"\n  verify: "+a.out.Standing(c.Check), "diff|verify|accept|reject")
	}
}

func (a *app) workspaceCommand() *cobra.Command {
	return &cobra.Command{
		Use: "workspace", Short: "Show the root and its git state, without a daemon", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, root, err := a.locate()
			if err != nil {
				return err
			}
			workspace, err := daemon.Workspace(cmd.Context(), root)
			if err != nil {
				return err
			}
			return a.result(workspace, func() { a.drawWorkspace(workspace) })
		},
	}
}

func (a *app) drawWorkspace(w wire.Workspace) {
	a.row("Workspace", w.Root)
	if w.VCS != "git" {
		a.row("Git", "not a repository")
		return
	}
	state := "clean"
	if w.Dirty {
		state = "with uncommitted changes"
	}
	a.row("Git", fmt.Sprintf("%s at %.10s, %s", cmp.Or(w.Branch, "detached"), cmp.Or(w.Head, "no commit"), state))
}

func (a *app) row(label, value string) { a.out.Row(label, value) }
