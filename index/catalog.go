package index

import (
	"slices"

	"jarvis/index/internal/bloom"
)

// A catalog finds the files whose filters pass a test without visiting each
// file. It is of one earlier tree, and is made again once many files have
// changed. Until then a query adds the files that differ, which sharing makes cheap to find.
type catalog struct {
	disk        *folder
	files       []*file
	text, names *bloom.Matrix
	unlearnt    []*file // they were, when it was made
	unparsed    []int32 // places of the bulky files, which have no names to select by
}

func newCatalog(disk *folder) *catalog {
	c := &catalog{disk: disk}
	var text, names []bloom.Filter
	disk.walk(func(dir *folder) bool {
		for _, f := range dir.files {
			l, complete := f.lesson()
			if !complete || l.digest.unread {
				c.unlearnt = append(c.unlearnt, f)
				continue
			}
			c.files, text, names = append(c.files, f), append(text, l.digest.filter), append(names, nil)
			if l.parsed != nil {
				names[len(names)-1] = l.parsed.Filter()
			} else if f.language != nil {
				c.unparsed = append(c.unparsed, int32(len(names)-1))
			}
		}
		return true
	})
	c.text, c.names = bloom.NewMatrix(text), bloom.NewMatrix(names)
	return c
}

// narrowed is where, for a test that only the files that pick selects can pass once they are learnt.
func (s *Snapshot) narrowed(pick func(*catalog) []int32, test func(*file) bool) []*file {
	c := s.workspace.catalog.Load()
	if c == nil {
		return s.where(test)
	}
	candidates := slices.Clone(c.unlearnt)
	for _, place := range pick(c) {
		candidates = append(candidates, c.files[place])
	}
	s.disk.eachChange(c.disk, func(f *file) { candidates = append(candidates, f) })
	for _, f := range s.covers {
		candidates = append(candidates, f)
	}
	unchanged := s.disk == c.disk && len(s.covers) == 0
	return slices.DeleteFunc(candidates, func(f *file) bool { return !test(f) || !unchanged && s.listed(f.path) != f })
}

// eachChange visits the files at or below f that old, which may be nil, does not have.
func (f *folder) eachChange(old *folder, visit func(*file)) {
	if f == old {
		return
	}
	for _, current := range f.files {
		if old.file(current.path) != current {
			visit(current)
		}
	}
	for _, child := range f.folders {
		child.eachChange(old.folder(child.path), visit)
	}
}
