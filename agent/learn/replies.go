package learn

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"jarvis/agent/internal/lazy"
	"jarvis/agent/skill"
)

var (
	labelPattern     = lazy.Pattern(`(?im)^[\s#*\d.-]*(goal|decisions|execution|collaboration|tools|lesson|rule)[* ]*[:：]\**`)
	notInNamePattern = lazy.Pattern(`[^a-z0-9]+`)
)

// readAnalysis takes a reply with no labels as the lesson.
func readAnalysis(reply string, s Settings) (a Analysis, lesson string) {
	fields := map[string]*string{"goal": &a.Goal, "decisions": &a.Decisions, "execution": &a.Execution, "collaboration": &a.Collaboration, "tools": &a.Tools, "lesson": &lesson, "rule": &a.Rule}
	labels := labelPattern().FindAllStringSubmatchIndex(reply, -1)
	for i, label := range labels {
		end := len(reply)
		if i+1 < len(labels) {
			end = labels[i+1][0]
		}
		field, said := fields[strings.ToLower(reply[label[2]:label[3]])], reply[label[1]:end]
		if field == &a.Rule { // it comes last, and a farewell may follow
			said, _, _ = strings.Cut(strings.TrimSpace(said), "\n")
		}
		*field = s.safeLine(said, 2*maxLine)
	}
	if isNone(a.Rule) {
		a.Rule = ""
	}
	if len(labels) == 0 {
		lesson = s.safeLine(reply, 2*maxLine)
	}
	return a, lesson
}

// isNone reports whether a model has declined. The first clause decides, since "None of the handlers may print" is a rule.
func isNone(reply string) bool {
	clauses := strings.FieldsFunc(strings.ToLower(reply), func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' && r != '/' })
	clauses = slices.DeleteFunc(clauses, func(clause string) bool { return strings.TrimSpace(clause) == "" })
	if len(clauses) == 0 {
		return true
	}
	first := strings.TrimSpace(clauses[0])
	starts := []string{"none needed", "none stated", "none given", "none applies", "no rule", "no preference", "not applicable"}
	return slices.Contains([]string{"none", "n/a", "无", "没有"}, first) || slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(first, start) })
}

func (s Settings) takeSkill(m *Memory, reply string) error {
	const maxSkill = 3000
	if before, rest, found := strings.Cut(reply, "---"); found { // it may be fenced, or introduced
		if reply = "---" + rest; strings.Contains(before, "```") {
			reply = strings.TrimSuffix(reply, "```")
		}
	}
	written, err := skill.Parse(reply, m.Name)
	if err != nil || written.Body == "" {
		return errors.New("the model's reply was no SKILL.md")
	}
	name := strings.Trim(notInNamePattern().ReplaceAllString(strings.ToLower(s.safeLine(written.Name, maxLine)), "-"), "-")
	m.Name, m.Description, m.Text = cmp.Or(name, m.Name), s.safeLine(written.Description, 2*maxLine), s.safe(written.Body, maxSkill)
	return nil
}

func (s Settings) takePreference(m *Memory, reply string) error {
	if isNone(reply) {
		m.Withdrawn = "a model saw no preference in its cases"
	} else {
		m.Text = s.safeLine(reply, maxLine)
	}
	return nil
}
