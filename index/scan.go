package index

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"jarvis/index/internal/ignore"
	"jarvis/index/watch"
)

// A scanner brings the tree up to date with the disk, once.
type scanner struct {
	workspace *Workspace
	named     map[string]bool // paths that events named; their old entries are never reused
	fresh     []*file         // entries made by this scan
	seen      int
	refusal   error
}

// tree returns the new root. Unless it must sweep, it looks only at the named paths.
func (s *scanner) tree(old *folder, sweep bool) *folder {
	w := s.workspace
	var root *folder
	started := time.Now()
	switch {
	case started.Before(w.overfullUntil) && w.latest.refusal != nil && s.rulesFor("", []string{ignore.FileName}, w.rules).Equal(old.rules):
		s.refusal = w.latest.refusal
		return old
	case sweep || old == nil || s.named[""] || w.latest.refusal != nil:
		root = s.read(old, "", w.rules)
	case len(s.named) == 0:
		return old
	default:
		// With the separator sorted first, each folder's paths stay together.
		paths := slices.SortedFunc(maps.Keys(s.named), func(a, b string) int {
			return strings.Compare(strings.ReplaceAll(a, "/", "\x00"), strings.ReplaceAll(b, "/", "\x00"))
		})
		root = s.update(old, paths, w.rules)
	}
	switch {
	case root == nil:
		s.refusal = fmt.Errorf("the workspace %s was deleted or moved; run Jarvis in its new place", w.root)
		return &folder{rules: w.rules}
	case max(s.seen, root.count) > w.limits.Files:
		s.refusal = fmt.Errorf("the workspace has more than %d files; choose a smaller folder with --workspace, or else ignore some in .gitignore or raise [limits].files, and run `jarvis stop`", w.limits.Files)
		// Counting takes seconds, which no keystroke or query should pay again soon, unless the root's rules change.
		w.overfullUntil = time.Now().Add(min(10*time.Since(started), time.Minute))
		s.fresh = nil
		s.forget(root)
		return &folder{rules: root.rules}
	}
	return root
}

// update applies the named paths that lie under old.
func (s *scanner) update(old *folder, paths []string, inherited *ignore.Rules) *folder {
	if s.named[path.Join(old.path, ignore.FileName)] || s.named[path.Join(old.path, ".git")] {
		return s.read(old, old.path, inherited)
	}
	next := &folder{path: old.path, rules: old.rules, files: slices.Clone(old.files), folders: slices.Clone(old.folders), unlisted: slices.Clone(old.unlisted)}
	for len(paths) > 0 {
		child := childToward(old.path, paths[0])
		n := 1
		for n < len(paths) && childToward(old.path, paths[n]) == child {
			n++
		}
		file, sub := old.file(child), old.folder(child)
		if s.named[child] {
			var other *unlisted
			file, sub, other = s.entry(old, child, unix.AT_FDCWD, s.workspace.absolute(child), old.rules)
			at, found := next.findUnlisted(child)
			next.unlisted = put(next.unlisted, at, found, other)
		} else if sub != nil {
			sub = s.update(sub, paths[:n], old.rules)
		}
		if sub == nil {
			s.forget(old.folder(child))
		}
		at, found := findFile(next.files, child)
		next.files = put(next.files, at, found, file)
		at, found = next.findFolder(child)
		next.folders = put(next.folders, at, found, sub)
		paths = paths[n:]
	}
	return next.sealed(old)
}

// childToward returns the path of the entry directly in dir that leads to path.
func childToward(dir, path string) string {
	if end := strings.IndexByte(path[len(dir)+1:], '/'); end >= 0 {
		return path[:len(dir)+1+end]
	}
	return path
}

