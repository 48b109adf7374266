package edit

import (
	"iter"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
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
	for i, j := range common(bare(old), bare(next)) {
		keep(i, j)
	}
	keep(len(old), len(next))
	return changes
}

// Past this, the rest of a diff counts as changed, which loses no text.
const diffTimeout = time.Second

// common yields the positions of the items that two lists share, in order.
func common(a, b []string) iter.Seq2[int, int] {
	aRunes, aAt, bRunes, bAt := encodeShared(a, b)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // a timeout here would turn on a shortcut that is quadratic on repeated items
	var steps []diffmatchpatch.Diff
	if len(aRunes) < 2 || len(bRunes) < 2 {
		steps = differ.DiffMainRunes(aRunes, bRunes, false)
	} else {
		steps = differ.DiffBisect(string(aRunes), string(bRunes), time.Now().Add(diffTimeout))
	}
	return func(yield func(int, int) bool) {
		i, j := 0, 0
		for _, step := range steps {
			for range utf8.RuneCountInString(step.Text) {
				if step.Type == diffmatchpatch.DiffEqual && !yield(aAt[i], bAt[j]) {
					return
				}
				if step.Type != diffmatchpatch.DiffInsert {
					i++
				}
				if step.Type != diffmatchpatch.DiffDelete {
					j++
				}
			}
		}
	}
}

// encodeShared makes a rune, which is what the library compares, of each item that
// both lists have. Leaving out the others makes a rewrite as quick as a small edit.
func encodeShared(a, b []string) (aRunes []rune, aAt []int, bRunes []rune, bAt []int) {
	codes := make(map[string]rune, len(a))
	for _, item := range a {
		codes[item] = 0
	}
	next := rune(0xE000) // past the surrogates, which a string cannot hold
	for _, item := range b {
		if code, ok := codes[item]; ok && code == 0 && next <= utf8.MaxRune {
			codes[item] = next
			next++
		}
	}
	encode := func(items []string) (runes []rune, at []int) {
		for i, item := range items {
			if code := codes[item]; code != 0 {
				runes, at = append(runes, code), append(at, i)
			}
		}
		return runes, at
	}
	aRunes, aAt = encode(a)
	bRunes, bAt = encode(b)
	return aRunes, aAt, bRunes, bAt
}
