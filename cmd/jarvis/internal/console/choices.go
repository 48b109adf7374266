package console

import (
	"regexp"
	"slices"
	"strings"
)

// Choices are the letters that answer a question, and those of them that take a reason, with commas between.
type Choices struct{ All, Reasoned string }

var afterKey = regexp.MustCompile(`[\s\pZ,:，：]+`) // as in "no, use make"

// Parse returns no key for a line that is no answer. A sentence that begins with "a" must not pass for one.
func (c Choices) Parse(line string) (key, reason string) {
	key = strings.TrimSpace(line)
	if at := afterKey.FindStringIndex(key); at != nil {
		key, reason = key[:at[0]], key[at[1]:]
	}
	if key = strings.ToLower(key); key == "yes" || key == "no" {
		key = key[:1]
	}
	offered := c.All
	if reason != "" {
		offered = c.Reasoned
	}
	if !slices.Contains(strings.Split(offered, ","), key) {
		return "", ""
	}
	return key, reason
}

// Valid reports whether a line is an answer.
func (c Choices) Valid(line string) bool {
	key, _ := c.Parse(line)
	return key != ""
}
