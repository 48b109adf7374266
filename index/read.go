package index

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"jarvis/index/text"
)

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

// head returns the text in a file's first bytes, or "" if it cannot be read.
func (w *Workspace) head(path string, size int) string {
	fd, _, err := w.open(path)
	if err != nil {
		return ""
	}
	defer unix.Close(fd) //nolint:errcheck // only read
	raw := make([]byte, size)
	n, _ := unix.Read(fd, raw)
	return string(text.Decode(raw[:max(n, 0)]))
}

// startsAsText tells a large file that a higher limit would search from one, such as a video, that none would.
func (w *Workspace) startsAsText(f *file) bool {
	const sniffed = 8000 // as git does
	return f.cover != nil || !text.IsBinary([]byte(w.head(f.path, sniffed)))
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
