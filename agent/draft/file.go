package draft

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"

	"jarvis/index/text"
)

// A File is one file's part of a draft. Its methods return new values.
type File struct {
	Path  string
	From  string // the path that it is renamed from, whose deletion shares the id of its creation
	Base  Content
	Hunks []Hunk // in order; only conflicts may overlap
}

// A Kind says what a hunk does.
type Kind string

// The kinds. The last three span the whole file.
const (
	Edit    Kind = "edit"
	Reform  Kind = "reform" // changes the mode or the byte-order mark, and spans nothing
	Create  Kind = "create"
	Delete  Kind = "delete"
	Replace Kind = "replace" // a binary file or a link, which cannot be merged
)

// A Hunk replaces the lines from Start up to End of the base, counted from 0.
type Hunk struct {
	ID         string
	Kind       Kind
	Start, End int
	Old        string // the text that the agent saw there
	New        string
	Was, Form  Form // before and after; zero for an Edit

	// A conflict's range has grown to hold the user's change. Before and After are what the agent saw in the rest of it.
	Conflict      bool
	Before, After string
	Anchor        string // of a conflict whose lines may only look like its own: the line that it belongs under
}

// IsWhole reports whether the hunk spans its file.
func (h Hunk) IsWhole() bool { return h.Kind != Edit && h.Kind != Reform }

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

// All chooses every hunk.
func All(Hunk) bool { return true }

// Proposed returns the content with every hunk applied that is no conflict.
func (f File) Proposed() Content { return f.Accept(All).Base }

// Change returns the file whose hunks lead from one content to another.
func Change(path string, from, to Content) File { return File{Path: path, Base: from}.Propose(to) }

// Propose returns the file with its hunks replaced by those that give proposed.
// Hunks that stay the same keep their ids. A conflict stays until the agent edits its lines again.
func (f File) Propose(proposed Content) File {
	ids := make(map[Hunk]string, len(f.Hunks))
	for _, h := range f.Hunks {
		ids[h.anonymous()] = h.ID
	}
	fresh := between(f.Base, proposed)
	for i, h := range fresh {
		if fresh[i].ID = ids[h]; fresh[i].ID == "" {
			fresh[i].ID = newID()
		}
	}
	standing := f.Only(func(old Hunk) bool { return old.Conflict && !slices.ContainsFunc(fresh, old.clashes) })
	f.Hunks = slices.Concat(fresh, standing.Hunks)
	slices.SortStableFunc(f.Hunks, inOrder)
	return f
}

func (h Hunk) anonymous() Hunk {
	h.ID = ""
	return h
}

func (h Hunk) clashes(other Hunk) bool {
	return h.IsWhole() || other.IsWhole() || h.Kind == other.Kind && overlap(h.Start, h.End, other.Start, other.End)
}

func inOrder(a, b Hunk) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }

func between(base, proposed Content) []Hunk {
	whole := Hunk{End: countLines(base.Text), Old: base.Text, New: proposed.Text, Was: base.Form, Form: proposed.Form}
	switch {
	case base == proposed:
		return nil
	case base.Absent:
		whole.Kind = Create
	case proposed.Absent:
		whole.Kind = Delete
	case base.IsLink() || proposed.IsLink() || base.Text != proposed.Text && (!base.IsText() || !proposed.IsText()):
		whole.Kind = Replace
	}
	if whole.Kind != "" {
		return []Hunk{whole}
	}
	var hunks []Hunk
	if base.Form != proposed.Form {
		hunks = append(hunks, Hunk{Kind: Reform, Was: base.Form, Form: proposed.Form})
	}
	old, next := text.Lines(base.Text), text.Lines(proposed.Text)
	for _, c := range diff(old, next) {
		hunks = append(hunks, Hunk{Kind: Edit, Start: c.start, End: c.end, Old: join(old[c.start:c.end]), New: join(next[c.from:c.to])})
	}
	return hunks
}

func join(lines []string) string { return strings.Join(lines, "") }

// Ids are random, so that one meant for another draft, or for text that has since changed, finds nothing.
func newID() string {
	var id [4]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

// Accept advances the base by the chosen hunks, conflicts excepted.
func (f File) Accept(chosen func(Hunk) bool) File {
	lines, next := text.Lines(f.Base.Text), File{Path: f.Path, From: f.From, Base: f.Base}
	var landed strings.Builder
	landed.Grow(len(f.Base.Text))
	var changes []change
	copied, shift := 0, 0
	for _, h := range f.Hunks {
		switch {
		case h.Conflict, h.Kind == Reform && !chosen(h):
			next.Hunks = append(next.Hunks, h)
		case !chosen(h):
			h.Start, h.End = max(h.Start+shift, 0), max(h.End+shift, 0)
			next.Hunks = append(next.Hunks, h)
		case h.Kind == Reform:
			next.Base.Form = h.Form
		default:
			landed.WriteString(join(lines[copied:h.Start]) + h.New)
			changes = append(changes, change{h.Start, h.End, h.Start + shift, h.Start + shift + h.Added()})
			copied, shift = h.End, shift+h.Added()-h.Removed()
			if h.IsWhole() {
				next.Base = Content{Absent: h.Kind == Delete, Form: h.Form}
			}
		}
	}
	landed.WriteString(join(lines[copied:]))
	next.Base.Text = landed.String()
	for i, h := range next.Hunks {
		if h.Conflict && h.Kind != Reform {
			next.Hunks[i] = h.moved(lines, changes)
		}
	}
	slices.SortStableFunc(next.Hunks, inOrder)
	return next
}

// Force is Accept, except that a chosen conflict replaces the user's text.
func (f File) Force(chosen func(Hunk) bool) File {
	for {
		at := slices.IndexFunc(f.Hunks, func(h Hunk) bool { return h.Conflict && chosen(h) })
		if at < 0 {
			return f.Accept(chosen)
		}
		h := f.Hunks[at]
		taken := Content{Text: h.New, Absent: h.Kind == Delete, Form: h.Form}
		switch {
		case h.Kind == Reform && (f.Base.Absent || f.Base.IsLink()):
			taken = f.Base
		case h.Kind == Reform:
			taken.Text = f.Base.Text
		case h.Kind == Edit:
			lines := text.Lines(f.Base.Text)
			taken = Content{Text: glue(f.Base.Text, join(lines[:h.Start]), h.Before+h.New+h.After, join(lines[h.End:])), Form: f.Base.Form}
			if f.Base.Absent || f.Base.IsLink() {
				taken.Form = NewForm()
			}
		}
		f = f.Only(NotAmong([]string{h.ID})).Rebase(taken)
	}
}

// glue joins parts of a file, so that no line runs into the next.
func glue(like string, parts ...string) string {
	var joined strings.Builder
	for _, part := range parts {
		if part != "" && joined.Len() > 0 && !strings.HasSuffix(joined.String(), "\n") {
			joined.WriteString(text.Ending(like))
		}
		joined.WriteString(part)
	}
	return joined.String()
}

// Only returns the file with just the chosen hunks.
func (f File) Only(chosen func(Hunk) bool) File {
	f.Hunks = slices.DeleteFunc(slices.Clone(f.Hunks), func(h Hunk) bool { return !chosen(h) })
	return f
}
