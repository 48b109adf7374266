package index

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"jarvis/index/internal/ignore"
)

// A folder is one node of the immutable tree of files on disk. A change copies
// the folders above it and shares the rest with earlier snapshots.
type folder struct {
	path       string      // "" for the root
	files      []*file     // sorted by path
	folders    []*folder   // sorted by path
	unlisted   []*unlisted // sorted by path
	rules      *ignore.Rules
	count      int // files here and below
	unreadable bool
	sum        atomic.Uint64 // see fingerprint; 0 until it is asked for
	byName     sync.Map      // see named
}

// An unlisted entry is a link, or is ignored. No query sees it, but a copy of the workspace needs it.
type unlisted struct {
	Entry
	stamp stamp // zero for a folder, which is not watched
}

func (f *folder) findUnlisted(path string) (int, bool) {
	return slices.BinarySearchFunc(f.unlisted, path, func(u *unlisted, path string) int { return strings.Compare(u.Path, path) })
}

func findFile(files []*file, path string) (int, bool) {
	return slices.BinarySearchFunc(files, path, func(f *file, path string) int { return strings.Compare(f.path, path) })
}

func (f *folder) findFolder(path string) (int, bool) {
	return slices.BinarySearchFunc(f.folders, path, func(f *folder, path string) int { return strings.Compare(f.path, path) })
}

// file returns the file directly in f that has the path, or nil. So does folder, for folders.
func (f *folder) file(path string) *file {
	if f != nil {
		if i, ok := findFile(f.files, path); ok {
			return f.files[i]
		}
	}
	return nil
}

func (f *folder) folder(path string) *folder {
	if f != nil {
		if i, ok := f.findFolder(path); ok {
			return f.folders[i]
		}
	}
	return nil
}

// nearest returns the deepest folder of the tree that holds path.
func (f *folder) nearest(path string) *folder {
	for i := range len(path) {
		if path[i] == '/' {
			child := f.folder(path[:i])
			if child == nil {
				break
			}
			f = child
		}
	}
	return f
}

// walk calls visit for f and each folder below it, until visit returns false.
func (f *folder) walk(visit func(*folder) bool) bool {
	if !visit(f) {
		return false
	}
	for _, child := range f.folders {
		if !child.walk(visit) {
			return false
		}
	}
	return true
}

// sealed finishes a new folder. It returns old instead if nothing differs.
func (f *folder) sealed(old *folder) *folder {
	if old != nil && f.unreadable == old.unreadable && f.rules == old.rules &&
		slices.Equal(f.files, old.files) && slices.Equal(f.folders, old.folders) &&
		slices.EqualFunc(f.unlisted, old.unlisted, func(a, b *unlisted) bool { return *a == *b }) {
		return old
	}
	f.count = len(f.files)
	for _, child := range f.folders {
		f.count += child.count
	}
	return f
}

// put replaces, inserts or, if item is nil, removes the entry at a searched position.
func put[T any](items []*T, at int, found bool, item *T) []*T {
	switch {
	case found && item == nil:
		return slices.Delete(items, at, at+1)
	case found:
		items[at] = item
	case item != nil:
		return slices.Insert(items, at, item)
	}
	return items
}

// named returns the files at or below f that have a name. Most queries ask for the same few, such as go.mod.
func (f *folder) named(base string) (paths []string) {
	if known, ok := f.byName.Load(base); ok {
		return known.([]string)
	}
	f.walk(func(dir *folder) bool {
		// The names in one folder all start alike, so they can be searched by their ends.
		start := len(dir.path) + min(len(dir.path), 1)
		if i, ok := slices.BinarySearchFunc(dir.files, base, func(f *file, base string) int { return strings.Compare(f.path[start:], base) }); ok {
			paths = append(paths, dir.files[i].path)
		}
		return true
	})
	f.byName.Store(base, paths)
	return paths
}
