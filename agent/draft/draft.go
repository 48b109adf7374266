// Package draft holds changes that have not landed, and merges them with what
// the user has done since.
//
// Every type here is an immutable value. A draft keeps the base that the agent
// edited, and is rebased afresh for each look, so a passing state of a file
// (half-typed, or on another branch) costs no hunk its place.
//
// Read file.go first, for a hunk and how it is proposed and accepted; then
// rebase.go, which is the merge; then this file, which does both for many files.
// The rest are its special cases (anchor, around, rename, since) and its forms (show, patch, json).
package draft

import (
	"cmp"
	"slices"
	"strings"

	"jarvis/index"
)

// A Draft is the files that have hunks, in path order.
type Draft []File

// Changes is the content that an edit, a command or an import proposes.
type Changes struct {
	Contents map[string]Content // by path
	Renames  map[string]string  // by new path, the old one
}

// Propose returns the files that replace the draft's, which must be rebased on what read gives.
func (d Draft) Propose(changes Changes, read Reader) ([]File, error) {
	var files []File
	for path, content := range changes.Contents {
		f, drafted := d.File(path)
		if !drafted {
			base, err := read(path)
			if err != nil {
				return nil, err
			}
			f = File{Path: path, Base: base}
		}
		if from, renamed := changes.Renames[path]; renamed {
			earlier, _ := d.File(from) // which may itself be renamed
			f.From = cmp.Or(earlier.From, from)
		}
		files = append(files, f.Propose(content))
	}
	return d.With(files...).pair(files), nil
}

// Rebase moves the draft onto the present files. The hunks of one that cannot be read are conflicts.
func (d Draft) Rebase(read Reader) Draft { return d.rebase(read, File.Rebase) }

// Reverse returns what takes back the landing of d, keeping all that was typed since.
func (d Draft) Reverse(read Reader) Draft {
	files := make([]File, len(d))
	for i, f := range d {
		files[i] = Change(f.Path, f.Proposed(), f.Base)
	}
	for _, f := range d {
		if _, renamed := d.source(f); renamed {
			at, _ := d.find(f.From)
			files[at].From = f.Path
		}
	}
	return Draft{}.With(Draft{}.With(files...).pair(files)...).rebase(read, File.rebaseAround)
}

// ReverseAll is Reverse for landings that followed each other. It returns their conflicts apart.
func ReverseAll(landings []Draft, read Reader) (reversed, conflicts Draft) {
	for _, landed := range slices.Backward(landings) {
		step := landed.Reverse(reversed.Reader(read))
		conflicts = conflicts.With(step.Conflicts()...)
		step = step.Clean()
		for i, f := range step {
			if later, ok := reversed.File(f.Path); ok {
				step[i] = later.Propose(f.Proposed())
			}
		}
		reversed = reversed.With(step...)
	}
	return reversed, conflicts
}

func (d Draft) rebase(read Reader, merge func(File, Content) File) Draft {
	var next Draft
	for _, f := range d.withTypingMoved(read, merge) {
		if current, err := read(f.Path); err == nil {
			f = merge(f, current)
		} else {
			f = f.conflicted()
		}
		if len(f.Hunks) > 0 {
			next = append(next, f)
		}
	}
	return next.withConflictsShared()
}

func (f File) conflicted() File {
	f.Hunks = slices.Clone(f.Hunks)
	for i := range f.Hunks {
		f.Hunks[i].Conflict = true
	}
	return f
}

// Over returns what the agent sees: the snapshot that d was rebased on, with d on top.
func (d Draft) Over(snapshot *index.Snapshot) *index.Snapshot {
	covers := make(map[string]index.Cover, len(d))
	for _, f := range d {
		if proposed := f.Proposed(); proposed != f.Base {
			covers[f.Path] = index.Cover{Text: proposed.Text, Deleted: proposed.Absent || proposed.IsLink()} // the index lists no links
		}
	}
	return snapshot.With(covers)
}

// Reader is Over for content.
func (d Draft) Reader(under Reader) Reader {
	return func(path string) (Content, error) {
		if f, drafted := d.File(path); drafted {
			return f.Proposed(), nil
		}
		return under(path)
	}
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
	next := slices.Concat(d, files)
	slices.Reverse(next) // of equal paths, the first is kept
	slices.SortStableFunc(next, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	next = slices.CompactFunc(next, func(a, b File) bool { return a.Path == b.Path })
	return slices.DeleteFunc(next, func(f File) bool { return len(f.Hunks) == 0 })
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

// Under returns the files at or below a path. "" is the root.
func (d Draft) Under(path string) Draft {
	return slices.DeleteFunc(slices.Clone(d), func(f File) bool { return path != "" && !strings.HasPrefix(f.Path+"/", path+"/") })
}

// Among chooses the hunks that have one of the ids.
func Among(ids []string) func(Hunk) bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return func(h Hunk) bool { return set[h.ID] }
}

// NotAmong chooses the hunks that have none of the ids.
func NotAmong(ids []string) func(Hunk) bool {
	among := Among(ids)
	return func(h Hunk) bool { return !among(h) }
}

// IsConflict chooses the conflicts.
func IsConflict(h Hunk) bool { return h.Conflict }

// Conflicts returns the draft with just its conflicts.
func (d Draft) Conflicts() Draft { return d.Only(IsConflict) }

// Clean returns the draft without its conflicts.
func (d Draft) Clean() Draft { return d.Only(func(h Hunk) bool { return !h.Conflict }) }

// IDs returns the id of every hunk. The two halves of a rename have one.
func (d Draft) IDs() []string {
	ids := []string{}
	for _, f := range d {
		if _, renamed := d.source(f); !renamed {
			for _, h := range f.Hunks {
				ids = append(ids, h.ID)
			}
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
