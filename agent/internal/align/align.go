// Package align pairs the items that two lists share, which is the heart of every diff here.
package align

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Shared calls keep, in order, with the positions of each item that the two lists share.
func Shared(old, next []string, keep func(i, j int)) {
	head, tail := sharedEnds(old, next)
	for i := range head {
		keep(i, i)
	}
	common(old[head:len(old)-tail], next[head:len(next)-tail], func(i, j int) { keep(head+i, head+j) })
	for left := tail; left > 0; left-- {
		keep(len(old)-left, len(next)-left)
	}
}

// Past this, a diff is still right but no longer the shortest.
const diffTimeout = time.Second

// sharedEnds counts the items at the start, and then at the end, that are equal in two lists.
func sharedEnds[T comparable](a, b []T) (head, tail int) {
	for head < len(a) && head < len(b) && a[head] == b[head] {
		head++
	}
	for tail < len(a)-head && tail < len(b)-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// common is Shared for lists that differ at both ends.
func common(old, next []string, keep func(i, j int)) {
	// The library compares runes, so each line becomes one. Lines that only one
	// side has are left out first, which makes a rewrite as quick as a small edit.
	first := newFirsts(old)
	oldFirst, nextFirst := make([]int32, len(old)), make([]int32, len(next))
	for i, line := range old {
		slot := first.slot(line)
		if *slot == 0 {
			*slot = int32(i) + 1
		}
		oldFirst[i] = *slot - 1
	}
	const surrogates, surrogateCount = 0xD800, 0x800
	codes, code := make([]rune, len(old)+1), rune(0) // by that place; the last is for lines that old lacks
	likely := 0                                      // most lines follow the same line as in old, and comparing is quicker than hashing
	for j, line := range next {
		at, shared := int32(0), likely < len(old) && old[likely] == line
		if shared {
			at, likely = oldFirst[likely], likely+1
		} else if at = *first.slot(line) - 1; at >= 0 {
			shared, likely = true, int(at)+1
		}
		if !shared {
			at = int32(len(old))
		} else if codes[at] == 0 && code < utf8.MaxRune {
			if code++; code == surrogates {
				code += surrogateCount
			}
			codes[at] = code
		}
		nextFirst[j] = at
	}
	encode := func(places []int32) (runes []rune, positions []int32) {
		runes, positions = make([]rune, 0, len(places)), make([]int32, 0, len(places))
		for i, at := range places {
			if codes[at] != 0 {
				runes, positions = append(runes, codes[at]), append(positions, int32(i))
			}
		}
		return runes, positions
	}
	a, aAt := encode(oldFirst)
	b, bAt := encode(nextFirst)

	head, tail := sharedEnds(a, b)
	steps := slices.Concat(
		[]diffmatchpatch.Diff{{Type: diffmatchpatch.DiffEqual, Text: string(a[:head])}},
		compare(a[head:len(a)-tail], b[head:len(b)-tail]),
		[]diffmatchpatch.Diff{{Type: diffmatchpatch.DiffEqual, Text: string(a[len(a)-tail:])}},
	)
	for _, step := range steps {
		n := utf8.RuneCountInString(step.Text)
		if step.Type == diffmatchpatch.DiffEqual {
			for k := range n {
				keep(int(aAt[k]), int(bAt[k]))
			}
		}
		if step.Type != diffmatchpatch.DiffInsert {
			aAt = aAt[n:]
		}
		if step.Type != diffmatchpatch.DiffDelete {
			bAt = bAt[n:]
		}
	}
}

// firsts is a hash table of where each line first is, counted from 1. A map would hash each line twice, at every keystroke.
type firsts struct {
	lines []string
	slots []int32
	seed  maphash.Seed
}

func newFirsts(lines []string) firsts {
	return firsts{lines, make([]int32, 2<<bits.Len(uint(len(lines)))), maphash.MakeSeed()}
}

// slot returns a line's entry, which is 0 until it is set.
func (f firsts) slot(line string) *int32 {
	for i := maphash.String(f.seed, line); ; i++ {
		if slot := &f.slots[i&uint64(len(f.slots)-1)]; *slot == 0 || f.lines[*slot-1] == line {
			return slot
		}
	}
}

// So few lines need no timeout, which the library takes only for strings.
const quickLines = 10_000

func compare(a, b []rune) []diffmatchpatch.Diff {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // a timeout here would turn on a shortcut that is quadratic on repeated lines
	if len(a) < 2 || len(b) < 2 || len(a)+len(b) <= quickLines {
		return differ.DiffMainRunes(a, b, false)
	}
	return differ.DiffBisect(string(a), string(b), time.Now().Add(diffTimeout))
}
