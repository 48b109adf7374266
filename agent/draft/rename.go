package draft

import "slices"

// A rename is a deletion and a creation with one id, so that they are shown,
// decided and undone together. What the user types in the old file moves with it.

// source returns the file whose deletion is the other half of f's creation.
func (d Draft) source(f File) (File, bool) {
	old, ok := d.halves(f)
	return old, ok && old.Hunks[0].ID == f.Hunks[0].ID
}

func (d Draft) halves(f File) (File, bool) {
	if f.From == "" || len(f.Hunks) != 1 || f.Hunks[0].Kind != Create {
		return File{}, false
	}
	old, ok := d.File(f.From)
	return old, ok && old.Hunks[0].Kind == Delete
}

// pair gives each rename among some of the draft's files one id. It returns them, with any other file that this changes.
func (d Draft) pair(files []File) []File {
	paired := slices.Clone(files)
	for _, f := range files {
		if old, ok := d.halves(f); ok {
			old.Hunks = []Hunk{old.Hunks[0]}
			old.Hunks[0].ID = f.Hunks[0].ID
			paired = append(slices.DeleteFunc(paired, func(other File) bool { return other.Path == old.Path }), old)
		}
	}
	return paired
}

// asEdit returns what a rename does to the content.
func asEdit(old, renamed File) File {
	deletion, creation := old.Hunks[0], renamed.Hunks[0]
	return Change(renamed.Path, Content{Text: deletion.Old, Form: deletion.Was}, Content{Text: creation.New, Form: creation.Form})
}

func (d Draft) withTypingMoved(read Reader, merge func(File, Content) File) Draft {
	var moved []File
	for _, f := range d {
		old, renamed := d.source(f)
		if !renamed {
			continue
		}
		current, err := read(old.Path)
		if deletion := old.Hunks[0]; err != nil || current.Absent || current == (Content{Text: deletion.Old, Form: deletion.Was}) {
			continue
		}
		if edit := merge(asEdit(old, f), current); !slices.ContainsFunc(edit.Hunks, IsConflict) {
			old, f.Hunks = Change(old.Path, current, Content{Absent: true}), slices.Clone(f.Hunks)
			proposed := edit.Proposed()
			old.Hunks[0].ID, f.Hunks[0].New, f.Hunks[0].Form = f.Hunks[0].ID, proposed.Text, proposed.Form
			moved = append(moved, old, f)
		}
	}
	if len(moved) == 0 {
		return d
	}
	return d.With(moved...)
}

func (d Draft) withConflictsShared() Draft {
	for _, f := range d {
		if old, renamed := d.source(f); renamed && old.Hunks[0].Conflict != f.Hunks[0].Conflict {
			d = d.With(old.conflicted(), f.conflicted())
		}
	}
	return d
}
