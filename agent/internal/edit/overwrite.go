package edit

import (
	"strings"

	"jarvis/index/text"
)

// Overwrite returns replacement with the line endings of the content that it
// replaces, and with a final newline only if that had one.
func Overwrite(content, replacement string) string {
	if content == "" || replacement == "" {
		return replacement
	}
	if !strings.Contains(content, "\n") {
		return withoutEnding(replacement)
	}
	d := newDocument(content)
	old, next := text.Lines(d.text), text.Lines(terminated(replacement, "\n"))
	changes := changesBetween(old, next)
	for _, c := range changes {
		for i, added := range c.added {
			c.added[i] = withoutEnding(added) + d.endingFor(d.lines[c.start:c.end], i)
		}
	}
	return withFinalNewline(splice(old, changes), d.finalNewline)
}
