package testkit

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// AwaitExit waits until a process has exited. It need not be a child.
func AwaitExit(t testing.TB, pid int) {
	t.Helper()
	queue, err := unix.Kqueue()
	Check(t, err)
	defer unix.Close(queue) //nolint:errcheck // only watched
	watch := []unix.Kevent_t{{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT}}
	for {
		// A process that is gone already is reported as an event too.
		exited, err := unix.Kevent(queue, watch, make([]unix.Kevent_t, 1), &unix.Timespec{Sec: 30})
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
	listing, err := exec.Command("ps", "-A", "-o", "pid=", "-o", "args=").Output()
	Check(t, err)
	for line := range strings.Lines(string(listing)) {
		var pid int
		var program string
		if _, _ = fmt.Sscan(line, &pid, &program); program == name {
			pids = append(pids, pid)
		}
	}
	return pids
}
