package prompt

import (
	"slices"
	"strings"
	"unicode"

	"jarvis/agent/skill"
	"jarvis/index/text"
)

// With many skills, each description is cut so that the list stays near this size.
const skillListBytes, shortestDescription = 12 << 10, 60

// Skills lists those that the model may load, for the end of the system prompt.
func Skills(skills []skill.Skill) string {
	list, share := "", max(skillListBytes/max(len(skills), 1), shortestDescription)
	for _, s := range skills {
		if !s.OnlyByUser {
			list += "- " + s.Name + ": " + text.Abridge(s.Description, share) + "\n"
		}
	}
	if list == "" {
		return ""
	}
	return "\n\nThe user has these skills, each of which says how they want one kind of task done. When one fits, get it with skill_load before you begin.\n" + list
}

// CalledSkills loads those that a prompt calls for: as $NAME anywhere, or as /NAME at its start.
func CalledSkills(skills []skill.Skill, said string) (loaded string) {
	var names []string
	for i, word := range strings.Fields(said) {
		word = strings.TrimLeft(word, "(`\"'")
		if strings.HasPrefix(word, "$") || i == 0 && strings.HasPrefix(word, "/") {
			names = append(names, strings.TrimRightFunc(word[1:], func(r rune) bool { return unicode.IsPunct(r) || r == '`' }))
		}
	}
	for _, s := range skills {
		if slices.Contains(names, s.Name) {
			loaded += "\nThe prompt calls for a skill, which you need not load again. " + s.Load()
		}
	}
	return loaded
}
