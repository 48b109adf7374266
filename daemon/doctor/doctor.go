// Package doctor checks that Jarvis can work here, and gives a remedy for each fault.
//
// It needs no running daemon, and goes on past a fault as far as it can.
package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"jarvis/agent/shadow"
	"jarvis/daemon/client"
	"jarvis/daemon/config"
	"jarvis/lsp/wire"
)

// A Finding is the outcome of one check.
type Finding struct {
	Check  string `json:"check"`
	Status string `json:"status"`
	Detail string `json:"detail"` // unless it is OK, with the remedy
}

// The statuses of a finding.
const (
	OK      = "ok"
	Warning = "warning"
	Failed  = "failed"
	Skipped = "skipped"
)

// An Examination says what to check. Its Client's Workspace is filled in.
type Examination struct {
	Source config.Source
	Clues  config.Clues
	Client client.Options
	Report func([]Finding) // hears findings as they are made; those that come together differ only in their check

	said []string
}

func (e *Examination) report(f Finding) {
	e.said = append(e.said, f.Detail)
	e.Report([]Finding{f})
}

// Run makes every check, and one small request to the model.
func (e *Examination) Run(ctx context.Context) {
	root, rootErr := config.FindWorkspace(e.Source, e.Clues)
	settings, err := config.Load(e.Source, root)
	switch {
	case err != nil:
		e.report(Finding{"settings", Failed, err.Error()})
		e.skip("the settings do not load", "key", "model", "tools", "store", "sandbox", "watching", "health")
		return
	case settings.Untrusted != "":
		e.report(Finding{"settings", Warning, settings.Untrusted + " is not in effect; read it, then run `jarvis trust`"})
	default:
		e.report(Finding{"settings", OK, "they load; `jarvis status` shows where each comes from"})
	}
	e.checkModel(ctx, settings)
	if e.Client.Workspace = root; rootErr != nil {
		e.skip(rootErr.Error(), "store", "sandbox", "watching", "health")
		return
	}
	e.checkDaemon(ctx)
}

func (e *Examination) skip(why string, checks ...string) {
	var skipped []Finding
	for _, check := range checks {
		skipped = append(skipped, Finding{check, Skipped, why})
	}
	e.Report(skipped)
}

func (e *Examination) checkDaemon(ctx context.Context) {
	status, health, err := e.ask(ctx)
	if err != nil {
		e.report(Finding{"store", Failed, err.Error()})
		e.skip("the daemon does not answer", "sandbox", "watching", "health")
		return
	}
	e.report(Finding{"store", OK, fmt.Sprintf("the daemon (pid %d) can read it", status.Daemon.PID)})
	e.report(sandbox(status))
	e.report(watching(status.Index))
	for _, problem := range status.Problems {
		if !slices.Contains(e.said, problem) {
			e.report(Finding{"workspace", Warning, problem})
		}
	}
	e.report(scores(health))
}

// ask reads the store, so it fails if that does.
func (e *Examination) ask(ctx context.Context) (status wire.Status, health wire.Health, err error) {
	c, err := client.Connect(ctx, e.Client)
	if err != nil {
		return status, health, err
	}
	defer c.Close()
	if health, err = client.Call(ctx, c, wire.HealthGet, wire.None{}); err == nil {
		status, err = client.Call(ctx, c, wire.DaemonStatus, wire.None{})
	}
	return status, health, err
}

func sandbox(s wire.Status) Finding {
	const remedy = "; install bubblewrap 0.11 or later, allow user namespaces, and leave [tools].sandbox at auto"
	detail := s.Sandbox + ": " + strings.Join(append([]string{s.SandboxReason}, s.SandboxGaps...), "; but ")
	switch shadow.Kind(s.Sandbox) {
	case "":
		return Finding{"sandbox", Failed, s.SandboxReason}
	case shadow.None:
		return Finding{"sandbox", Warning, detail + remedy}
	}
	return Finding{"sandbox", OK, detail}
}

func watching(index wire.IndexState) Finding {
	if index.WatchFault != "" {
		return Finding{"watching", Failed, index.WatchFault}
	}
	detail := fmt.Sprintf("%d watches in use", index.Watches)
	written, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches") // only Linux has this limit
	limit, err := strconv.Atoi(strings.TrimSpace(string(written)))
	switch {
	case err != nil:
		return Finding{"watching", OK, detail}
	case index.Watches > limit/2: // editors watch the same folders
		return Finding{"watching", Warning, fmt.Sprintf("%s, of %d for all your programs; raise fs.inotify.max_user_watches with sysctl", detail, limit)}
	}
	return Finding{"watching", OK, fmt.Sprintf("%s, of %d", detail, limit)}
}
