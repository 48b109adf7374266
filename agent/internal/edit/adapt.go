package edit

import (
	"slices"
	"strings"

	"jarvis/agent/internal/align"
)

// adapt returns changes to a quote as changes to the lines that it matched,
// written as the file would have them, and all that it took to get there.
func (d *document) adapt(q quote, m match, changes []change) ([]change, looseness) {
	actual := cutLines(d.fragment(m))
	first := d.lineAt(m.start)
	midLine := first < len(d.lines) && m.start > d.margin(first)
	reindent, spellings := d.indenter(q, m, actual, midLine), lineSpellings(q.lines, actual)

	forgiven, adapted := m.forgiven, slices.Clone(changes)
	for n, c := range changes {
		quoted, removed, added := q.lines[c.start:c.end], actual[c.start:c.end], cutLines(c.added)
		bodies := respell(quoted, removed, added)
		adapted[n].added = make([]string, len(added))
		for i, typed := range added {
			l := line{typed.indent, bodies[i], typed.trail, d.endingFor(removed, i)}
			if moved, ok := spellings[typed.body]; ok && l.body == typed.body {
				l.body = moved
			}
			if len(added) == len(removed) && typed.body != "" && typed.trail == quoted[i].trail {
				l.trail = removed[i].trail
			}
			if startsLine := !midLine || c.start+i > 0; startsLine && typed.indent+typed.body != "" {
				l.indent = reindent(typed.indent)
			}
			if l.indent != typed.indent {
				forgiven |= indentation
			}
			adapted[n].added[i] = withEnding(l.indent+l.body+l.trail, l.ending)
		}
	}
	return adapted, forgiven
}

// indenter returns a function that gives the file's form of a new line's indent.
func (d *document) indenter(q quote, m match, actual []line, midLine bool) func(string) string {
	tabs := d.indentsWithTabs(m.span)
	// A quote that matched as it is may still have had no indent to get wrong.
	if _, spaces := countIndents(actual); m.forgiven&indentation == 0 && (!tabs || q.keepSpaces || spaces > 0) {
		return func(indent string) string { return indent }
	}
	seen := map[string]string{}
	for i, quoted := range q.lines {
		if quoted.body != "" && (i > 0 || !midLine) {
			seen[quoted.indent] = actual[i].indent
		}
	}
	return func(indent string) string {
		if own, ok := seen[indent]; ok {
			return own
		}
		if m.forgiven&indentation == 0 && strings.Trim(indent, " ") != "" {
			return indent
		}
		return m.scale.convert(indent, tabs)
	}
}

// lineSpellings maps the body of each quoted line to the file's, for lines that
// the edit moves. A body that the file spells in two ways maps to itself.
func lineSpellings(quoted, actual []line) map[string]string {
	spellings := map[string]string{}
	for i, l := range quoted {
		if known, ok := spellings[l.body]; ok && known != actual[i].body {
			spellings[l.body] = l.body
		} else {
			spellings[l.body] = actual[i].body
		}
	}
	return spellings
}

// respell returns the bodies of the added lines, with the file's own bytes
// for whatever they carry over from the quoted ones.
func respell(quoted, actual, added []line) []string {
	if joinBodies(quoted) == joinBodies(actual) {
		return strings.Split(joinBodies(added), "\n")[1:]
	}
	old, own, next := tokens(joinBodies(quoted)), tokens(joinBodies(actual)), tokens(joinBodies(added))
	respelt := slices.Clone(next)
	align.Shared(old, next, func(i, j int) {
		// Among all new neighbours, a quotation mark is the same only by chance.
		// Newlines enclose both texts, so any other token has neighbours.
		if old[i] != own[i] && (old[i] == "\uFFFD" || old[i-1] == next[j-1] || old[i+1] == next[j+1]) {
			respelt[j] = own[i]
		}
	})
	return strings.Split(strings.Join(respelt, ""), "\n")[1:]
}

// joinBodies returns the bodies of lines, with a newline on both sides of each.
func joinBodies(lines []line) string {
	var joined strings.Builder
	for _, l := range lines {
		joined.WriteString("\n" + l.body)
	}
	return joined.String() + "\n"
}
