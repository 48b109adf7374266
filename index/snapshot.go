package index

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// A Snapshot is an immutable view of a workspace: the disk, then dirty buffers,
// then whatever With put on top. Its paths are those that Resolve returns.
//
// It does not hold the text of files on disk, so reading one may show a write
// that came after the snapshot, though never miss one that came before.
type Snapshot struct {
	workspace  *Workspace
	disk       *folder
	covers     map[string]*file
	refusal    error // why the workspace cannot be indexed
	watches    int
	watchFault error
	superseded chan struct{}
}

// A Cover replaces a file in a snapshot.
type Cover struct {
	Text    string
	Deleted bool
}

// With returns the snapshot with some files replaced. It costs only those files.
func (s *Snapshot) With(covers map[string]Cover) *Snapshot {
	next := *s
	next.covers = make(map[string]*file, len(s.covers)+len(covers))
	maps.Copy(next.covers, s.covers)
	for path, cover := range covers {
		next.covers[path] = newCover(path, cover, s.Editor(path))
	}
	return &next
}

// Root returns the workspace's real path.
func (s *Snapshot) Root() string { return s.workspace.root }

// Limits is Workspace.Limits.
func (s *Snapshot) Limits() Limits { return s.workspace.limits }

// Cover returns what stands in for a file on disk, if anything does.
func (s *Snapshot) Cover(path string) (Cover, bool) {
	if f := s.covers[path]; f != nil {
		return *f.cover, true
	}
	return Cover{}, false
}

// Superseded is closed once the workspace has changed.
func (s *Snapshot) Superseded() <-chan struct{} { return s.superseded }

// Editor returns who holds the dirty buffer of a file, or "".
func (s *Snapshot) Editor(path string) string {
	if f := s.covers[path]; f != nil {
		return f.editor
	}
	return ""
}

// Unsaved returns the paths that have a dirty buffer, in order.
func (s *Snapshot) Unsaved() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.covers)), func(path string) bool { return s.Editor(path) == "" })
}

// Lists reports whether the snapshot has a file that is not ignored at a path.
func (s *Snapshot) Lists(path string) bool { return s.listed(path) != nil }

// Paths returns the files at or below dir that are not ignored, in order.
func (s *Snapshot) Paths(dir string) []string {
	var paths []string
	for f := range s.files() {
		if under(f.path, dir) {
			paths = append(paths, f.path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Entries returns the paths directly in dir, in order. A folder's ends in a slash.
func (s *Snapshot) Entries(dir string) []string {
	entries := map[string]bool{}
	for f := range s.files() {
		if f.path == dir || !under(f.path, dir) {
			continue
		}
		if child := childToward(dir, f.path); child == f.path {
			entries[child] = true
		} else {
			entries[f.path[:len(child)+1]] = true
		}
	}
	return slices.Sorted(maps.Keys(entries))
}

// lookup returns the file at a path. For one that is not listed, it is made on the spot.
func (s *Snapshot) lookup(path string) *file {
	if f := cmp.Or(s.covers[path], s.disk.nearest(path).file(path)); f != nil {
		return f
	}
	return s.workspace.newFile(path, nil)
}

// listed returns the file at a path, or nil if there is none or it is ignored.
func (s *Snapshot) listed(path string) *file {
	dir := s.disk.nearest(path)
	if f := s.covers[path]; f != nil {
		if f.cover.Deleted || dir.rules.Ignores(path, false) {
			return nil
		}
		return f
	}
	return dir.file(path)
}

// folder returns the files directly in dir, in order, and whether it is a listed folder. The caller must not change them.
func (s *Snapshot) folder(dir string) (files []*file, exists bool) {
	if found := s.disk.nearest(dir + "/"); found.path == dir {
		files, exists = found.files, true
	}
	for name := range s.covers {
		if name == dir || !under(name, dir) {
			continue
		}
		listed := s.listed(name)
		if exists = exists || listed != nil; childToward(dir, name) == name {
			at, found := findFile(files, name)
			files = put(slices.Clone(files), at, found, listed)
		}
	}
	return files, exists
}

// files yields every listed file, in no useful order.
func (s *Snapshot) files() iter.Seq[*file] {
	return func(yield func(*file) bool) {
		for path, f := range s.covers {
			if s.listed(path) != nil && !yield(f) {
				return
			}
		}
		s.disk.walk(func(dir *folder) bool {
			for _, f := range dir.files {
				if (len(s.covers) == 0 || s.covers[f.path] == nil) && !yield(f) {
					return false
				}
			}
			return true
		})
	}
}

// where returns the listed files that pass a quick test.
func (s *Snapshot) where(test func(*file) bool) []*file {
	var files []*file
	for f := range s.files() {
		if test(f) {
			files = append(files, f)
		}
	}
	return files
}
