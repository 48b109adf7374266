package event

import (
	"encoding/json"
	"strings"
)

// Subject returns the argument that best says what a call is about, or "".
func (c Call) Subject() string {
	var arguments map[string]any
	if json.Unmarshal(c.Arguments, &arguments) == nil {
		for _, key := range []string{"command", "pattern", "name", "query", "path", "revision"} {
			if value, ok := arguments[key].(string); ok && value != "" {
				return value
			}
		}
	}
	return ""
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
		list.WriteString("- " + box + " " + strings.Join(strings.Fields(item.Title), " ") + note + "\n")
	}
	return list.String()
}
