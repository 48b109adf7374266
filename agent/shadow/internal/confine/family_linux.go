package confine

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

type kin struct{ parent, group int }

// processes returns every process that can be seen, by its id.
func processes() map[int]kin {
	all := map[int]kin{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
			var state string
			var k kin
			if _, err := fmt.Sscan(string(stat[strings.LastIndexByte(string(stat), ')')+1:]), &state, &k.parent, &k.group); err == nil {
				all[pid] = k
			}
		}
	}
	return all
}

// endOrphans ends the warden's children, and then those that it adopts from them, until it has none.
func endOrphans() {
	for {
		pid, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
		if errors.Is(err, unix.ECHILD) {
			return
		} else if pid != 0 {
			continue
		}
		ended := false
		for pid, k := range processes() {
			if k.parent == os.Getpid() && unix.Kill(pid, unix.SIGKILL) == nil {
				ended = true
			}
		}
		if !ended { // what is left has become another user
			return
		}
		_, _ = unix.Wait4(-1, nil, 0, nil)
	}
}

// signal lets kill reach only the command's own processes.
func (p *Process) signal(c caller) error {
	target, all := c.number(0), processes()
	isOwn := func(pid int) bool {
		for range all { // ids that were reused meanwhile could form a loop
			if pid = all[pid].parent; pid == p.warden || pid == 0 {
				break
			}
		}
		return pid == p.warden
	}
	for pid, k := range all {
		if (target == -1 || target == pid || target < 0 && k.group == -target) && !isOwn(pid) {
			return unix.EPERM
		}
	}
	return errGoOn
}
