package confine

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"jarvis/index/lineage"
)

// The ABIs that brought what matters here.
const referABI, truncateABI, signalScopeABI = 2, 3, 6

// Landlock returns the kernel's ABI, or 0.
func Landlock() int {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(abi)
}

const (
	readAccess = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE
	fileAccess = readAccess | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
)

// Tests use pseudo-terminals and shared memory.
var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm"}

// applyLandlock restricts the calling thread. The library would restrict the warden's others too.
func applyLandlock(rules Rules) error {
	handled := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_REFER - 1}
	if rules.Landlock >= referABI {
		handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if rules.Landlock >= truncateABI {
		handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if rules.Landlock >= signalScopeABI {
		handled.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset)) //nolint:errcheck // nothing to flush
	allow(ruleset, "/", unix.LANDLOCK_ACCESS_FS_READ_DIR)
	for _, path := range slices.Concat(allBut("/", rules.Hidden), rules.Readable) {
		allow(ruleset, path, readAccess)
	}
	for _, path := range slices.Concat(rules.Writable, devices) {
		allow(ruleset, path, handled.Handled_access_fs)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// allow grants access at and below a path. If that fails, as for one that is gone, the path stays closed.
func allow(ruleset uintptr, path string, access uint64) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)                                           //nolint:errcheck // only a path
	for _, access := range []uint64{access, access & fileAccess} { // a file refuses a folder's rights
		rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
		_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		if !errors.Is(errno, unix.EINVAL) {
			return
		}
	}
}

// allBut returns paths that cover dir without the hidden ones. Landlock can only allow.
func allBut(dir string, hidden []string) []string {
	switch {
	case slices.Contains(hidden, dir):
		return nil
	case !slices.ContainsFunc(hidden, func(path string) bool { return lineage.Within(path, dir) }):
		return []string{dir}
	}
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, allBut(filepath.Join(dir, entry.Name()), hidden)...)
	}
	return paths
}
