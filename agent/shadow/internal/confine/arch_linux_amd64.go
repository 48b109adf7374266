package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

var olderAttributeCalls = map[uint32]attributeCall{
	unix.SYS_CHMOD: byPath, unix.SYS_CHOWN: byPath, unix.SYS_LCHOWN: byLink,
	unix.SYS_UTIME: byPath, unix.SYS_UTIMES: byPath, unix.SYS_FUTIMESAT: {0, 1, none, false},
}
