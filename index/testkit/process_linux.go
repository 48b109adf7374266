package testkit

import (
	"errors"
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
