package edit

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A quote is the text that an edit expects to find, with the text that it wants there.
type quote struct {
	text, replacement string
	lines             []line // as fragmentLines gives them
	step              int    // by which the model indents
	wholeLines        bool   // it cannot start mid-line
	keepSpaces        bool   // spaces that indent new lines are meant, even among tabs
}

func newQuote(old, replacement string) quote {
	q := quote{text: old, replacement: replacement, lines: cutLines(fragmentLines(old, "\n"))}
	added := cutLines(fragmentLines(replacement, "\n"))
	q.step = indentStep(q.lines, added)
	q.keepSpaces = meansSpaces(q.lines, added)
	return q
}

// A match is a place where a quote fits.
type match struct {
	span
	forgiven looseness
	scale    scale
}

// A looseness is a set of differences between a quote and the file, mildest first.
type looseness uint

const (
	trailingSpace looseness = 1 << iota
	indentation
	punctuation
)

func (l looseness) level() int { return bits.Len(uint(l)) }

func (l looseness) names() []string {
	var names []string
	for i, name := range []string{"trailing space", "indentation", "typographic punctuation"} {
		if l&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// find returns the closest matches that end after offset from, or explains why there is none.
func (d *document) find(q quote, from int) ([]match, error) {
	if matches := d.findStrict(q, from); len(matches) > 0 {
		return matches, nil
	}
	if matches, err := d.findLoose(q, from); len(matches) > 0 || err != nil {
		return matches, err
	}
	return nil, d.explain(q, from)
}

// findStrict forgives only line endings.
func (d *document) findStrict(q quote, from int) []match {
	same, _ := fitScale(nil, false, q.step)
	var matches []match
	for _, s := range d.strict().search(strictView(q.text).text) {
		if s.end > from && (!q.wholeLines || s.start == 0 || d.text[s.start-1] == '\n') {
			matches = append(matches, match{span: s, scale: same})
		}
	}
	return matches
}

// preferIdentical narrows matches to those that have the quote's line endings too, if any do.
func (d *document) preferIdentical(q quote, matches []match) []match {
	identical := occurrences(d.text, q.text)
	return prefer(matches, func(m match) bool {
		_, found := slices.BinarySearch(identical, m.start)
		return found && m.end-m.start == len(q.text)
	})
}

// Candidates are compared line by line. Only a long quote in a file that repeats
// itself needs more comparing than this, and it is refused rather than waited for.
const maxComparedLines, maxComparedBytes = 2 << 20, 64 << 20

// findLoose returns the matches that need the least forgiving.
func (d *document) findLoose(q quote, from int) ([]match, error) {
	candidates := d.loose().search(looseView(q.text).text)
	if len(candidates)*len(q.lines) > maxComparedLines || len(candidates)*len(q.text) > maxComparedBytes {
		return nil, fmt.Errorf("is not in the file exactly, and is like %d places from line %d on; copy the file's spacing, and add lines that occur only once",
			len(candidates), d.lineAt(candidates[0].start)+1)
	}
	var best []match
	for _, candidate := range candidates {
		s, ok := d.widen(q, candidate)
		if !ok || s.end <= from || d.splitsWord(s.start) || d.splitsWord(s.end) {
			continue
		}
		switch m, ok := d.compare(q, s); {
		case !ok:
		case len(best) == 0 || m.forgiven.level() == best[0].forgiven.level():
			best = append(best, m)
		case m.forgiven.level() < best[0].forgiven.level():
			best = []match{m}
		}
	}
	return best, nil
}

// widen adds to a candidate the space that its quote has at either end, which the loose view drops.
func (d *document) widen(q quote, s span) (span, bool) {
	first, last := q.lines[0], q.lines[len(q.lines)-1]
	switch index := d.lineAt(s.start); {
	case s.start == d.margin(index) && (q.wholeLines || first.indent != ""):
		s.start = d.starts[index]
	case q.wholeLines:
		return s, false
	case strings.HasSuffix(d.text[:s.start], first.indent):
		s.start -= len(first.indent)
	case first.body != "":
		return s, false
	}
	switch index := d.lineAt(s.end); {
	case last.body == "" && last.indent != "" && index < len(d.lines):
		s.end = d.margin(index)
	case strings.HasPrefix(d.text[s.end:], last.trail):
		s.end += len(last.trail)
	case s.end == d.margin(index)+len(d.lines[index].body):
		s.end += len(d.lines[index].trail)
	default:
		return s, false
	}
	return s, true
}

// splitsWord reports whether offset is inside a word, or a number such as 1.5.
func (d *document) splitsWord(offset int) bool {
	before, after := d.text[:offset], d.text[offset:]
	last := func(s string) rune { r, _ := utf8.DecodeLastRuneInString(s); return r }
	first := func(s string) rune { r, _ := utf8.DecodeRuneInString(s); return r }
	isLetter := func(r rune) bool { return isWord(r) || r == utf8.RuneError }
	return before != "" && after != "" && isLetter(last(before)) && isLetter(first(after)) ||
		unicode.IsDigit(last(strings.TrimSuffix(before, "."))) && unicode.IsDigit(first(strings.TrimPrefix(after, ".")))
}

// compare says what must be forgiven for q to match at s, and whether that is enough.
func (d *document) compare(q quote, s span) (match, bool) {
	m := match{span: s}
	index := d.lineAt(s.start)
	midLine := s.start > d.margin(index)
	// A first line with no indent may be a dedented one, or may be quoted from its first word.
	flush := s.start == d.margin(index) && !q.wholeLines && q.lines[0].indent == "" && q.lines[0].body != ""

	var indents []indentPair
	for i, actual := range cutLines(d.fragment(m)) {
		quoted := q.lines[i]
		loose, ok := compareBodies(quoted.body, actual.body)
		if !ok {
			return m, false
		}
		m.forgiven |= loose
		isIndent := quoted.body != "" || quoted.indent != "" && i == len(q.lines)-1
		if quoted.trail != actual.trail || !isIndent && quoted.indent != actual.indent {
			m.forgiven |= trailingSpace
		}
		if isIndent && (i > 0 || !midLine) {
			indents = append(indents, indentPair{quoted.indent, actual.indent})
			if quoted.indent != actual.indent {
				m.forgiven |= indentation
			}
		}
	}
	if flush {
		indents[0].actual = d.lines[index].indent
	}
	var ok bool
	if m.scale, ok = fitScale(indents, flush, q.step); flush && m.scale.shift != 0 {
		m.start = d.starts[index]
	}
	return m, ok
}

func compareBodies(quoted, actual string) (loose looseness, ok bool) {
	if quoted == actual {
		return 0, true
	}
	ok = slices.EqualFunc(tokens(quoted), tokens(actual), func(want, have string) bool {
		if want == have || want == "\uFFFD" && !utf8.ValidString(have) {
			return true
		}
		loose = punctuation
		return plainText(want) == plainText(have)
	})
	return loose, ok
}

func plainText(token string) string {
	r, size := utf8.DecodeRuneInString(token)
	if plain := plainForm(r); plain != "" && size == len(token) {
		return plain
	}
	return strings.ReplaceAll(token, "…", "...")
}
