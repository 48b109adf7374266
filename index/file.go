package index

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"jarvis/index/syntax"
	"jarvis/index/text"
)

// A file is one version of one file. A change makes a new file, so what is
// learnt about it is worked out at most once and never goes stale.
type file struct {
	digest   atomic.Pointer[digest]
	parsed   atomic.Pointer[parsed]
	language *syntax.Language // nil if it has none
	path     string

	// A file on disk has a stamp, and its text is read when needed.
	stamp    stamp
	settled  atomic.Bool // any later write would change the stamp
	restless bool        // the version before it was written moments earlier

	// A buffer or a draft carries its text.
	cover  *Cover
	editor string // who holds the buffer

	learning sync.Mutex             // so that a query and the backlog do not both parse it
	examined atomic.Bool            // learning has read it, or is about to
	earlier  atomic.Pointer[lesson] // from another version, which may turn out to have the same text
}

func newFile(path string, previous *file) *file {
	f := &file{path: path, language: syntax.For(path)}
	if previous != nil {
		if learnt, complete := previous.lesson(); complete {
			f.earlier.Store(&learnt)
		} else {
			f.earlier.Store(previous.earlier.Load())
		}
	}
	return f
}

func newCover(path string, cover Cover, editor string) *file {
	f := newFile(path, nil)
	f.cover, f.editor = &cover, editor
	return f
}

// A stamp changes whenever a file is written, given a clock tick between writes.
type stamp struct {
	size, modified, changed int64
	inode                   uint64
}

func stampOf(stat *unix.Stat_t) stamp {
	return stamp{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), stat.Ino}
}

// Some file systems keep times to the nearest two seconds.
const clockTick = 2 * time.Second

// settledAt reports whether any write after now must change the stamp.
func (s stamp) settledAt(now time.Time) bool { return now.Sub(time.Unix(0, s.changed)) > clockTick }

// ErrTooLarge is wrapped by errors about a file that is past a limit.
var ErrTooLarge = errors.New("the file is too large")

var readBuffers = sync.Pool{New: func() any { return new([]byte) }}

// look passes a file's text to use, which must not keep it. It reports false if the text cannot be had.
func (w *Workspace) look(f *file, limit int, use func(content []byte)) bool {
	buffer := readBuffers.Get().(*[]byte)
	defer readBuffers.Put(buffer)
	content, err := w.content(f, limit, buffer)
	if err == nil {
		use(content)
	}
	return err == nil
}

// content returns the file's text, if it has at most limit bytes. It uses buffer, and grows it.
func (w *Workspace) content(f *file, limit int, buffer *[]byte) ([]byte, error) {
	switch {
	case f.cover == nil:
		return w.readInto(f.path, limit, buffer)
	case f.cover.Deleted:
		return nil, &fs.PathError{Op: "open", Path: f.path, Err: fs.ErrNotExist}
	case len(f.cover.Text) > limit:
		return nil, ErrTooLarge
	}
	*buffer = append((*buffer)[:0], f.cover.Text...)
	return *buffer, nil
}

func (w *Workspace) readDisk(path string, limit int) ([]byte, error) {
	return w.readInto(path, limit, new([]byte))
}

// A search reads thousands of files, and package os doubles the system calls for each.
func (w *Workspace) readInto(path string, limit int, buffer *[]byte) ([]byte, error) {
	fd, size, err := w.open(path)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd) //nolint:errcheck // only read
	if size > int64(limit) {
		return nil, ErrTooLarge
	}
	raw := slices.Grow((*buffer)[:0], int(size))[:size]
	*buffer = raw
	for filled := 0; filled < len(raw); {
		n, err := unix.Read(fd, raw[filled:])
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		case n == 0:
			raw = raw[:filled]
		default:
			filled += n
		}
	}
	return text.Decode(raw), nil
}

// open opens a regular file. Opening a pipe would otherwise wait for a writer.
func (w *Workspace) open(path string) (fd int, size int64, err error) {
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		fd, err = unix.Open(w.root+"/"+path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	}
	if err != nil {
		return 0, 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	var stat unix.Stat_t
	switch err = unix.Fstat(fd, &stat); {
	case err != nil:
	case stat.Mode&unix.S_IFMT != unix.S_IFREG:
		err = notRegular(path, stat.Mode&unix.S_IFMT == unix.S_IFDIR)
	default:
		return fd, stat.Size, nil
	}
	return 0, 0, errors.Join(err, unix.Close(fd))
}

func notRegular(path string, isFolder bool) error {
	if isFolder {
		return fmt.Errorf("%s is a folder, not a file", path)
	}
	return fmt.Errorf("%s is not a regular file", path)
}
