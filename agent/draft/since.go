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
