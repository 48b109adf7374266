package index

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"jarvis/index/syntax"
	"jarvis/index/text"
)

// A file is one version of one file. A change makes a new file, so what is
// learnt about it is worked out at most once and never goes stale.
type file struct {
	path string

	// A file on disk has a stamp, and its text is read when needed.
	stamp   stamp
	settled bool

	// A buffer or a draft carries its text.
	cover  *Cover
	editor string // who holds the buffer

	facts atomic.Pointer[facts]
}

// facts are what parsing a file gave.
type facts struct {
	symbols []syntax.Symbol
}

// A stamp changes whenever a file is written, given a clock tick between writes.
type stamp struct {
	size, modified, changed int64
	inode                   uint64
}

func stampOf(stat *unix.Stat_t) stamp {
	return stamp{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), stat.Ino}
}

// settledAt reports whether any write after now must change the stamp.
// Some file systems keep times to the nearest two seconds.
func (s stamp) settledAt(now time.Time) bool {
	return now.Sub(time.Unix(0, s.changed)) > 2*time.Second
}

// ErrTooLarge is wrapped by errors about a file that is past a limit.
var ErrTooLarge = errors.New("the file is too large")

// content returns the file's text, if it has at most limit bytes.
func (w *Workspace) content(f *file, limit int) ([]byte, error) {
	switch {
	case f.cover == nil:
		return w.readDisk(f.path, limit)
	case f.cover.Deleted:
		return nil, &fs.PathError{Op: "open", Path: f.path, Err: fs.ErrNotExist}
	case len(f.cover.Text) > limit:
		return nil, ErrTooLarge
	}
	return []byte(f.cover.Text), nil
}

func (w *Workspace) readDisk(path string, limit int) ([]byte, error) {
	handle, size, err := w.open(path)
	if err != nil {
		return nil, err
	}
	defer handle.Close() //nolint:errcheck // only read
	if size > int64(limit) {
		return nil, ErrTooLarge
	}
	raw := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := raw.ReadFrom(handle); err != nil {
		return nil, err
	}
	return text.Decode(raw.Bytes()), nil
}

// open opens a regular file. Opening a pipe would otherwise wait for a writer.
func (w *Workspace) open(path string) (*os.File, int64, error) {
	handle, err := os.OpenFile(w.absolute(path), os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, 0, &fs.PathError{Op: "open", Path: path, Err: errors.Unwrap(err)}
	}
	info, err := handle.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = fmt.Errorf("%s is a folder, not a file", path)
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is not a regular file", path)
	default:
		return handle, info.Size(), nil
	}
	return nil, 0, errors.Join(err, handle.Close())
}

// learn parses a file unless that is done already.
func (w *Workspace) learn(f *file) *facts {
	if known := f.facts.Load(); known != nil {
		return known
	}
	learnt := &facts{}
	if language := syntax.For(f.path); language != nil {
		if source, err := w.content(f, w.limits.ParsedBytes); err == nil && !text.IsBinary(source) {
			learnt.symbols, _ = language.Symbols(source)
		}
	}
	f.facts.Store(learnt)
	return learnt
}