// read scans a folder and all below it, reusing what old knows of unchanged
// files. It returns nil if the folder is gone.
func (s *scanner) read(old *folder, dir string, rules *ignore.Rules) *folder {
	w := s.workspace
	next := &folder{path: dir, rules: rules}
	handle, err := os.OpenFile(w.absolute(dir), os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		s.forget(old)
		if next.unreadable = errors.Is(err, os.ErrPermission); !next.unreadable {
			return nil
		}
		return next.sealed(old)
	}
	defer handle.Close() //nolint:errcheck // only read
	fd := int(handle.Fd())
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) == nil {
		w.watcher.Add(w.absolute(dir), watch.Inode{Device: uint64(stat.Dev), Number: stat.Ino}) //nolint:unconvert // Dev is narrower on macOS
	}
	names, err := handle.Readdirnames(0)
	// A folder may let its names be listed, and nothing in it be opened.
	next.unreadable = err != nil || len(names) > 0 && errors.Is(unix.Fstatat(fd, ".", &stat, 0), os.ErrPermission)
	slices.Sort(names)
	if next.rules = s.rulesFor(dir, names, rules); old != nil && next.rules.Equal(old.rules) {
		next.rules = old.rules
	}
	for _, name := range names {
		if s.seen > w.limits.Files {
			break
		}
		switch file, sub, other := s.entry(old, path.Join(dir, name), fd, name, next.rules); {
		case file != nil:
			next.files = append(next.files, file)
		case sub != nil:
			next.folders = append(next.folders, sub)
		case other != nil:
			next.unlisted = append(next.unlisted, other)
		}
	}
	if old != nil {
		for _, sub := range old.folders {
			if next.folder(sub.path) == nil {
				s.forget(sub)
			}
		}
	}
	return next.sealed(old)
}

func (s *scanner) rulesFor(dir string, names []string, rules *ignore.Rules) *ignore.Rules {
	if _, ok := slices.BinarySearch(names, ".git"); ok && dir != "" {
		rules = rules.Nested()
	}
	if _, ok := slices.BinarySearch(names, ignore.FileName); ok {
		patterns, _ := s.workspace.readDisk(path.Join(dir, ignore.FileName), s.workspace.limits.SearchedBytes)
		rules = rules.With(dir, patterns)
	}
	return rules
}

// entry looks at one name in a folder, and gives at most one result. Pipes and devices give none.
func (s *scanner) entry(parent *folder, path string, dirFD int, name string, rules *ignore.Rules) (*file, *folder, *unlisted) {
	var stat unix.Stat_t
	if unix.Fstatat(dirFD, name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return nil, nil, nil
	}
	kind := stat.Mode & unix.S_IFMT
	switch ignored := rules.Ignores(path, kind == unix.S_IFDIR); {
	case kind == unix.S_IFLNK:
		return nil, nil, &unlisted{Entry{path, Link, ignored}, stampOf(&stat)}
	case kind == unix.S_IFDIR && ignored:
		return nil, nil, &unlisted{Entry: Entry{path, Folder, true}}
	case kind == unix.S_IFDIR:
		return nil, s.read(parent.folder(path), path, rules), nil
	case kind == unix.S_IFREG && ignored:
		return nil, nil, &unlisted{Entry{path, File, true}, stampOf(&stat)}
	case kind == unix.S_IFREG:
		return s.file(parent.file(path), path, stampOf(&stat)), nil, nil
	}
	return nil, nil, nil
}

// file returns old, which may be nil, if it still holds, and else a new version.
func (s *scanner) file(old *file, path string, current stamp) *file {
	s.seen++
	settled := current.settledAt(time.Now())
	if old != nil && old.stamp == current && !s.named[path] && s.workspace.stillHolds(old) {
		old.settled.Store(settled)
		return old
	}
	fresh := s.workspace.newFile(path, old)
	fresh.stamp, fresh.restless = current, old != nil && !old.stamp.settledAt(time.Now())
	fresh.settled.Store(settled)
	s.fresh = append(s.fresh, fresh)
	return fresh
}

// forget stops watching a folder that has left the tree.
func (s *scanner) forget(gone *folder) {
	if gone != nil {
		gone.walk(func(f *folder) bool {
			s.workspace.watcher.Remove(s.workspace.absolute(f.path))
			return true
		})
	}
}
