package confine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// listen notes a server as the command's own, and keeps it from the network unless that is open.
func (p *Process) listen(c caller, rules Rules) error {
	var stat unix.Stat_t
	if unix.Stat(c.proc("fd/%d", c.number(0)), &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFSOCK {
		return unix.ENOTSOCK
	}
	p.servers.mu.Lock()
	if p.servers.owners == nil {
		p.servers.owners = map[uint64]*Process{}
	}
	p.servers.owners[stat.Ino] = p
	p.servers.mu.Unlock()
	if socket, err := c.descriptor(c.number(0)); err == nil {
		defer unix.Close(socket) //nolint:errcheck // a copy
		if family, _ := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_DOMAIN); family != unix.AF_UNIX && rules.Network == OwnServers && c.waiting() == nil {
			_ = unix.BindToDevice(socket, "lo") // fails if it is bound already
		}
	}
	return errGoOn
}

// connect judges a copy of the address and connects to that, so that the caller cannot swap it for another.
func (p *Process) connect(c caller, rules Rules) error {
	size := c.number(2)
	if size < 2 || size > unix.SizeofSockaddrAny+16 {
		return unix.EINVAL
	}
	address, err := c.memory(1, size)
	if err != nil || len(address) < size {
		return unix.EFAULT
	}
	switch family := binary.NativeEndian.Uint16(address); {
	case family == unix.AF_UNIX && size > 2 && address[2] != 0:
		handle, found, err := c.open(unix.AT_FDCWD, cString(address[2:]), true)
		if err != nil {
			return err
		}
		defer closeAll(handle)
		var mount unix.Statfs_t // a read-only one may lie within a writable folder
		if handle == nil || !rules.lets(found) || unix.Fstatfs(int(handle.Fd()), &mount) != nil || mount.Flags&unix.ST_RDONLY != 0 {
			return p.block(found, unix.EACCES)
		}
		address = fmt.Appendf(address[:2], "/proc/self/fd/%d\x00", handle.Fd())
	case family == unix.AF_UNIX && rules.Network != Private: // an abstract name, such as a desktop's
		return unix.ECONNREFUSED
	case family == unix.AF_INET || family == unix.AF_INET6:
		if err := p.judgeAddress(address, family, rules.Network); err != nil {
			return err
		}
	}
	socket, err := c.descriptor(c.number(0))
	if errors.Is(err, unix.EPERM) || errors.Is(err, unix.ENOSYS) { // as in many containers; see Gaps
		return errGoOn
	} else if err != nil {
		return err
	}
	defer unix.Close(socket) //nolint:errcheck // a copy
	if err := c.waiting(); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(socket), uintptr(unsafe.Pointer(&address[0])), uintptr(len(address))); errno != 0 {
		return errno
	}
	return nil
}

func (p *Process) judgeAddress(raw []byte, family uint16, network Network) error {
	start, end := 4, 8
	if family == unix.AF_INET6 {
		start, end = 8, 24
	}
	if len(raw) < end {
		return unix.EINVAL
	}
	host, _ := netip.AddrFromSlice(raw[start:end])
	to := netip.AddrPortFrom(host.Unmap(), binary.BigEndian.Uint16(raw[2:]))
	switch local := to.Addr().IsLoopback() || to.Addr().IsUnspecified(); {
	case network == Open, network == Private && local:
		return nil
	case !local:
		return p.block(to.String(), unix.ENETUNREACH)
	}
	there := slices.DeleteFunc(listeners(), func(l listener) bool { return l.port != int(to.Port()) })
	if len(there) == 0 {
		return unix.ECONNREFUSED
	} else if slices.ContainsFunc(there, func(l listener) bool { return p.servers.ownerOf(l.inode) == nil }) {
		return p.block(to.String(), unix.ECONNREFUSED)
	}
	return nil
}

func (p *Process) block(address string, errno unix.Errno) error {
	const maxNoted = 3
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.blocked) < maxNoted && !slices.Contains(p.blocked, address) {
		p.blocked = append(p.blocked, address)
	}
	return errno
}

// listeners asks the kernel through sock_diag. /proc/net/tcp would walk every connection too.
func listeners() []listener {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil
	}
	socket := os.NewFile(uintptr(fd), "sock_diag")
	defer closeAll(socket)
	return slices.Concat(listenersOf(socket, unix.AF_INET), listenersOf(socket, unix.AF_INET6))
}

func listenersOf(socket *os.File, family uint8) (found []listener) {
	const listening, portAt, inodeAt = 10, 4, 68 // TCP_LISTEN, and offsets in struct inet_diag_msg
	request := struct {                          // struct inet_diag_req_v2
		unix.NlMsghdr
		Family, Protocol uint8
		_                uint16
		States           uint32
		_                [48]byte
	}{Family: family, Protocol: unix.IPPROTO_TCP, States: 1 << listening}
	request.Len, request.Type, request.Flags = uint32(binary.Size(request)), unix.SOCK_DIAG_BY_FAMILY, unix.NLM_F_REQUEST|unix.NLM_F_DUMP
	for buffer, err := make([]byte, 32<<10), binary.Write(socket, binary.NativeEndian, request); err == nil; {
		var size int
		size, err = socket.Read(buffer)
		messages, _ := syscall.ParseNetlinkMessage(buffer[:size])
		for _, m := range messages {
			if m.Header.Type != unix.SOCK_DIAG_BY_FAMILY {
				return found
			}
			found = append(found, listener{int(binary.BigEndian.Uint16(m.Data[portAt:])), uint64(binary.NativeEndian.Uint32(m.Data[inodeAt:]))})
		}
	}
	return found
}
