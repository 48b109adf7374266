package testkit

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// AwaitExit waits until a process has exited. It need not be a child.
func AwaitExit(t testing.TB, pid int) {
	t.Helper()
	const patienceMS = 30_000
	fd, err := unix.PidfdOpen(pid, 0)
	if errors.Is(err, unix.ESRCH) {
		return
	}
	Check(t, err)
	defer unix.Close(fd) //nolint:errcheck // only watched
	for {
		exited, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, patienceMS)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if Check(t, err); exited == 0 {
			t.Fatalf("process %d is still running", pid)
		}
		return
	}
}

// ProcessesNamed returns the ids of the processes that `exec -a` gave a name. Their own ids are of no use outside their namespace.
func ProcessesNamed(t testing.TB, name string) (pids []int) {
	t.Helper()
	entries, err := os.ReadDir("/proc")
	Check(t, err)
	for _, entry := range entries {
		arguments, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		if pid, err := strconv.Atoi(entry.Name()); err == nil && strings.HasPrefix(string(arguments), name+"\x00") {
			pids = append(pids, pid)
		}
	}
	return pids
}
