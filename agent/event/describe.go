package event

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// Subject returns the argument that best says what a call is about, or "".
func (c Call) Subject() string {
	var arguments map[string]any
	if json.Unmarshal(c.Arguments, &arguments) == nil {
		for _, key := range []string{"command", "pattern", "name", "query", "url", "path", "revision", "title", "action"} {
			if value, ok := arguments[key].(string); ok && value != "" {
				return value
			}
		}
	}
	return ""
}

// The log's JSON escapes these, which is hard to read, costs tokens and teaches a model to do the same.
var asWritten = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// Written returns the arguments as a model would write them.
func (c Call) Written() string { return asWritten.Replace(string(c.Arguments)) }

// The forms of an approval's preview.
const (
	CommandForm = "command"
	DiffForm    = "diff"
	RequestForm = "request" // what a host or another program would be sent
)

// Form says what the preview is. It goes by the name, since the text of a request could pass for a diff.
func (r ApprovalRequest) Form() string {
	switch r.Name {
	case "shell.exec":
		return CommandForm
	case "fs.edit", "fs.patch", "fs.write", ShellChanges, DraftAccept, TeamJoin:
		return DiffForm
	}
	return RequestForm
}

// Checklist writes a plan as Markdown.
func (p PlanUpdate) Checklist() string {
	var list strings.Builder
	for _, item := range p.Items {
		box, note := "[ ]", ""
		switch item.Status {
		case Completed:
			box = "[x]"
		case InProgress, Cancelled, Blocked:
			note = " (" + strings.ReplaceAll(item.Status, "_", " ") + ")"
		}
		list.WriteString(strings.Repeat("  ", item.Depth) + "- " + box + " " + item.Label() + note + "\n")
	}
	return list.String()
}

// IsTeamAtWork reports whether the plan is a team's that has not finished, and so changes often.
func (p PlanUpdate) IsTeamAtWork() bool {
	return len(p.Items) > 0 && p.Items[0].Agent == Orchestrator && p.Items[0].Status == InProgress
}

// Label gives an item's agent, if it has one, and its title, on one line.
func (i PlanItem) Label() string {
	return strings.TrimPrefix(i.Agent+": "+strings.Join(strings.Fields(i.Title), " "), ": ")
}

// Summary gives the counts in one line.
func (u Usage) Summary() string {
	summary := fmt.Sprintf("%d tokens in", u.InputTokens)
	if u.CachedTokens > 0 {
		summary += fmt.Sprintf(" (%d%% cached)", 100*u.CachedTokens/max(u.InputTokens, 1))
	}
	summary += fmt.Sprintf(", %d out", u.OutputTokens)
	if u.CostUSD > 0 {
		summary += fmt.Sprintf(", $%.4f", u.CostUSD)
	}
	return summary
}

// Summary gives the wait, then its cause.
func (r Retry) Summary() string {
	wait := (time.Duration(r.WaitMS) * time.Millisecond).Round(100 * time.Millisecond)
	return fmt.Sprintf("retry %d of %d in %s: %s", r.Attempt, r.Of, wait, r.Message)
}
