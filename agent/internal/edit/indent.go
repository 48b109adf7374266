package edit

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// A scale turns the model's indentation into the file's: with tabs this wide,
// the file's indents are stretch times the model's, and then deeper by shift columns.
type scale struct {
	tab     int
	stretch float64
	shift   int
}

// An indentPair is one line's indent as the model quoted it, and as the file has it.
type indentPair struct{ quoted, actual string }

func (s scale) width(indent string) int {
	return utf8.RuneCountInString(indent) + strings.Count(indent, "\t")*(s.tab-1)
}

// fileWidth returns how wide the file has one of the model's indents.
func (s scale) fileWidth(indent string) int {
	return int(math.Ceil(float64(s.width(indent))*s.stretch)) + s.shift
}

// fit returns s with the shift that the first pair needs, and whether that suits them all.
func (s scale) fit(pairs []indentPair) (scale, bool) {
	if len(pairs) > 0 {
		s.shift = s.width(pairs[0].actual) - s.fileWidth(pairs[0].quoted)
	}
	return s, !slices.ContainsFunc(pairs, func(p indentPair) bool { return s.width(p.actual) != s.fileWidth(p.quoted) })
}

// fitScale returns the likeliest scale on which every pair agrees. If the quote
// is flush, its first line may lack its indent, as long as the others need no shift.
func fitScale(pairs []indentPair, flush bool, step int) (scale, bool) {
	best, bestScore := scale{}, -1
	for _, tab := range []int{4, 2, 8, 3} { // commonest first
		plain := scale{tab: tab, stretch: 1}
		s, ok := plain.fit(pairs)
		if flush {
			if rest, fits := plain.fit(pairs[1:]); fits && rest.shift == 0 {
				s, ok = rest, true
			}
		}
		score := 0
		if s.shift == 0 {
			score++
		}
		if step == tab || step == 8 && tab == 4 { // eight columns are as often two levels as one
			score++
		}
		if ok && score > bestScore {
			best, bestScore = s, score
		}
	}
	if bestScore >= 0 {
		return best, true
	}
	for _, stretch := range []float64{0.5, 2} { // four spaces for two, or two for four
		if s, ok := (scale{tab: 4, stretch: stretch}).fit(pairs); ok {
			return s, true
		}
	}
	return scale{}, false
}

// convert returns the file's form of one of the model's indents.
func (s scale) convert(indent string, tabs bool) string {
	alignment := ""
	if tabs && strings.HasPrefix(indent, "\t") {
		levels := strings.TrimRight(indent, " ")
		indent, alignment = levels, indent[len(levels):]
	}
	width := max(s.fileWidth(indent), 0)
	if !tabs {
		return strings.Repeat(" ", width)
	}
	return strings.Repeat("\t", width/s.tab) + strings.Repeat(" ", width%s.tab) + alignment
}

// indentStep returns the fewest spaces by which one line's indent differs from
// the next one's, or 0. A single space only aligns, as in a block comment.
func indentStep(texts ...[]line) int {
	step := 0
	for _, lines := range texts {
		previous := -1
		for _, l := range lines {
			if l.body == "" {
				continue
			}
			spaces := strings.Count(l.indent, " ")
			if change := max(spaces-previous, previous-spaces); previous >= 0 && change > 1 && (step == 0 || change < step) {
				step = change
			}
			previous = spaces
		}
	}
	return step
}

// meansSpaces reports whether an edit shows that the model can tell tabs from spaces
// and chose spaces: it writes new lines with tabs too, or it only re-indents tabbed ones.
func meansSpaces(old, next []line) bool {
	oldTabs, _ := countIndents(old)
	nextTabs, _ := countIndents(next)
	return nextTabs > oldTabs || oldTabs > 0 && slices.EqualFunc(old, next, func(a, b line) bool { return a.body == b.body })
}

// countIndents counts the lines that are indented with tabs, and with spaces.
func countIndents(lines []line) (tabs, spaces int) {
	for _, l := range lines {
		switch {
		case l.body == "":
		case strings.HasPrefix(l.indent, "\t"):
			tabs++
		case strings.HasPrefix(l.indent, "  "):
			spaces++
		}
	}
	return tabs, spaces
}

// indentsWithTabs reports how the file indents at s. The lines there and the
// one after know best, since a file of tabs may hold a string of spaces.
func (d *document) indentsWithTabs(s span) bool {
	tabs, spaces := countIndents(d.lines[d.lineAt(s.start):min(d.lineAt(s.end)+2, len(d.lines))])
	if tabs == spaces {
		return d.mostlyTabs()
	}
	return tabs > spaces
}
