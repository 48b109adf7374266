// Package phrase puts events into the words that every door, and the model, is shown.
// It is apart from them because their types are a public API, and wording is not.
package phrase

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"jarvis/agent/event"
)

// Status returns a status as people read it.
func Status(status string) string { return strings.ReplaceAll(status, "_", " ") }

// Subject returns the argument that best says what a call is about, or "".
func Subject(c event.Call) string {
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

// Arguments returns the arguments as a model would write them.
func Arguments(c event.Call) string { return asWritten.Replace(string(c.Arguments)) }

// Message says it in one line.
func Message(m event.AgentMessage) string {
	said := m.Payload.Text
	if len(m.Payload.Reasons) > 0 {
		said = m.Payload.Reasons[0]
	}
	line, _, _ := strings.Cut(strings.TrimSpace(said), "\n")
	return m.From + " → " + m.To + ", " + Status(m.Kind) + ": " + line
}

// Checks gives the status in one line, with the commands that it rests on.
func Checks(r event.CheckResult) string {
	var parts []string
	for _, c := range r.Checks {
		switch {
		case c.Status == r.Status || r.Status == event.OutOfDate:
			parts = append(parts, c.Command)
		case c.Status != event.Passed:
			parts = append(parts, Status(c.Status)+": "+c.Command)
		}
	}
	if r.Note != "" {
		parts = append(parts, r.Note)
	}
	return strings.TrimSuffix(Status(r.Status)+" ("+strings.Join(parts, "; ")+")", " ()")
}

// Failure gives the test's name, if there is one, and the message.
func Failure(f event.Failure) string { return strings.Trim(f.Test+": "+f.Message, ": ") }

// Step gives an item's agent, if it has one, and its title, on one line.
func Step(i event.PlanItem) string {
	return strings.TrimPrefix(i.Agent+": "+strings.Join(strings.Fields(i.Title), " "), ": ")
}

// Checklist writes a plan as Markdown.
func Checklist(p event.PlanUpdate) string {
	var list strings.Builder
	for _, item := range p.Items {
		box, note := "[ ]", ""
		switch item.Status {
		case event.Completed:
			box = "[x]"
		case event.InProgress, event.Cancelled, event.Blocked:
			note = " (" + Status(item.Status) + ")"
		}
		list.WriteString(strings.Repeat("  ", item.Depth) + "- " + box + " " + Step(item) + note + "\n")
	}
	return list.String()
}

// Recollection gives it as a list shows it.
func Recollection(r event.Recollection) string {
	line := r.Kind + " " + r.ID + ": " + r.Title
	if r.Doubtful {
		line += " (doubtful)"
	}
	return line
}

// Reflection gives it in one line.
func Reflection(r event.Reflection) string {
	parts := []string{(time.Duration(r.DurationMS) * time.Millisecond).Round(100 * time.Millisecond).String(), fmt.Sprint("requests ", r.Requests)}
	names := []string{"failed calls", "edits of its own edits", "failed checks", "sent back", "steered"}
	for i, n := range []int{r.Rework.FailedCalls, r.Rework.Reedits, r.Rework.FailedChecks, r.Rework.SentBack, r.Rework.Steered} {
		if n > 0 {
			parts = append(parts, fmt.Sprint(names[i], " ", n))
		}
	}
	return strings.Join(parts, ", ")
}

// Retry gives the wait, then its cause.
func Retry(r event.Retry) string {
	wait := (time.Duration(r.WaitMS) * time.Millisecond).Round(100 * time.Millisecond)
	return fmt.Sprintf("retry %d of %d in %s: %s", r.Attempt, r.Of, wait, r.Message)
}

// Todo gives a todo as a list shows it.
func Todo(t event.Todo) string { return t.ID + " [" + t.Status + "] " + t.Title }

// Usage gives the counts in one line.
func Usage(u event.Usage) string {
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

// IsTeamAtWork reports whether the plan is a team's that has not finished, and so changes often.
func IsTeamAtWork(p event.PlanUpdate) bool {
	return len(p.Items) > 0 && p.Items[0].Agent == event.Orchestrator && p.Items[0].Status == event.InProgress
}
