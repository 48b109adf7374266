package draft

import (
	"slices"
	"sort"
	"strings"

	"jarvis/index/text"
)

// Rebase moves the hunks onto the file's current content. A hunk that the user
// has typed out disappears, and one that overlaps another change of theirs is
// a conflict. Nothing is forgotten: if they undo that change, so is the conflict.
func (f File) Rebase(current Content) File {
	if current == f.Base && !slices.ContainsFunc(f.Hunks, IsConflict) {
		return f
	}
	lines := text.Lines(current.Text)
	f, base, changes := f.withoutTyped(lines)
	hunks, before, after := make([]Hunk, len(f.Hunks)), newLandmarks(base), newLandmarks(lines)
	added := addedLines(changes, lines)
	for i, h := range f.Hunks {
		if h.Kind == Edit && h.Anchor == "" {
			h.Anchor = h.lostAnchor(before, changes, added)
		}
		switch {
		case h.IsWhole():
			h.Start, h.End = 0, len(lines)
		case h.Kind == Edit && h.Conflict:
			h = h.moved(base, changes).narrowed(lines)
		case h.Kind == Edit:
			h = h.moved(base, changes)
		}
		if f.Base.Text == "" && !f.Base.Absent && current.Text == "\n" && h.End == 1 { // how Neovim reports an empty file
			h.Old = "\n"
		}
		hunks[i] = h
	}
	slices.SortStableFunc(hunks, inOrder)

	f.Base, f.Hunks = current, hunks[:0]
	taken := 0
	for _, h := range hunks {
		var done bool
		if done, h.Conflict = h.judge(current, lines); done {
			continue
		}
		if h.Anchor != "" && after.isAnchorOf(h, h.Anchor) {
			h.Anchor = ""
		}
		if h.Conflict = h.Conflict || h.Anchor != "" || h.Kind == Edit && h.Start < taken; !h.Conflict {
			taken, h.Before, h.After = max(taken, h.End), "", ""
		}
		f.Hunks = append(f.Hunks, h)
	}
	return f
}

// judge reports whether a hunk, in its new place, has been carried out already, or else cannot be.
func (h Hunk) judge(current Content, lines []string) (done, conflict bool) {
	if h.Kind == Reform {
		return current.Form == h.Form, current.Absent || current.Form != h.Was
	}
	found := join(lines[h.Start:h.End])
	done = found == h.New && current.Absent == (h.Kind == Delete) && current.IsLink() == h.Form.IsLink()
	return done, found != h.Old || current.Absent != (h.Kind == Create) || current.IsLink() != h.Was.IsLink() || joinsLines(h, lines)
}

// withoutTyped advances the base by the hunks that the current lines already
// hold. It also returns that base's lines, and the user's other changes.
//
// Comparing the user's changes with the hunks would not do: blank lines and
// braces let two diffs of the same edit line up differently. So the hunks near
// a change are tried out, and kept if they bring the base closer to the lines.
func (f File) withoutTyped(lines []string) (File, []string, []change) {
	base := text.Lines(f.Base.Text)
	changes := diff(base, lines)
	near := f.Only(func(h Hunk) bool {
		reach := h.Added() + h.Removed()
		return h.Kind == Edit && !h.Conflict && len(touching(changes, h.Start-reach, h.End+reach)) > 0
	}).foundIn(lines)
	if len(near.Hunks) == 0 {
		return f, base, changes
	}
	left := diff(text.Lines(near.Proposed().Text), lines)
	var typed []string
	shift := 0
	for _, h := range near.Hunks {
		start, end := h.Start+shift, h.Start+shift+h.Added()
		if !slices.ContainsFunc(touching(left, start, end), func(c change) bool { return disturbs(c, start, end) }) {
			typed = append(typed, h.ID)
		}
		shift += h.Added() - h.Removed()
	}
	if len(typed) == 0 {
		return f, base, changes
	}
	advanced := f.Accept(Among(typed))
	advancedBase := text.Lines(advanced.Base.Text)
	if left = diff(advancedBase, lines); size(left) >= size(changes) {
		return f, base, changes
	}
	return advanced, advancedBase, left
}

// foundIn keeps the hunks whose new lines are all somewhere in lines, which mostly spares a second diff.
func (f File) foundIn(lines []string) File {
	missing, lengths := map[string]bool{}, [256]bool{}
	for _, h := range f.Hunks {
		for line := range strings.Lines(h.New) {
			missing[line], lengths[byte(len(line))] = true, true
		}
	}
	for _, line := range lines {
		if lengths[byte(len(line))] { // which spares hashing most
			delete(missing, line)
		}
	}
	return f.Only(func(h Hunk) bool {
		return !slices.ContainsFunc(text.Lines(h.New), func(line string) bool { return missing[line] })
	})
}

// touching returns the changes that overlap or border on some lines.
func touching(changes []change, start, end int) []change {
	changes = changes[sort.Search(len(changes), func(i int) bool { return changes[i].end >= start }):]
	return changes[:sort.Search(len(changes), func(i int) bool { return changes[i].start > end })]
}

// disturbs reports whether a change alters some lines, or for no lines, puts something in their place.
func disturbs(c change, start, end int) bool {
	return overlap(start, end, c.start, c.end) || start == end && c.to-c.from > c.end-c.start
}

// size counts the lines that are added or removed.
func size(changes []change) int {
	total := 0
	for _, c := range changes {
		total += c.end - c.start + c.to - c.from
	}
	return total
}

// moved returns the hunk at its place after changes to base, grown to hold those that overlap it.
func (h Hunk) moved(base []string, changes []change) Hunk {
	start, end := h.Start, h.End
	last := sort.Search(len(changes), func(i int) bool { return changes[i].end >= start }) - 1
	for _, c := range changes[max(last, 0):] {
		switch {
		case c.start > end:
			return h
		case overlap(start, end, c.start, c.end):
			if c.start < start {
				h.Start, h.Before = c.from, join(base[c.start:start])+h.Before
			}
			h.End, h.After = c.to+max(end-c.end, 0), h.After+join(base[end:max(end, c.end)])
		case c.end <= start:
			h.Start, h.End = start+c.to-c.end, end+c.to-c.end
		}
	}
	return h
}

// narrowed shrinks a conflict's range by what the user has put back in it.
func (h Hunk) narrowed(lines []string) Hunk {
	seen, offset := text.Lines(h.Before+h.Old+h.After), h.Start
	if len(seen) != countLines(h.Before)+h.Removed()+countLines(h.After) { // a part lacks its final newline
		return h
	}
	changes := diff(seen, lines[h.Start:h.End])
	h.Start = countLines(h.Before)
	h.End, h.Before, h.After = h.Start+h.Removed(), "", ""
	h = h.moved(seen, changes)
	h.Start, h.End = h.Start+offset, h.End+offset
	return h
}

// Ranges that only touch do not overlap, but two insertions at one place do: their order is unknown.
func overlap(start, end, otherStart, otherEnd int) bool {
	return start < otherEnd && otherStart < end || start == otherEnd && otherStart == end
}

// joinsLines reports whether a missing final newline would glue the hunk to a line of the user's.
func joinsLines(h Hunk, lines []string) bool {
	return h.New != "" && (h.Start > 0 && !strings.HasSuffix(lines[h.Start-1], "\n") ||
		h.End < len(lines) && !strings.HasSuffix(h.New, "\n"))
}
