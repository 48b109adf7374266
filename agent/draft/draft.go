// Package draft holds changes that have not landed, and merges them with what
// the user has done since.
//
// Every type here is an immutable value. A draft keeps the base that the agent
// edited, and is rebased afresh for each look, so a passing state of a file
// (half-typed, or on another branch) costs no hunk its place.
package draft

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"jarvis/index"
)

// A Draft is the files that have hunks, in path order.
type Draft []File

// Read returns a file's content in a snapshot.
func Read(snapshot *index.Snapshot, path string) (Content, error) {
	text, err := snapshot.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Content{Absent: true}, nil
	}
	return Content{Text: text}, err
}

// Rebase moves the draft onto a snapshot. The hunks of a file that cannot be read are conflicts.
func (d Draft) Rebase(snapshot *index.Snapshot) Draft {
	var next Draft
	for _, f := range d {
		if current, err := Read(snapshot, f.Path); err == nil {
			f = f.Rebase(current)
		} else {
			f.Hunks = slices.Clone(f.Hunks)
			for i := range f.Hunks {
				f.Hunks[i].Conflict = true
			}
		}
		if len(f.Hunks) > 0 {
			next = append(next, f)
		}
	}
	return next
}

// Over returns what the agent sees: the snapshot that d was rebased on, with d on top.
func (d Draft) Over(snapshot *index.Snapshot) *index.Snapshot {
	covers := make(map[string]index.Cover, len(d))
	for _, f := range d {
		if proposed := f.Proposed(); proposed != f.Base {
			covers[f.Path] = index.Cover{Text: proposed.Text, Deleted: proposed.Absent}
		}
	}
	return snapshot.With(covers)
}

// File returns the draft's part for a path.
func (d Draft) File(path string) (File, bool) {
	if i, ok := d.find(path); ok {
		return d[i], true
	}
	return File{}, false
}

// With returns the draft with some files replaced. One with no hunks is removed.
func (d Draft) With(files ...File) Draft {
	d = slices.Clone(d)
	for _, f := range files {
		i, ok := d.find(f.Path)
		if ok {
			d = slices.Delete(d, i, i+1)
		}
		if len(f.Hunks) > 0 {
			d = slices.Insert(d, i, f)
		}
	}
	return d
}

// Only returns the draft with just the chosen hunks.
func (d Draft) Only(chosen func(Hunk) bool) Draft {
	var next Draft
	for _, f := range d {
		if f = f.Only(chosen); len(f.Hunks) > 0 {
			next = append(next, f)
		}
	}
	return next
}

// Among chooses the hunks that have one of the ids.
func Among(ids []string) func(Hunk) bool {
	return func(h Hunk) bool { return slices.Contains(ids, h.ID) }
}

// NotAmong chooses the hunks that have none of the ids.
func NotAmong(ids []string) func(Hunk) bool {
	return func(h Hunk) bool { return !slices.Contains(ids, h.ID) }
}

// Conflicts returns the draft with just its conflicts.
func (d Draft) Conflicts() Draft {
	return d.Only(func(h Hunk) bool { return h.Conflict })
}

// IDs returns the id of every hunk.
func (d Draft) IDs() []string {
	ids := []string{}
	for _, f := range d {
		for _, h := range f.Hunks {
			ids = append(ids, h.ID)
		}
	}
	return ids
}

// Paths returns the path of every file.
func (d Draft) Paths() []string {
	paths := []string{}
	for _, f := range d {
		paths = append(paths, f.Path)
	}
	return paths
}

func (d Draft) find(path string) (int, bool) {
	return slices.BinarySearchFunc(d, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
}
