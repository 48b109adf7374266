package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"jarvis/agent/draft"
)

// A disk carries out single operations in a workspace.
type disk struct {
	root *os.Root
	Journal
}

func (d disk) do(verb, name string, operation func() error) (err error) {
	if d.Fault != nil {
		err = d.Fault(verb + " " + name)
	}
	if err == nil {
		err = operation()
	}
	// The system's message would name the staged file, which means nothing to the user.
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	if err != nil {
		if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
			return fmt.Errorf("cannot %s %s: %w; free some space, then try again", verb, name, err)
		}
		return fmt.Errorf("cannot %s %s: %w", verb, name, err)
	}
	return nil
}

func (d disk) read(path string) (draft.Content, error) { return draft.Load(d.root, path, d.MaxBytes) }

func (d disk) exists(name string) bool {
	_, err := d.root.Lstat(name)
	return err == nil
}

func (d disk) checkWritable(f draft.File) error {
	switch current, err := d.read(f.Path); {
	case err != nil:
		return err
	case current != f.Base:
		return fmt.Errorf("%s changed on disk just then", f.Path)
	case !current.Absent && !current.IsLink() && current.Mode&0o200 == 0:
		return fmt.Errorf("%s is read-only; make it writable", f.Path)
	}
	return nil
}

// needsStaging reports whether a file gets new bytes. One that only changes its
// mode keeps its time, so that an editor does not take it for changed.
func needsStaging(f draft.File) bool {
	proposed := f.Proposed()
	proposed.Mode = f.Base.Mode
	return !proposed.Absent && (proposed != f.Base || f.Hunks[0].IsWhole())
}

// stage writes a file's proposed content under another name.
func (d disk) stage(f draft.File, name string) error {
	if !needsStaging(f) {
		return nil
	}
	proposed := f.Proposed()
	return d.do("write", f.Path, func() error {
		if proposed.IsLink() {
			return d.root.Symlink(proposed.Text, name)
		}
		out, err := d.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		if info, err := d.root.Lstat(f.Path); err == nil {
			owner := info.Sys().(*syscall.Stat_t)
			_ = out.Chown(int(owner.Uid), int(owner.Gid)) // only root may give a file away
			d.copyAttributes(f.Path, out)
		}
		if proposed.Mode == 0 { // of a buffer that was never saved
			proposed.Mode = draft.NewForm().Mode
		}
		return errors.Join(out.Chmod(proposed.Mode), writeAndClose(out, proposed.Bytes()))
	})
}

// copyAttributes passes on a file's extended attributes, which hold its access list too, as far as the system allows.
func (d disk) copyAttributes(path string, to *os.File) {
	from, err := d.root.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer from.Close() //nolint:errcheck // only read
	buffer := make([]byte, 64<<10)
	size, _ := unix.Flistxattr(int(from.Fd()), buffer)
	for name := range strings.SplitSeq(string(buffer[:max(size, 0)]), "\x00") {
		if size, err := unix.Fgetxattr(int(from.Fd()), name, buffer); err == nil {
			_ = unix.Fsetxattr(int(to.Fd()), name, buffer[:size], 0)
		}
	}
}

// place gives a file its proposed content, which is staged under name.
func (d disk) place(f draft.File, name string) error {
	switch proposed := f.Proposed(); {
	case needsStaging(f):
		return d.do("replace", f.Path, func() error { return d.root.Rename(name, f.Path) })
	case proposed.Absent:
		return d.do("delete", f.Path, func() error { return d.root.Remove(f.Path) })
	default:
		return d.do("change the mode of", f.Path, func() error { return d.root.Chmod(f.Path, proposed.Mode) })
	}
}

func (d disk) discard(name string) error {
	if !d.exists(name) {
		return nil
	}
	return d.do("remove", name, func() error { return d.root.Remove(name) })
}

// syncFolders makes renames outlast a power cut, before the record is gone.
func (d disk) syncFolders(files draft.Draft) {
	for _, dir := range append(Folders(files), ".") {
		syncFolder(d.root.Open(dir))
	}
}

// syncFolder does its best: not every file system can.
func syncFolder(dir *os.File, err error) {
	if err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
}

func writeAndClose(out *os.File, content []byte) error {
	_, err := out.Write(content)
	return errors.Join(err, out.Sync(), out.Close())
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
