package draft

import (
	"slices"
	"strings"

	"jarvis/index/text"
)

// Rebase moves the hunks onto the file's current content. A hunk that the user
// has typed out disappears, and one that overlaps another change of theirs is
// a conflict. Nothing is forgotten: if they undo that change, so is the conflict.
func (f File) Rebase(current Content) File {
	if current == f.Base {
		return f
	}
	lines := text.Lines(current.Text)
	f, changes := f.withoutTyped(lines)
	next := File{Path: f.Path, Base: current, Executable: f.Executable}
	taken := 0
	for _, h := range f.Hunks {
		if h.Kind == Edit {
			h.Start, h.End = move(h.Start, h.End, changes)
		} else {
			h.Start, h.End = 0, len(lines)
		}
		if h.Conflict {
			h.Start, h.End = narrow(h, lines)
		}
		if f.Base == (Content{}) && current.Text == "\n" { // how Neovim reports an empty file
			h.Old = "\n"
		}
		found := strings.Join(lines[h.Start:h.End], "")
		if found == h.New && current.Absent == (h.Kind == Delete) {
			continue
		}
		h.Conflict = found != h.Old || current.Absent != (h.Kind == Create) || h.Start < taken || joinsLines(h, lines)
		if !h.Conflict {
			taken = h.End
		}
		next.Hunks = append(next.Hunks, h)
	}
	return next
}

// withoutTyped advances the base by the hunks that the current lines already
// hold, and returns the user's other changes.
//
// Comparing the user's changes with the hunks would not do: blank lines and
// braces let two diffs of the same edit line up differently. So the hunks near
// a change are tried out, and kept if they bring the base closer to the lines.
func (f File) withoutTyped(lines []string) (File, []change) {
	changes := diff(text.Lines(f.Base.Text), lines)
	near := f.Only(func(h Hunk) bool {
		reach := h.Added() + h.Removed()
		return h.Kind == Edit && !h.Conflict && slices.ContainsFunc(changes, func(c change) bool {
			return c.start <= h.End+reach && h.Start-reach <= c.end
		})
	})
	if len(near.Hunks) == 0 {
		return f, changes
	}
	left := diff(text.Lines(near.Proposed().Text), lines)
	var typed []string
	shift := 0
	for _, h := range near.Hunks {
		start, end := h.Start+shift, h.Start+shift+h.Added()
		if !slices.ContainsFunc(left, func(c change) bool { return disturbs(c, start, end) }) {
			typed = append(typed, h.ID)
		}
		shift += h.Added() - h.Removed()
	}
	if len(typed) == 0 {
		return f, changes
	}
	advanced := f.Accept(Among(typed))
	if left = diff(text.Lines(advanced.Base.Text), lines); size(left) >= size(changes) {
		return f, changes
	}
	return advanced, left
}

// disturbs reports whether a change alters some lines, or for no lines, puts something in their place.
func disturbs(c change, start, end int) bool {
	return overlap(start, end, c.start, c.end) || start == end && c.start <= start && start <= c.end && c.to-c.from > c.end-c.start
}

// size counts the lines that are added or removed.
func size(changes []change) int {
	total := 0
	for _, c := range changes {
		total += c.end - c.start + c.to - c.from
	}
	return total
}

// move returns where a range of lines is after the changes, widened to hold those that overlap it.
func move(start, end int, changes []change) (from, to int) {
	from, to = start, end
	first := true
	for _, c := range changes {
		switch {
		case overlap(start, end, c.start, c.end):
			if first && c.start < start {
				from = c.from
			}
			first, to = false, c.to+max(end-c.end, 0)
		case c.end <= start:
			from, to = start+c.to-c.end, end+c.to-c.end
		}
	}
	return from, to
}

// narrow returns the place of a conflict's old text within its widened range, if the user has put it back.
func narrow(h Hunk, lines []string) (start, end int) {
	old, found := text.Lines(h.Old), 0
	for at := h.Start; h.Kind == Edit && len(old) > 0 && at+len(old) <= h.End; at++ {
		if slices.Equal(lines[at:at+len(old)], old) {
			start, found = at, found+1
		}
	}
	if found != 1 {
		return h.Start, h.End
	}
	return start, start + len(old)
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
