package edit

import (
	"strings"
	"unicode/utf8"
)

// A view is text without the differences that a match may forgive, so that a
// plain search finds every candidate. Byte i of it stands for the character, or
// the line ending, that starts at origin[i] in the source.
type view struct {
	source, text string
	origin       []int32
}

// strictView evens out line endings.
func strictView(source string) view { return newView(source, false) }

// looseView also drops the space around each line, makes punctuation plain,
// and shows a byte that is not UTF-8 as the model sees it.
func looseView(source string) view { return newView(source, true) }

func newView(source string, loose bool) view {
	shown, origin := make([]byte, 0, len(source)), make([]int32, 0, len(source))
	show := func(s string, from int) {
		shown = append(shown, s...)
		for range len(s) {
			origin = append(origin, int32(from))
		}
	}
	start := 0
	for whole := range strings.Lines(source) {
		l := cutLine(whole)
		from, to := start, start+len(whole)-len(l.ending)
		if loose {
			from, to = from+len(l.indent), to-len(l.trail)
		}
		for from < to {
			r, size := utf8.DecodeRuneInString(source[from:to])
			switch plain := plainForm(r); {
			case loose && plain != "":
				show(plain, from)
			case loose && r == utf8.RuneError:
				show("\uFFFD", from)
			default:
				show(source[from:from+size], from)
			}
			from += size
		}
		if start += len(whole); l.ending != "" {
			show("\n", start-len(l.ending))
		}
	}
	return view{source, string(shown), origin}
}

// A span is a range of bytes.
type span struct{ start, end int }

// search returns the spans of the source that the view shows as needle.
func (v view) search(needle string) []span {
	splitsCharacter := func(at int) bool { return 0 < at && at < len(v.origin) && v.origin[at-1] == v.origin[at] }
	var spans []span
	for _, at := range occurrences(v.text, needle) {
		if splitsCharacter(at) || splitsCharacter(at+len(needle)) {
			continue
		}
		last := int(v.origin[at+len(needle)-1])
		_, size := utf8.DecodeRuneInString(v.source[last:])
		if strings.HasPrefix(v.source[last:], "\r\n") {
			size = 2
		}
		spans = append(spans, span{int(v.origin[at]), last + size})
	}
	return spans
}

// occurrences returns every offset of needle in s, overlapping ones too, in linear time.
func occurrences(s, needle string) []int {
	var found []int
	for from := 0; needle != ""; {
		i := strings.Index(s[from:], needle)
		if i < 0 {
			break
		}
		at := from + i
		found = append(found, at)
		// Two that overlap show that the text repeats. While it goes on
		// repeating, only the bytes past the last one need comparing.
		if period := i + 1; len(found) > 1 && period < len(needle) {
			for strings.HasPrefix(s[at+len(needle):], needle[len(needle)-period:]) {
				at += period
				found = append(found, at)
			}
		}
		from = at + 1
	}
	return found
}
