package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"jarvis/index/text"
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

// Resolve is Workspace.Resolve.
func (s *Snapshot) Resolve(name string) (string, error) { return s.workspace.Resolve(name) }

// ResolveName is Resolve for the name itself: if it is a symbolic link, the link is meant.
func (s *Snapshot) ResolveName(name string) (string, error) {
	dir, base := filepath.Split(filepath.Clean(name))
	if base == "." || base == ".." {
		return s.Resolve(name)
	}
	dir, err := s.Resolve(dir)
	return filepath.Join(dir, base), err
}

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

// Read returns the text of any file in the workspace, even an ignored one.
func (s *Snapshot) Read(path string) (string, error) {
	f := s.lookup(path)
	if f.cover != nil && !f.cover.Deleted {
		return f.cover.Text, nil
	}
	limit := s.workspace.limits.SearchedBytes
	content, err := s.workspace.content(f, limit, new([]byte))
	if errors.Is(err, ErrTooLarge) {
		err = fmt.Errorf("%s: %w to hold whole, at over %d bytes; raise [limits].searched_file_bytes and run `jarvis stop`", path, err, limit)
	}
	return string(content), err
}

// Open streams the text of a file of any size.
func (s *Snapshot) Open(path string) (io.ReadCloser, error) {
	if s.covers[path] != nil {
		content, err := s.Read(path)
		return io.NopCloser(strings.NewReader(content)), err
	}
	return OpenText(s.Root(), cmp.Or(path, "."))
}

// OpenText streams the text of a regular file under a folder, which no link can lead out of.
func OpenText(dir, path string) (io.ReadCloser, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close() //nolint:errcheck // only a handle
	handle, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := handle.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(cmp.Or(err, notRegular(path, info != nil && info.IsDir())), handle.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{text.NewReader(handle), handle}, nil
}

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
	return newFile(path, nil)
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

// gather runs find on all cores, and returns its results in the order of the
// files' paths. Background indexing waits meanwhile.
func gather[T any](ctx context.Context, s *Snapshot, files []*file, find func(*file) []T) []T {
	defer s.workspace.backlog.hold()()
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	results := make([][]T, len(files))
	var taken atomic.Int64
	work := func() {
		for i := taken.Add(1) - 1; i < int64(len(files)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
			results[i] = find(files[i])
		}
	}
	var helpers sync.WaitGroup
	for range min(workers, len(files)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return slices.Concat(results...)
}
