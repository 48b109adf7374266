package draft

import (
	"slices"

	"jarvis/index/text"
)

// rebaseAround is Rebase for taking a landing back. Lines that the user has only
// added among a hunk's are no conflict: they stay, in their place among its new lines.
func (f File) rebaseAround(current Content) File {
	if f = f.Rebase(current); current.Absent || !current.IsText() {
		return f
	}
	lines := text.Lines(current.Text)
	f.Hunks = slices.Clone(f.Hunks)
	for i, h := range f.Hunks {
		if !h.Conflict || h.Kind != Edit && h.Kind != Delete || h.Before+h.After+h.Anchor != "" || joinsLines(h, lines) ||
			i > 0 && h.Start < f.Hunks[i-1].End || i+1 < len(f.Hunks) && f.Hunks[i+1].Start < h.End {
			continue
		}
		if parts, ok := h.around(lines[h.Start:h.End]); ok {
			f.Hunks[i] = Hunk{ID: h.ID, Kind: Edit, Start: h.Start, End: h.End, Old: join(lines[h.Start:h.End]), New: glue(current.Text, parts...)}
		}
	}
	return f
}

// around returns the hunk's new lines with those that were added to its old ones, if all of these are still there, in order.
func (h Hunk) around(found []string) (parts []string, ok bool) {
	own, next, places := text.Lines(h.Old), text.Lines(h.New), counterparts(h.Old, h.New)
	matched, copied := 0, 0
	for _, line := range found {
		if matched < len(own) && line == own[matched] {
			matched++
			continue
		}
		place := max(places[matched], copied)
		parts, copied = append(append(parts, next[copied:place]...), line), place
	}
	return append(parts, next[copied:]...), matched == len(own) && len(found) > len(own)
}

// counterparts says how many lines of next stand for the first 0, 1, 2… lines of old.
// The two share no line, so their words decide.
func counterparts(old, next string) []int {
	if next == "" {
		return make([]int, countLines(old)+1)
	}
	a, b := word().FindAllString(old, -1), word().FindAllString(next, -1)
	begun := make([]int, len(b)+1) // the lines of next that have begun, after so many words
	for j := range b {
		if begun[j+1] = begun[j]; j == 0 || b[j-1] == "\n" {
			begun[j+1]++
		}
	}
	places, changes, last := []int{0}, diff(a, b), change{}
	for i := range a {
		for len(changes) > 0 && changes[0].start <= i {
			last, changes = changes[0], changes[1:]
		}
		if a[i] == "\n" {
			places = append(places, begun[last.to+max(i+1-last.end, 0)])
		}
	}
	return append(places[:countLines(old)], countLines(next))
}
