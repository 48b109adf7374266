package draft

import "slices"

// Since returns what d changes beyond an earlier draft, as hunks on that one's proposal. Both must be rebased on what read gives.
func (d Draft) Since(earlier Draft, read Reader) (Draft, error) {
	changes := d.Changes()
	for _, f := range earlier {
		if _, kept := d.File(f.Path); !kept {
			changes.Contents[f.Path] = f.Base
		}
		delete(changes.Renames, f.Path)
	}
	files, err := Draft{}.Propose(changes, earlier.Reader(read))
	return Draft{}.With(files...), err
}

// PastLanded returns d, and the earlier draft that it grew from, on files in which hunks of that one have landed since.
// Rebase alone would take those for the user's typing, and set aside what d has made of them.
func (d Draft) PastLanded(earlier Draft, read Reader) (next, remaining Draft) {
	next, remaining = d, earlier
	for _, was := range earlier {
		current, err := read(was.Path)
		if err != nil {
			continue
		}
		f, kept := d.File(was.Path)
		if !kept {
			f = File{Path: was.Path, Base: was.Base}
		}
		now := was.Rebase(current)
		if len(now.Hunks) >= len(was.Hunks) || slices.ContainsFunc(f.Hunks, IsConflict) {
			continue
		}
		beyond := Change(f.Path, was.Rebase(f.Base).Proposed(), f.Proposed()).Rebase(now.Proposed())
		if !slices.ContainsFunc(beyond.Hunks, IsConflict) {
			next, remaining = next.With(now.Propose(beyond.Proposed())), remaining.With(now)
		}
	}
	return next, remaining
}

// Changes returns what the draft proposes, so that another can.
func (d Draft) Changes() Changes {
	changes := Changes{Contents: map[string]Content{}, Renames: map[string]string{}}
	for _, f := range d {
		changes.Contents[f.Path] = f.Proposed()
		if _, renamed := d.source(f); renamed {
			changes.Renames[f.Path] = f.From
		}
	}
	return changes
}

// Replacing returns the files that turn an earlier draft into d.
func (d Draft) Replacing(earlier Draft) []File {
	files := slices.Clone(d)
	for _, f := range earlier {
		if _, kept := d.File(f.Path); !kept {
			files = append(files, File{Path: f.Path})
		}
	}
	return files
}
