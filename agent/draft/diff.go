package draft

import (
	"sort"

	"jarvis/agent/internal/align"
	"jarvis/index/text"
)

// A change says that old[start:end] became new[from:to].
type change struct{ start, end, from, to int }

// diff returns the changes between two lists of lines, in order and never touching.
func diff(old, next []string) []change {
	var changes []change
	var at change
	keep := func(oldLine, newLine int) {
		if at.end, at.to = oldLine, newLine; at.start < at.end || at.from < at.to {
			changes = append(changes, at)
		}
		at = change{start: oldLine + 1, from: newLine + 1}
	}
	align.Shared(old, next, keep)
	keep(len(old), len(next))
	return slide(changes, old, next)
}

// slide moves each insertion and deletion as far down as repeated lines allow,
// so that the same edit has the same place whatever else changed.
func slide(changes []change, old, next []string) []change {
	var slid []change
	for i := 0; i < len(changes); i++ {
		c := changes[i]
		for c.end < len(old) && (c.start == c.end && next[c.from] == old[c.end] || c.from == c.to && old[c.start] == old[c.end]) {
			c = change{c.start + 1, c.end + 1, c.from + 1, c.to + 1}
			if i+1 < len(changes) && changes[i+1].start == c.end {
				i++
				c.end, c.to = changes[i].end, changes[i].to
			}
		}
		slid = append(slid, c)
	}
	return slid
}

// Follow returns a function that says where a line of old, counted from 0, is
// in current. A line that was changed is at the start of what replaced it.
func Follow(old, current string) func(line int) int {
	var changes []change
	if old != current {
		changes = diff(text.Lines(old), text.Lines(current))
	}
	return func(line int) int {
		at := sort.Search(len(changes), func(i int) bool { return line < changes[i].start }) - 1
		if at < 0 {
			return line
		}
		c := changes[at]
		if line < c.end {
			return c.from + min(line-c.start, max(c.to-c.from-1, 0))
		}
		return line + c.to - c.end
	}
}
