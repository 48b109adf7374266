package index

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"jarvis/index/lineage"
)

// ErrOutside is wrapped by the error for a path that leaves the workspace.
var ErrOutside = errors.New("outside the workspace")

// Resolve turns a path that is absolute, or relative to the root, into the form
// that snapshots use: relative, with symbolic links followed, and "" for the
// root. The file need not exist.
func (w *Workspace) Resolve(name string) (string, error) {
	absolute := name
	if !filepath.IsAbs(name) {
		absolute = filepath.Join(w.root, name)
	}
	resolved, err := followLinks(filepath.Clean(absolute))
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	path, ok := lineage.Rel(resolved, w.root)
	if !ok {
		return "", fmt.Errorf("%s is %w; use a path under %s that no link leads out of", name, ErrOutside, w.root)
	}
	return path, nil
}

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

// followLinks is filepath.EvalSymlinks for a path whose end may not exist yet.
func followLinks(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", errors.New("it goes through a symbolic link whose target does not exist; name the target instead")
	}
	parent, err := followLinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

func (w *Workspace) absolute(path string) string {
	return filepath.Join(w.root, path)
}

// under reports whether path is dir or lies below it.
func under(path, dir string) bool {
	return dir == "" || strings.HasPrefix(path, dir) && (len(path) == len(dir) || path[len(dir)] == '/')
}
