package edit

import (
	"strings"

	"jarvis/agent/internal/align"
)

// A change replaces lines[start:end] with other lines.
type change struct {
	start, end int
	added      []string
}

// splice applies changes, which are in order and do not overlap.
func splice(lines []string, changes []change) string {
	var out []string
	copied := 0
	for _, c := range changes {
		out = append(append(out, lines[copied:c.start]...), c.added...)
		copied = c.end
	}
	return strings.Join(append(out, lines[copied:]...), "")
}

// changesBetween returns what turns the old lines into the next, line endings aside.
func changesBetween(old, next []string) []change {
	bare := func(lines []string) []string {
		trimmed := make([]string, len(lines))
		for i := range lines {
			trimmed[i] = withoutEnding(lines[i])
		}
		return trimmed
	}
	var changes []change
	start, from := 0, 0
	keep := func(i, j int) {
		if start < i || from < j {
			changes = append(changes, change{start, i, next[from:j]})
		}
		start, from = i+1, j+1
	}
	align.Shared(bare(old), bare(next), keep)
	keep(len(old), len(next))
	return changes
}
