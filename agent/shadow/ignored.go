package shadow

import (
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"jarvis/index"
)

// An ignored folder is not watched, so it is looked over before each command, as far as a bound.
type ignoredFolder struct {
	use       use
	files     []string // from the workspace's root; none if it is large
	folders   []string // likewise
	large     bool
	signature uint64 // changes with an install or a build; 0 if it is empty
	changed   bool   // at the last look
}

// A use is what an ignored folder is for.
type use int

const (
	output     use = iota // anything else: what was generated or downloaded
	packages              // installed dependencies
	buildTree             // a compiler's own, and tied to its path
	disposable            // caches that check their source, and .git
)

const maxLookedOver, maxCopiedBytes = 2000, 64 << 20

var disposables = []string{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".DS_Store", ".git"}

func useOf(dir string) use {
	has := func(name string) bool { return exists(filepath.Join(dir, name)) }
	switch name := filepath.Base(dir); {
	case slices.Contains(disposables, name):
		return disposable
	case name == "node_modules" || has("pyvenv.cfg"):
		return packages
	case name == "target" || name == ".gradle" || name == ".next" || has("CACHEDIR.TAG") || has("CMakeCache.txt"):
		return buildTree
	}
	return output
}

type ignoredFolders map[string]*ignoredFolder // by path

// follow looks them over, and reports whether something ignored was built or changed since the last time.
func (all ignoredFolders) follow(root string, changes []index.Entry) (rebuilt bool) {
	for _, e := range changes {
		if delete(all, e.Path); e.Ignored && e.Kind == index.Folder && !slices.Contains(disposables, path.Base(e.Path)) {
			all[e.Path] = &ignoredFolder{signature: 1} // as no folder has
		}
		rebuilt = rebuilt || e.Ignored && e.Kind == index.File && isObject(e.Path)
	}
	for name, last := range all {
		now := lookOver(root, name, useOf(filepath.Join(root, name)))
		now.changed = now.signature != last.signature
		all[name], rebuilt = now, rebuilt || now.changed && now.use != packages
	}
	return rebuilt
}

func isObject(name string) bool {
	return slices.Contains([]string{".o", ".a", ".so", ".class", ""}, path.Ext(name))
}

var seed = maphash.MakeSeed()

// lookOver goes level by level, since a build or an install changes the time of a folder near the top.
func lookOver(root, name string, use use) *ignoredFolder {
	f := &ignoredFolder{use: use}
	var signature maphash.Hash
	signature.SetSeed(seed)
	seen, size, empty := 0, int64(0), signature.Sum64()
	for queue := []string{name}; len(queue) > 0 && !f.large; queue = queue[1:] {
		entries, _ := os.ReadDir(filepath.Join(root, queue[0]))
		for _, entry := range entries {
			child := queue[0] + "/" + entry.Name()
			if use == packages && slices.Contains(packageCaches, entry.Name()) {
				continue
			}
			if _, _ = signature.WriteString(child); f.use == packages {
				if entry.IsDir() && isPackageGroup(child) {
					queue = append(queue, child)
				}
				continue
			}
			info, err := entry.Info()
			if err != nil {
				continue
			}
			_, _ = fmt.Fprint(&signature, info.ModTime().UnixNano(), info.Size())
			if entry.IsDir() {
				queue, f.folders = append(queue, child), append(f.folders, child)
			} else {
				f.files, size = append(f.files, child), size+info.Size()
			}
			if seen++; seen > maxLookedOver {
				break
			}
		}
		f.large = seen > maxLookedOver
	}
	if f.large = f.large || size > maxCopiedBytes; f.large {
		f.files, f.folders = nil, nil
	}
	f.signature = signature.Sum64() - empty
	return f
}

// isPackageGroup reports whether a folder in node_modules holds packages or their programs.
func isPackageGroup(name string) bool {
	return path.Base(path.Dir(name)) == "node_modules" && (path.Base(name) == ".bin" || strings.HasPrefix(path.Base(name), "@"))
}

// These serve where the workspace has no ignore file.
var defaultIgnored = []string{
	"target", "build", "dist", "out", "obj", "coverage", ".coverage", ".venv", "venv", ".tox", ".gradle", ".next", ".cache",
	"*.egg-info", "*.o", "*.a", "*.so", "*.class", "*.test", "*.log",
}

// isOutput reports whether a new file is one that nobody would review, whatever the ignore files say.
func isOutput(name string, hasIgnoreFile bool) bool {
	for part := range strings.SplitSeq(name, "/") {
		matches := func(pattern string) bool { ok, _ := path.Match(pattern, part); return ok }
		if part == "node_modules" || slices.Contains(disposables, part) || !hasIgnoreFile && slices.ContainsFunc(defaultIgnored, matches) {
			return true
		}
	}
	return false
}

func kindOf(mode fs.FileMode) index.Kind {
	switch {
	case mode.IsDir():
		return index.Folder
	case mode.IsRegular():
		return index.File
	case mode&fs.ModeSymlink != 0:
		return index.Link
	}
	return index.Gone // also an overlay's whiteout
}
