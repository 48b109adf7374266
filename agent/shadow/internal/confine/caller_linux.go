package confine

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// A caller is a thread whose system call is held back.
type caller struct {
	tid       int
	arguments [6]uint64
	waiting   func() error // fails once it is gone, when its id may be another's
}

func (c caller) number(argument int) int { return int(int32(c.arguments[argument])) }

func (c caller) proc(format string, arguments ...any) string {
	return fmt.Sprintf("/proc/%d/", c.tid) + fmt.Sprintf(format, arguments...)
}

// memory returns up to size bytes from where an argument points.
func (c caller) memory(argument, size int) ([]byte, error) {
	memory, err := os.Open(c.proc("mem"))
	if err != nil {
		return nil, err
	}
	defer closeAll(memory)
	content := make([]byte, size)
	if size, _ = memory.ReadAt(content, int64(c.arguments[argument])); size == 0 {
		return nil, unix.EFAULT
	}
	return content[:size], nil
}

func cString(raw []byte) string {
	content, _, _ := bytes.Cut(raw, []byte{0})
	return string(content)
}

// descriptor returns a copy of one of its descriptors.
func (c caller) descriptor(fd int) (int, error) {
	status, err := os.ReadFile(c.proc("status"))
	if err != nil {
		return -1, err
	}
	var pid int
	_, rest, _ := strings.Cut(string(status), "\nTgid:")
	_, _ = fmt.Sscan(rest, &pid) // 0 is refused next
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return -1, err
	}
	defer unix.Close(process) //nolint:errcheck // only a handle
	return unix.PidfdGetfd(process, fd, 0)
}

// open finds a path as the caller would, from its descriptor dir. It returns a handle, and the real path as the caller sees it.
func (c caller) open(dir int, path string, follow bool) (*os.File, string, error) {
	from := c.proc("fd/%d", dir)
	if own, ok := strings.CutPrefix(path, "/proc/self/fd/"); ok {
		number, rest, _ := strings.Cut(own, "/")
		from, path = c.proc("fd/%s", number), rest
	} else if dir == unix.AT_FDCWD {
		from = c.proc("cwd")
	}
	if !filepath.IsAbs(path) {
		start, err := os.Readlink(from)
		if err != nil {
			return nil, "", unix.EBADF
		} else if path == "" {
			return nil, start, nil
		}
		path = start + "/" + path
	}
	root, err := os.Open(c.proc("root"))
	if err != nil {
		return nil, "", err
	}
	defer closeAll(root)
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_IN_ROOT}
	if !follow {
		how.Flags |= unix.O_NOFOLLOW
	}
	fd, err := -1, error(unix.EAGAIN)
	for err == unix.EAGAIN { //nolint:errorlint // not wrapped; a rename anywhere causes it
		fd, err = unix.Openat2(int(root.Fd()), path, &how)
	}
	if err != nil {
		return nil, "", err
	}
	found, _ := os.Readlink(fmt.Sprint("/proc/self/fd/", fd)) // "" lies in no writable folder
	return os.NewFile(uintptr(fd), path), found, nil
}
