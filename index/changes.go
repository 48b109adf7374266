package index

import (
	"maps"
	"path"
	"slices"

	"jarvis/index/internal/ignore"
)

// An Entry is a name on disk, outside the ignored folders.
type Entry struct {
	Path    string
	Kind    Kind
	Ignored bool
}

// A Kind says what an entry is.
type Kind int

// The kinds.
const (
	Gone Kind = iota
	File
	Link
	Folder
)

// Changes returns the entries on disk that may differ from an earlier snapshot's, or all of them if that is nil.
// Those that are gone come first, and a folder comes before its content. It costs only the folders that changed.
func (s *Snapshot) Changes(earlier *Snapshot) []Entry {
	var old *folder
	if earlier != nil {
		old = earlier.disk
	}
	var gone, changed []Entry
	old.eachLacking(s.disk, false, func(e Entry) { gone = append(gone, Entry{e.Path, Gone, e.Ignored}) })
	s.disk.eachLacking(old, true, func(e Entry) { changed = append(changed, e) })
	return append(gone, changed...)
}

// eachLacking visits the entries below f that other lacks, or with versions has only in another version. Either may be nil.
func (f *folder) eachLacking(other *folder, versions bool, visit func(Entry)) {
	if f == other || f == nil {
		return
	} else if other == nil {
		other = &folder{}
	}
	for _, own := range f.files {
		if theirs := other.file(own.path); theirs == nil || versions && theirs != own {
			visit(Entry{Path: own.path, Kind: File})
		}
	}
	for _, own := range f.unlisted {
		if at, found := other.findUnlisted(own.Path); !found || other.unlisted[at].Entry != own.Entry || versions && other.unlisted[at].stamp != own.stamp {
			visit(own.Entry)
		}
	}
	for _, own := range f.folders {
		theirs := other.folder(own.path)
		if theirs == nil {
			visit(Entry{Path: own.path, Kind: Folder})
		}
		own.eachLacking(theirs, versions, visit)
	}
}

// Ignorer returns a test for the paths that git would ignore. Ignore files in buffers and drafts add to those on disk.
func (s *Snapshot) Ignorer() func(path string, isFolder bool) bool {
	added := s.disk.rules.Nested()
	for _, name := range slices.Sorted(maps.Keys(s.covers)) {
		if dir, base := path.Split(name); base == ignore.FileName {
			added = added.With(dir, []byte(s.covers[name].cover.Text))
		}
	}
	return func(path string, isFolder bool) bool {
		return s.disk.nearest(path).rules.Ignores(path, isFolder) || added.Ignores(path, isFolder)
	}
}
