package confine

import (
	"errors"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"jarvis/index/lineage"
)

// The kernel's struct seccomp_notif and seccomp_notif_resp.
type (
	notification struct {
		id         uint64
		tid, flags uint32
		call, arch uint32
		pointer    uint64
		arguments  [6]uint64
	}
	response struct {
		id    uint64
		value int64
		errno int32
		flags uint32
	}
)

// errGoOn has the kernel carry a call out. The caller may have changed its arguments by then.
var errGoOn = errors.New("go on")

// supervise answers the calls that seccomp holds back, until the command's last process is gone.
func (p *Process) supervise(notifier *os.File, rules Rules) {
	defer closeAll(notifier)
	fd := int32(notifier.Fd())
	for {
		ready := []unix.PollFd{{Fd: fd, Events: unix.POLLIN}}
		if _, err := unix.Poll(ready, -1); errors.Is(err, unix.EINTR) {
			continue
		} else if ready[0].Revents&unix.POLLIN == 0 {
			return
		}
		var n notification
		if ioctl(notifier, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n)) == nil {
			go p.respond(notifier, n, rules) // a connect may block
		}
	}
}

func (p *Process) respond(notifier *os.File, n notification, rules Rules) {
	c := caller{int(n.tid), n.arguments, func() error { return ioctl(notifier, unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&n.id)) }}
	var err error
	switch n.call {
	case unix.SYS_CONNECT:
		err = p.connect(c, rules)
	case unix.SYS_LISTEN:
		err = p.listen(c, rules)
	case unix.SYS_KILL:
		err = p.signal(c)
	default:
		err = attributeCalls[n.call].judge(c, rules)
	}
	r := response{id: n.id}
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		r.errno = -int32(errno)
	} else if errors.Is(err, errGoOn) {
		r.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	} else if err != nil {
		r.errno = -int32(unix.EPERM)
	}
	_ = ioctl(notifier, unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&r)) // fails if the caller is gone
}

func ioctl(file *os.File, request uintptr, argument unsafe.Pointer) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	errno := unix.EINTR
	err = raw.Control(func(fd uintptr) {
		for errno == unix.EINTR {
			_, _, errno = unix.Syscall(unix.SYS_IOCTL, fd, request, uintptr(argument))
		}
	})
	if err == nil && errno != 0 {
		return errno
	}
	return err
}

func (r Rules) lets(path string) bool {
	return slices.ContainsFunc(r.Writable, func(dir string) bool { return lineage.Within(path, dir) })
}
