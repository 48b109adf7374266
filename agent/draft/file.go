package draft

import (
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"

	"jarvis/index/text"
)

// Content is a file's text, or its absence.
type Content struct {
	Text   string
	Absent bool
}

// A File is one file's part of a draft. Its methods return new values.
type File struct {
	Path       string
	Base       Content
	Executable bool   // if it is new
	Hunks      []Hunk // in order; only conflicts may overlap
}

// A Kind says what a hunk does.
type Kind string

// A hunk that creates or deletes a file spans all of it.
const (
	Edit   Kind = "edit"
	Create Kind = "create"
	Delete Kind = "delete"
)

// A Hunk replaces the lines from Start up to End of the base, counted from 0.
type Hunk struct {
	ID         string
	Kind       Kind
	Start, End int
	Old        string // the text that the agent saw there
	New        string
	Conflict   bool // the base no longer has Old there
}

// Proposed returns the content with every hunk applied that is no conflict.
func (f File) Proposed() Content {
	return f.Accept(func(Hunk) bool { return true }).Base
}

// Propose returns the file with its hunks replaced by those that give proposed.
// Hunks that stay the same keep their ids. A conflict stays until the agent edits its lines again.
func (f File) Propose(proposed Content) File {
	next := File{Path: f.Path, Base: f.Base, Executable: f.Executable, Hunks: between(f.Base, proposed)}
	fresh := next.Hunks
	for i, h := range fresh {
		same := slices.IndexFunc(f.Hunks, func(old Hunk) bool { h.ID = old.ID; return h == old })
		if same >= 0 {
			fresh[i].ID = f.Hunks[same].ID
		} else {
			fresh[i].ID = newID()
		}
	}
	for _, old := range f.Hunks {
		if old.Conflict && !slices.ContainsFunc(fresh, func(h Hunk) bool { return overlap(h.Start, h.End, old.Start, old.End) }) {
			next.Hunks = append(next.Hunks, old)
		}
	}
	slices.SortStableFunc(next.Hunks, func(a, b Hunk) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return a.End - b.End
	})
	return next
}

func between(base, proposed Content) []Hunk {
	old, next := text.Lines(base.Text), text.Lines(proposed.Text)
	switch {
	case base == proposed:
		return nil
	case base.Absent:
		return []Hunk{{Kind: Create, New: proposed.Text}}
	case proposed.Absent:
		return []Hunk{{Kind: Delete, End: len(old), Old: base.Text}}
	}
	var hunks []Hunk
	for _, c := range diff(old, next) {
		hunks = append(hunks, Hunk{
			Kind: Edit, Start: c.start, End: c.end,
			Old: strings.Join(old[c.start:c.end], ""), New: strings.Join(next[c.from:c.to], ""),
		})
	}
	return hunks
}

// Ids are random, so that one meant for another draft, or for text that has since changed, finds nothing.
func newID() string {
	var id [3]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

// Accept advances the base by the chosen hunks, conflicts excepted.
func (f File) Accept(chosen func(Hunk) bool) File {
	lines := text.Lines(f.Base.Text)
	next := File{Path: f.Path, Base: Content{Absent: f.Base.Absent}, Executable: f.Executable}
	var landed strings.Builder
	copied, shift := 0, 0
	for _, h := range f.Hunks {
		if h.Conflict || !chosen(h) {
			h.Start, h.End = h.Start+shift, h.End+shift
			next.Hunks = append(next.Hunks, h)
			continue
		}
		landed.WriteString(strings.Join(lines[copied:h.Start], "") + h.New)
		copied, shift = h.End, shift+h.Added()-h.Removed()
		next.Base.Absent = h.Kind == Delete
	}
	next.Base.Text = landed.String() + strings.Join(lines[copied:], "")
	return next
}

// Only returns the file with just the chosen hunks.
func (f File) Only(chosen func(Hunk) bool) File {
	f.Hunks = slices.DeleteFunc(slices.Clone(f.Hunks), func(h Hunk) bool { return !chosen(h) })
	return f
}

// Added counts the lines that the hunk writes.
func (h Hunk) Added() int { return countLines(h.New) }

// Removed counts the lines that it replaces.
func (h Hunk) Removed() int { return countLines(h.Old) }

func countLines(s string) int {
	if s == "" || strings.HasSuffix(s, "\n") {
		return strings.Count(s, "\n")
	}
	return strings.Count(s, "\n") + 1
}
