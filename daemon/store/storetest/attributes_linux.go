package storetest

import (
	"os"
	"syscall"
)

// attributes end a server if its test is killed. Servers refuse to run as root, so root
// takes another number in a user namespace, where it can still reach its own programs and folders.
func attributes() *syscall.SysProcAttr {
	a := &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if os.Getuid() == 0 {
		const nobody = 65534
		a.Cloneflags, a.UidMappings = syscall.CLONE_NEWUSER, []syscall.SysProcIDMap{{ContainerID: nobody, HostID: 0, Size: 1}}
		a.GidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Getgid(), Size: 1}}
	}
	return a
}
