package edit

import (
	"errors"
	"fmt"
	"slices"
	"sort"
)

// A locator finds the hunks of one patch, one after another.
type locator struct {
	*document
	drift int // how many lines below its stated place the last hunk was
	after int // the offset at which it ended
}

func (l *locator) locate(h Hunk, q quote) (match, error) {
	m, err := l.choose(h, q)
	if err != nil {
		return m, err
	}
	if l.after = m.end; h.line > 0 {
		l.drift = l.lineAt(m.start) - (h.line - 1)
	}
	return m, nil
}

func (l *locator) choose(h Hunk, q quote) (match, error) {
	stated, anchors := h.line-1+l.drift, l.findAnchors(h.anchors)
	if q.text == "" {
		return l.insertionPoint(h, q, stated, anchors)
	}
	if h.line > 0 {
		if m, ok := l.matchAtLine(q, stated); ok && (!h.atEnd || m.end == len(l.text)) {
			return m, nil
		}
	}
	from := 0
	if len(anchors) > 0 {
		from = l.starts[anchors[0]]
	}
	matches, err := l.find(q, from)
	if err != nil {
		return match{}, err
	}
	if h.atEnd {
		matches = prefer(matches, func(m match) bool { return m.end == len(l.text) })
	}
	if len(anchors) > 0 {
		matches = l.firstAfterEach(anchors, matches)
	}
	if h.inOrder {
		matches = prefer(matches, func(m match) bool { return m.start >= l.after })
	}
	if len(matches) > 1 {
		matches = l.preferIdentical(q, matches)
	}
	if len(matches) > 1 && h.line > 0 {
		matches = l.preferNearest(matches, stated)
	}
	if len(matches) > 1 {
		return match{}, fmt.Errorf("matches %s; add context lines", l.listLines(matches))
	}
	return matches[0], nil
}

// matchAtLine tries the place that a hunk states, which spares most hunks a search.
func (l *locator) matchAtLine(q quote, index int) (match, bool) {
	end := index + len(q.lines) - 1
	if index < 0 || index >= len(l.lines) || end > len(l.lines) {
		return match{}, false
	}
	m, ok := l.compare(q, span{l.starts[index], l.starts[end]})
	return m, ok && (m.forgiven == 0 || len(l.findStrict(q, 0)) == 0)
}

// preferNearest narrows matches to the one nearest the stated line.
// A model's numbers are guesses, so the nearest must be so by far.
func (l *locator) preferNearest(matches []match, stated int) []match {
	const byFar = 4
	distance := func(m match) int { return max(l.lineAt(m.start)-stated, stated-l.lineAt(m.start)) }
	next := sort.Search(len(matches), func(i int) bool { return l.lineAt(matches[i].start) >= stated })
	near := slices.Clone(matches[max(next-2, 0):min(next+2, len(matches))])
	slices.SortFunc(near, func(a, b match) int { return distance(a) - distance(b) })
	if distance(near[0])*byFar < distance(near[1]) {
		return near[:1]
	}
	return matches
}

// insertionPoint places a hunk that quotes nothing.
func (l *locator) insertionPoint(h Hunk, q quote, stated int, anchors []int) (match, error) {
	var index int
	switch {
	case len(l.lines) == 0:
	case h.line > 0 && 0 <= stated && stated <= len(l.lines):
		index = stated
	case h.atEnd || h.inOrder && h.line == 0 && len(h.anchors) == 0:
		index = len(l.lines)
	case len(anchors) == 1:
		index = anchors[0] + 1
	default:
		return match{}, errors.New("only adds lines, and names no one place in the file for them; add context lines")
	}
	same, _ := fitScale(nil, false, q.step)
	return match{span: span{l.starts[index], l.starts[index]}, scale: same}, nil
}

// findAnchors returns, in order, the lines that a stack of anchors could mean:
// each anchor is the first line of its kind after any that the one before could mean.
func (l *locator) findAnchors(anchors []string) []int {
	var found []int
	for depth, anchor := range anchors {
		lines := l.linesLike(anchor)
		if depth == 0 {
			found = lines
			continue
		}
		var inner []int
		for _, outer := range found {
			if i := sort.SearchInts(lines, outer+1); i < len(lines) {
				inner = append(inner, lines[i])
			}
		}
		found = slices.Compact(inner)
	}
	return found
}

// linesLike returns the lines that are anchor, or else those that hold it, as "def f(x):" does "def f".
func (l *locator) linesLike(anchor string) []int {
	var whole, partial []int
	for _, s := range l.loose().search(looseView(anchor).text) {
		switch index := l.lineAt(s.start); {
		case s.end-s.start == len(l.lines[index].body):
			whole = append(whole, index)
		case !l.splitsWord(s.start) && !l.splitsWord(s.end):
			partial = append(partial, index)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return slices.Compact(partial)
}

// firstAfterEach narrows matches to the first that each anchor leads to. A hunk may quote its own anchor.
func (l *locator) firstAfterEach(anchors []int, matches []match) []match {
	var firsts []match
	for _, anchor := range anchors {
		if i := sort.Search(len(matches), func(i int) bool { return matches[i].end > l.starts[anchor] }); i < len(matches) {
			firsts = append(firsts, matches[i])
		}
	}
	return slices.Compact(firsts)
}
