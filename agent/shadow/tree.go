package shadow

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"jarvis/agent/draft"
	"jarvis/index/lineage"
)

// Opening a pipe would otherwise wait for a writer.
const readAtOnce = os.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK

// A tree is a shadow's files, as the daemon reads and writes them. Commands may
// have put links anywhere in it, so every operation goes through an os.Root.
type tree struct {
	root      *os.Root
	workspace string
	inward    func(string) string // turns the workspace's paths into the tree's
	sensitive func(path string) bool
	stamps    map[string]stamp // of the files that were written or captured
	pristine  bool             // nothing has been built in it, so copies may keep their times
}

// A stamp changes when a file does. It is zero for none.
type stamp struct {
	size     int64
	modified int64
	mode     fs.FileMode
	changed  int64
}

func (t *tree) stamp(name string) stamp {
	dir, err := t.root.OpenFile(path.Dir(name), os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return stamp{}
	}
	defer dir.Close() //nolint:errcheck // only read
	var stat unix.Stat_t
	if unix.Fstatat(int(dir.Fd()), path.Base(name), &stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return stamp{}
	}
	return stamp{stat.Size, stat.Mtim.Nano(), fs.FileMode(stat.Mode), stat.Ctim.Nano()}
}

func (t *tree) note(name string) { t.stamps[name] = t.stamp(name) }

func (t *tree) knows(name string) bool { _, ok := t.stamps[name]; return ok }

// isUntouched reports whether a file is as it was last written or captured.
func (t *tree) isUntouched(name string) bool { return t.knows(name) && t.stamps[name] == t.stamp(name) }

// laterTime returns the time for a file's next version. Python's caches go by whole seconds, so it is never in the same one.
func (t *tree) laterTime(name string) time.Time {
	now, last := time.Now(), time.Unix(0, cmp.Or(t.stamp(name).modified, t.stamps[name].modified))
	if ahead := last.Unix() - now.Unix(); ahead >= 0 && ahead < 60 {
		return time.Unix(last.Unix()+1, 0)
	}
	return now
}

// put gives a file some content, unless it has that.
func (t *tree) put(name string, content draft.Content) error {
	if content.Mode == 0 && !content.Absent { // of a buffer that was never saved
		content.Mode = draft.NewForm().Mode
	}
	raw := content.Bytes()
	switch found, err := draft.Load(t.root, name, len(raw)); {
	case content.IsLink():
		return t.link(name, t.inward(content.Text))
	case content.Absent:
		defer t.prune(name, false)
		return t.remove(name)
	case err == nil && found == content:
		t.note(name)
		return nil
	}
	return t.write(name, content.Mode, bytes.NewReader(raw), t.laterTime(name))
}

// freshen makes a file newer than anything built so far.
func (t *tree) freshen(name string) {
	if info, err := t.root.Lstat(name); err == nil && info.Mode().IsRegular() && t.isUntouched(name) && t.root.Chtimes(name, time.Time{}, t.laterTime(name)) == nil {
		t.note(name)
	}
}

