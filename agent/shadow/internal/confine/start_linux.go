package confine

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"
)

func self() (string, error) { return "/proc/self/exe", nil }

// shield keeps commands from tracing this process, which is less restricted than they are.
func shield() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }

// start starts a command, and returns the descriptor on which seccomp holds its calls back.
func start(command *exec.Cmd, rules *Rules) (held []*os.File, err error) {
	if err := errors.Join(shield(), unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)); err != nil {
		return nil, err
	}
	if rules == nil {
		return nil, command.Start()
	}
	// Restrictions bind one thread and what it starts. This one stays locked, so it ends with its goroutine.
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		var notifier *os.File
		if notifier, err = restrict(*rules); err == nil {
			held, err = []*os.File{notifier}, command.Start()
		}
	}()
	<-done
	return held, err
}

func restrict(rules Rules) (*os.File, error) {
	if err := errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), dropCapabilities()); err != nil {
		return nil, fmt.Errorf("dropping privileges: %w", err)
	}
	if rules.Landlock > 0 {
		if err := applyLandlock(rules); err != nil {
			return nil, fmt.Errorf("applying Landlock: %w", err)
		}
	}
	notifier, err := applyFilter(rules)
	if err != nil {
		return nil, fmt.Errorf("applying seccomp: %w", err)
	}
	return notifier, nil
}

// dropCapabilities leaves root only what it needs to build in a tree of another user's.
func dropCapabilities() error {
	const kept = 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_FOWNER
	header, sets := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, [2]unix.CapUserData{}
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	sets = [2]unix.CapUserData{{Effective: sets[0].Effective & kept, Permitted: sets[0].Permitted & kept}}
	return unix.Capset(&header, &sets[0])
}

// Gaps says what rules that use some Landlock ABI, or with 0 mounts, cannot guarantee here.
func Gaps(abi int) []string {
	var gaps []string
	if abi == 1 {
		gaps = append(gaps, "this kernel's Landlock lets no file be moved between folders, so some builds fail")
	}
	if abi > 0 && abi < signalScopeABI {
		gaps = append(gaps, "`kill` reaches only a command's own processes, but rarer system calls can signal your others")
	}
	if socket, err := (caller{tid: os.Getpid()}).descriptor(unix.Stderr); err != nil {
		gaps = append(gaps, "this system refuses pidfd_getfd, so hostile code could race the check of a connection, and servers are not held to loopback")
	} else {
		_ = unix.Close(socket)
	}
	return gaps
}
