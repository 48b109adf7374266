package edit

import (
	"slices"
	"strings"

	"jarvis/index/text"
)

// applyAsGit applies hunks by git's rules: byte for byte, one after another, each at
// the nearest place to its line number. It reports false where git would refuse.
// A hunk with no context is taken as with --unidiff-zero.
func applyAsGit(content string, hunks []Hunk) (string, bool) {
	f := newWorkingFile(content)
	growth := 0
	for _, h := range hunks {
		old, next := text.Lines(h.old), text.Lines(h.next)
		at, ok := f.place(h, old, h.line-1+growth)
		if !ok {
			return "", false
		}
		f.replace(at, len(old), next)
		growth += len(next) - len(old)
	}
	var out strings.Builder
	for _, id := range f.order {
		out.WriteString(f.lines[id])
	}
	return out.String(), true
}

// A workingFile is a file part way through a patch.
type workingFile struct {
	lines    []string // the original ones, then those that hunks wrote
	original int      // how many are original
	order    []int32  // the file, as indexes into lines, which are quick to move
	compared int
}

// Only a long hunk, far from its place in a file that repeats itself, needs
// more comparing than this. The matcher, which is linear, takes over.
const maxGitComparisons = 16 << 20

func newWorkingFile(content string) *workingFile {
	lines := text.Lines(content)
	return &workingFile{lines: lines, original: len(lines), order: indexes(0, len(lines))}
}

func indexes(first, count int) []int32 {
	all := make([]int32, count)
	for i := range all {
		all[i] = int32(first + i)
	}
	return all
}

// place returns where old is. Context that stops short ties a hunk to that end of the file.
func (f *workingFile) place(h Hunk, old []string, stated int) (int, bool) {
	last := len(f.order) - len(old)
	if last < 0 || len(h.changes) == 0 {
		return 0, false
	}
	leading, trailing := h.changes[0].start > 0, h.changes[len(h.changes)-1].end < len(old)
	switch {
	case leading && !trailing, h.atEnd:
		return last, (h.line > 1 || last == 0) && f.holds(last, old)
	case trailing && h.line == 1:
		return 0, f.holds(0, old)
	case len(old) == 0:
		return stated, 0 <= stated && stated <= last
	}
	stated = min(max(stated, 0), last)
	for distance := 0; distance <= last && f.compared < maxGitComparisons; distance++ {
		for _, at := range [...]int{stated + distance, stated - distance} {
			if 0 <= at && at <= last && f.holds(at, old) {
				return at, true
			}
		}
	}
	return 0, false
}

// holds reports whether old is at a place, in lines that no earlier hunk has covered.
func (f *workingFile) holds(at int, old []string) bool {
	for i, want := range old {
		f.compared++
		if id := int(f.order[at+i]); id >= f.original || f.lines[id] != want {
			return false
		}
	}
	return true
}

func (f *workingFile) replace(at, count int, next []string) {
	f.order = slices.Replace(f.order, at, at+count, indexes(len(f.lines), len(next))...)
	f.lines = append(f.lines, next...)
}
