package confine

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A rule answers a system call whose arguments pass some tests. The first that applies wins, and by default a call is allowed.
type rule struct {
	call   uint32
	answer uint32
	tests  []test
}

// A test compares some bits of an argument's lower half.
type test struct{ argument, mask, want uint32 }

const allowed, heldBack = unix.SECCOMP_RET_ALLOW, unix.SECCOMP_RET_USER_NOTIF

func fails(errno unix.Errno) uint32 { return unix.SECCOMP_RET_ERRNO | uint32(errno) }

func is(argument, want uint32) test { return test{argument, ^uint32(0), want} }

func ofType(socketType uint32) test { return test{1, 0xf, socketType} }

// filterFor closes what neither Landlock nor a read-only mount does.
func filterFor(r Rules) []rule {
	var rules []rule
	add := func(call, answer uint32, tests ...test) { rules = append(rules, rule{call, answer, tests}) }

	// A ring's operations pass no filter, and the keyrings hold credentials.
	for _, call := range []uint32{unix.SYS_IO_URING_SETUP, unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY} {
		add(call, fails(unix.ENOSYS))
	}
	// In a namespace of its own, a command could mount somebody's socket into its folder.
	for _, call := range []uint32{unix.SYS_MOUNT, unix.SYS_MOVE_MOUNT, unix.SYS_PIVOT_ROOT} {
		add(call, fails(unix.EPERM))
	}
	// A datagram needs no connect, so only sockets that do are offered.
	for _, call := range []uint32{unix.SYS_SOCKET, unix.SYS_SOCKETPAIR} {
		add(call, allowed, is(0, unix.AF_UNIX), ofType(unix.SOCK_STREAM))
		add(call, allowed, is(0, unix.AF_UNIX), ofType(unix.SOCK_SEQPACKET))
	}
	add(unix.SYS_SOCKET, allowed, is(0, unix.AF_NETLINK))
	for _, family := range []uint32{unix.AF_INET, unix.AF_INET6} {
		add(unix.SYS_SOCKET, allowed, is(0, family), ofType(unix.SOCK_STREAM), is(2, 0))
		add(unix.SYS_SOCKET, allowed, is(0, family), ofType(unix.SOCK_STREAM), is(2, unix.IPPROTO_TCP))
		if r.Network != OwnServers {
			add(unix.SYS_SOCKET, allowed, is(0, family))
		}
	}
	add(unix.SYS_SOCKET, fails(unix.EPROTONOSUPPORT))
	add(unix.SYS_SOCKETPAIR, fails(unix.EPROTONOSUPPORT))
	for call, flags := range map[uint32]uint32{unix.SYS_SENDTO: 3, unix.SYS_SENDMSG: 2, unix.SYS_SENDMMSG: 3} {
		add(call, fails(unix.EOPNOTSUPP), test{flags, unix.MSG_FASTOPEN, unix.MSG_FASTOPEN}) // it connects
	}
	add(unix.SYS_CONNECT, heldBack)
	add(unix.SYS_LISTEN, heldBack)

	if r.Landlock > 0 {
		for call := range attributeCalls {
			if call != unix.SYS_TRUNCATE || r.Landlock < truncateABI {
				add(call, heldBack)
			}
		}
		if r.Landlock < signalScopeABI {
			add(unix.SYS_KILL, heldBack)
		}
	}
	return rules
}

func assemble(rules []rule) []unix.SockFilter {
	// The offsets in struct seccomp_data, on a little-endian machine.
	const callAt, archAt, argumentsAt = 0, 4, 16
	const otherABI = 0x40000000 // x32 shares the architecture, and numbers its calls from here
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	answer := func(k uint32) unix.SockFilter { return unix.SockFilter{Code: unix.BPF_RET, K: k} }
	unless := func(want uint32, skip int) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: want, Jf: uint8(skip)}
	}
	program := []unix.SockFilter{
		load(archAt), unless(auditArch, 2),
		load(callAt), {Code: unix.BPF_JMP | unix.BPF_JGE, K: otherABI, Jf: 1},
		answer(fails(unix.ENOSYS)),
	}
	for _, r := range rules {
		program = append(program, load(callAt), unless(r.call, 3*len(r.tests)+1))
		for i, t := range r.tests {
			program = append(program, load(argumentsAt+8*t.argument), unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND, K: t.mask}, unless(t.want, 3*(len(r.tests)-i-1)+1))
		}
		program = append(program, answer(r.answer))
	}
	return append(program, answer(allowed))
}

// applyFilter restricts the calling thread, and returns the descriptor on which its calls are held back.
func applyFilter(r Rules) (*os.File, error) {
	program := assemble(filterFor(r))
	filter := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	var errno unix.Errno
	// Without the flag, which came with Linux 5.19, a signal makes a call start again while it is being carried out.
	for _, flags := range []uintptr{unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0} {
		var fd uintptr
		if fd, _, errno = unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags|unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, uintptr(unsafe.Pointer(&filter))); errno == 0 {
			return os.NewFile(fd, "seccomp"), nil
		}
	}
	return nil, errno
}