// create keeps a file's inode where it can, since a job may watch that. One that is running, read-only or shared is replaced.
func (t *tree) create(name string) (*os.File, error) {
	if err := t.makeFolder(path.Dir(name)); err != nil {
		return nil, err
	}
	if info, err := t.root.Lstat(name); err == nil && info.Mode().IsRegular() && info.Sys().(*syscall.Stat_t).Nlink == 1 {
		if out, err := t.root.OpenFile(name, os.O_WRONLY|os.O_TRUNC|unix.O_NONBLOCK, 0); err == nil {
			return out, nil
		}
	}
	if err := removeIn(t.root, name); err != nil {
		return nil, err
	}
	return t.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

func (t *tree) write(name string, mode fs.FileMode, content io.Reader, modified time.Time) error {
	out, err := t.create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	if err = errors.Join(err, out.Chmod(mode), out.Close(), t.root.Chtimes(name, time.Time{}, modified)); !t.pristine {
		t.note(name)
	}
	return err
}

func (t *tree) link(name, target string) error {
	defer t.note(name)
	if found, err := t.root.Readlink(name); err == nil && found == target {
		return nil
	}
	if err := t.makeRoom(name); err != nil {
		return err
	}
	return t.root.Symlink(target, name)
}

func (t *tree) makeRoom(name string) error {
	if err := t.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	return removeIn(t.root, name)
}

// makeFolder replaces whatever stands in the way, and opens a folder that a command has closed.
func (t *tree) makeFolder(name string) error {
	if name != "." {
		if err := t.makeFolder(path.Dir(name)); err != nil {
			return err
		}
	}
	switch info, err := t.root.Lstat(name); {
	case err == nil && info.IsDir() && info.Mode()&0o700 == 0o700:
		return nil
	case err == nil && info.IsDir():
		return t.root.Chmod(name, info.Mode()|0o700)
	case err == nil:
		_ = t.root.Remove(name) // or the next line fails
	}
	return t.root.Mkdir(name, 0o777)
}

func (t *tree) remove(name string) error {
	t.stamps[name] = stamp{}
	info, err := t.root.Lstat(name)
	if err != nil {
		return nil
	} else if info.IsDir() {
		maps.DeleteFunc(t.stamps, func(known string, _ stamp) bool { return lineage.Within(known, name) })
	}
	return t.makeRoom(name)
}

// prune removes the folders that a deleted file leaves empty, as a landing would.
func (t *tree) prune(name string, keepSaved bool) {
	for dir := path.Dir(name); dir != "." && (!keepSaved || !exists(filepath.Join(t.workspace, dir))); dir = path.Dir(dir) {
		if info, err := t.root.Lstat(dir); err == nil && (!info.IsDir() || t.root.Remove(dir) != nil) {
			return
		}
	}
}

// restore makes a path as it is on disk.
func (t *tree) restore(name string) error {
	defer t.prune(name, true)
	return t.copy(name, false)
}

// copy is restore for a path that has changed on disk. With force it writes even a file that is right, for the sake of those who watch it.
func (t *tree) copy(name string, force bool) error {
	source := filepath.Join(t.workspace, name)
	info, err := os.Lstat(source)
	switch {
	case err == nil && info.IsDir():
		return t.makeFolder(name)
	case err != nil || t.sensitive(name):
		return t.remove(name)
	case info.Mode().Type() == fs.ModeSymlink:
		target, _ := os.Readlink(source)
		return t.link(name, t.inward(target))
	}
	in, err := os.OpenFile(source, readAtOnce, 0)
	if err != nil || !info.Mode().IsRegular() { // no command could read it either
		_ = in.Close()
		return t.remove(name)
	}
	defer in.Close() //nolint:errcheck // only read
	switch {
	case t.pristine:
		return t.write(name, info.Mode(), in, info.ModTime())
	case !force && t.holds(name, in, info):
		return nil
	}
	return t.write(name, info.Mode(), in, t.laterTime(name))
}

// holds reports whether a file of the tree equals one on disk. It leaves that at its start.
func (t *tree) holds(name string, source *os.File, want fs.FileInfo) bool {
	found, err := t.root.Lstat(name)
	if err != nil || found.Mode() != want.Mode() || found.Size() != want.Size() {
		return false
	} else if found.ModTime().Equal(want.ModTime()) && !t.knows(name) {
		return true
	}
	const maxCompared = 16 << 20
	if want.Size() > maxCompared {
		return false
	}
	own, err := t.root.ReadFile(name)
	theirs, theirErr := io.ReadAll(io.NewSectionReader(source, 0, want.Size()))
	return err == nil && theirErr == nil && bytes.Equal(own, theirs)
}

// removeIn is RemoveAll, also for folders that are closed, as Go's module cache and an overlay's work folder are.
func removeIn(root *os.Root, name string) error {
	if err := root.RemoveAll(name); !errors.Is(err, syscall.EACCES) {
		return err
	}
	_ = fs.WalkDir(root.FS(), name, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = root.Chmod(path, 0o700)
		}
		return nil
	})
	return root.RemoveAll(name)
}

func removeAll(dir string) error {
	parent, err := os.OpenRoot(filepath.Dir(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer parent.Close() //nolint:errcheck // only a handle
	return removeIn(parent, filepath.Base(dir))
}
