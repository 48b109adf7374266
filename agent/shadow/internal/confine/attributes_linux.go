package confine

import (
	"maps"
	"strings"

	"golang.org/x/sys/unix"

	"jarvis/index/lineage"
)

// Landlock has no say in a file's mode, owner, times or extended attributes.

// An attributeCall says which arguments of a system call name its file.
type attributeCall struct {
	dir, path, flags int // or none
	onLink           bool
}

const none = -1

var (
	byPath       = attributeCall{none, 0, none, false}
	byLink       = attributeCall{none, 0, none, true}
	byDescriptor = attributeCall{0, none, none, false}
)

var attributeCalls = func() map[uint32]attributeCall {
	calls := map[uint32]attributeCall{
		unix.SYS_FCHMOD: byDescriptor, unix.SYS_FCHMODAT: {0, 1, none, false}, unix.SYS_FCHMODAT2: {0, 1, 3, false},
		unix.SYS_FCHOWN: byDescriptor, unix.SYS_FCHOWNAT: {0, 1, 4, false},
		unix.SYS_UTIMENSAT: {0, 1, 3, false}, unix.SYS_TRUNCATE: byPath,
		unix.SYS_SETXATTR: byPath, unix.SYS_LSETXATTR: byLink, unix.SYS_FSETXATTR: byDescriptor, unix.SYS_SETXATTRAT: {0, 1, 2, false},
		unix.SYS_REMOVEXATTR: byPath, unix.SYS_LREMOVEXATTR: byLink, unix.SYS_FREMOVEXATTR: byDescriptor, unix.SYS_REMOVEXATTRAT: {0, 1, 2, false},
	}
	maps.Copy(calls, olderAttributeCalls)
	return calls
}()

func (a attributeCall) judge(c caller, rules Rules) error {
	dir, path := unix.AT_FDCWD, ""
	if a.dir != none {
		dir = c.number(a.dir)
	}
	if a.path != none && c.arguments[a.path] != 0 {
		raw, err := c.memory(a.path, unix.PathMax)
		if err != nil {
			return err
		}
		path = cString(raw)
	}
	handle, found, err := c.open(dir, path, !a.onLink && (a.flags == none || c.number(a.flags)&unix.AT_SYMLINK_NOFOLLOW == 0))
	if closeAll(handle); err != nil {
		return err
	}
	onNoDisk := found != "" && found[0] != '/' || strings.HasPrefix(found, "/memfd:") || lineage.Within(found, "/dev/shm") || lineage.Within(found, "/dev/pts")
	if onNoDisk || rules.lets(found) {
		return errGoOn
	}
	return unix.EACCES
}
