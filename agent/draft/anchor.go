package draft

import (
	"slices"
	"strings"
	"sync"
)

// Code repeats itself, so a diff may pair a hunk's lines with their like in another function.
// What tells the two apart is the hunk's anchor: the nearest line at or above it that occurs only once.

// Past this many lines, one says nothing of a hunk.
const anchorReach = 200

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

// anchorOf returns the place of a hunk's anchor, or -1.
func (l landmarks) anchorOf(h Hunk) int {
	for at := h.End - 1; at >= max(h.Start-anchorReach, 0); at-- {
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

// addedLines returns the lines that some changes bring.
func addedLines(changes []change, lines []string) map[string]bool {
	added := map[string]bool{}
	for _, c := range changes {
		for _, line := range lines[c.from:c.to] {
			added[line] = true
		}
	}
	return added
}

// lostAnchor returns the hunk's anchor if the changes moved it away, or removed it along with the like of the hunk's lines.
func (h Hunk) lostAnchor(before landmarks, changes []change, added map[string]bool) string {
	first := max(min(h.Start, h.End-1), 0) // an insertion goes by the line before it
	for _, c := range touching(changes, first-anchorReach, first) {
		removed := before.lines[max(c.start, first-anchorReach):max(min(c.end, first), c.start, first-anchorReach)]
		hadItsLike := strings.Contains("\n"+join(removed), "\n"+join(before.lines[first:h.End]))
		if !hadItsLike && !slices.ContainsFunc(removed, func(line string) bool { return added[line] }) {
			continue // which spares counting the lines
		}
		if at := before.anchorOf(h); c.start <= at && at < min(c.end, first) && (hadItsLike || added[before.lines[at]]) {
			return before.lines[at]
		}
	}
	return ""
}
