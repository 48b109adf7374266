package render

import (
	"fmt"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/phrase"
)

func (t *Terminal) plan(plan event.PlanUpdate) {
	t.Printf("%s\n", strings.Join(t.PlanLines(plan), "\n"))
}

// PlanLines lays a plan out as a checklist, and a team's as a tree.
func (t *Terminal) PlanLines(plan event.PlanUpdate) (lines []string) {
	if plan.Items != nil {
		lines = append(lines, t.Accent("• plan"))
	}
	for _, item := range plan.Items {
		style := fmt.Sprint
		switch item.Status {
		case event.InProgress:
			style = t.Strong
		case event.Completed, event.Cancelled:
			style = t.Faint
		}
		indent := strings.Repeat("  ", item.Depth+1)
		rows := []string{strings.TrimSpace(Clean(phrase.Checklist(event.PlanUpdate{Items: []event.PlanItem{item}})))}
		const box = len("- [ ] ")
		if t.Columns != nil {
			rows = Wrap(rows[0], max(t.Columns()-len(indent)-box, minColumns))
		}
		for _, row := range Hang(indent, indent+strings.Repeat(" ", box), rows) {
			lines = append(lines, style(row))
		}
	}
	return lines
}
