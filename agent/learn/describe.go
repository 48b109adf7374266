package learn

import (
	"fmt"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/index/text"
)

// A sheet is lines with labels. One with nothing to say is left out.
type sheet struct{ strings.Builder }

func (s *sheet) add(label string, values ...string) {
	if value := strings.Join(values, "; "); value != "" {
		fmt.Fprintf(&s.Builder, "- %s: %s\n", label, value)
	}
}

// facts describes a task, with what matters most first, since a budget may cut it.
func (m *Memory) facts() string {
	var s sheet
	r := m.Record
	s.add("Outcome", strings.TrimSuffix(phrase.Status(r.Outcome)+", rated "+r.Rating, ", rated "))
	s.add("The user said", r.Feedback)
	s.add("Their reasons for refusing", r.Reasons...)
	s.add("Lesson", m.Text)
	for _, rewrite := range m.Rewrites {
		s.add("Afterwards", rewrite.describe())
	}
	s.add("Changes taken in", r.Files...)
	s.add("Changes refused in", r.Refused...)
	s.add("Decided", r.Decisions...)
	s.add("Checks", r.Checks)
	s.add("Steps", r.Steps...)
	return s.String()
}

// brief is what a model is told of a memory.
func (l *Library) brief(e *entry, state string) string {
	if now := l.entry(e.ID); now.Kind == e.Kind { // its code may just have been followed
		e = now
	}
	doubt := map[string]string{Doubtful: " Its code has changed much since, so doubt it."}[state]
	switch e.Kind {
	case event.Preference:
		return "A preference of the user's: " + e.Text + "\n"
	case event.Skill:
		l.mu.Lock()
		defer l.mu.Unlock()
		return "A skill for this kind of task, made from earlier ones. Follow it, and do not ask again what it settles." + doubt + "\n" + l.skillFile(e)
	case event.Lesson:
		return "A like task that went wrong; do not repeat it." + doubt + "\n- Task: " + text.Abridge(e.Record.Task, maxLine) + "\n" + e.facts()
	}
	return "A like task." + doubt + "\n- Task: " + text.Abridge(e.Record.Task, maxLine) + "\n" + e.facts()
}

// detail is all that a user is shown of a memory, in Markdown. The caller is reading.
func (l *Library) detail(e *entry) string {
	var s sheet
	switch e.Kind {
	case event.Skill:
		return l.skillFile(e)
	case event.Preference:
		s.add("Preference", e.Text)
		for _, said := range l.evidence(e) {
			s.add("Seen", said)
		}
	default:
		s.add("Task", strings.Join(strings.Fields(e.Record.Task), " "))
		s.WriteString(e.facts())
		a := e.Analysis
		for _, part := range [][2]string{{"Goal", a.Goal}, {"Decisions", a.Decisions}, {"Execution", a.Execution}, {"Collaboration", a.Collaboration}, {"Tools", a.Tools}, {"Rule", a.Rule}} {
			s.add(part[0], part[1])
		}
		if e.Record.Effort.Outcome != "" {
			s.add("Effort", phrase.Reflection(e.Record.Effort))
		}
		var places []string
		for _, a := range e.Anchors {
			places = append(places, strings.TrimSpace(a.Path+" "+a.Symbol))
		}
		s.add("Tied to", places...)
	}
	if e.Usage != (event.Usage{}) {
		s.add("Wording it took", phrase.Usage(e.Usage))
	}
	return s.String()
}
