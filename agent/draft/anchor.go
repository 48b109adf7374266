package draft

import (
	"slices"
	"strings"
	"sync"
)

// Code repeats itself, so a diff may pair a hunk's lines with their like in another function.
// What tells the two apart is the hunk's anchor: the nearest line at or above it that occurs only once.

// landmarks are a text's lines, and how often each occurs.
type landmarks struct {
	lines  []string
	counts func() map[string]int
}

func newLandmarks(lines []string) landmarks {
	return landmarks{lines, sync.OnceValue(func() map[string]int {
		counts := make(map[string]int, len(lines))
		for _, line := range lines {
			counts[line]++
		}
		return counts
	})}
}

// anchorOf returns the place of a hunk's anchor, or -1. Past some distance, a line says nothing of the hunk.
func (l landmarks) anchorOf(h Hunk) int {
	const reach = 200
	for at := h.End - 1; at >= max(h.Start-reach, 0); at-- {
		if l.counts()[l.lines[at]] == 1 {
			return at
		}
	}
	return -1
}

func (l landmarks) isAnchorOf(h Hunk, line string) bool {
	at := l.anchorOf(h)
	return at >= 0 && l.lines[at] == line
}

// lostAnchor returns the hunk's anchor if the changes moved it away, or removed it along with the like of the hunk's lines.
func (h Hunk) lostAnchor(before, after landmarks, changes []change) string {
	first := min(h.Start, h.End-1) // an insertion goes by the line before it
	at := before.anchorOf(h)
	if at < 0 || at >= first {
		return ""
	}
	near := touching(changes, at, at+1)
	i := slices.IndexFunc(near, func(c change) bool { return c.start <= at && at < c.end })
	if i < 0 {
		return ""
	}
	removed := before.lines[near[i].start:min(near[i].end, first)]
	if after.counts()[before.lines[at]] > 0 || strings.Contains("\n"+join(removed), "\n"+join(before.lines[first:h.End])) {
		return before.lines[at]
	}
	return ""
}
