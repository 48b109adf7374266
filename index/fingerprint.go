package index

import (
	"fmt"

	"github.com/cespare/xxhash/v2"
)

// Fingerprint is equal for snapshots whose listed files have the same text, whether that is saved, in a buffer or in a draft.
// It is a sum over the files, so after the first time it costs only what changed.
func (s *Snapshot) Fingerprint() uint64 {
	total := s.workspace.fingerprint(s.disk)
	for path, f := range s.covers {
		under := s.disk.nearest(path).file(path)
		if under != nil {
			total -= s.workspace.share(under)
		}
		if s.listed(path) != nil {
			total += shareOf(path, xxhash.Sum64String(f.cover.Text))
		} else if under == nil { // an ignored file counts only while something covers it
			total += shareOf(fmt.Sprint(path, " ", f.cover.Deleted), xxhash.Sum64String(f.cover.Text))
		}
	}
	return total
}

func (w *Workspace) fingerprint(dir *folder) uint64 {
	total := dir.sum.Load()
	if total == 0 {
		for _, f := range dir.files {
			total += w.share(f)
		}
		for _, child := range dir.folders {
			total += w.fingerprint(child)
		}
		dir.sum.Store(total)
	}
	return total
}

func (w *Workspace) share(f *file) uint64 {
	if d := w.digestOf(f); !d.unread {
		return shareOf(f.path, d.sum)
	}
	return shareOf(f.path, uint64(f.stamp.modified))
}

func shareOf(path string, sum uint64) uint64 { return xxhash.Sum64String(fmt.Sprint(sum, " ", path)) }
