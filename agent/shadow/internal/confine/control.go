package confine

import (
	"cmp"
	"net"
	"os"
	"syscall"
)

// A control is one end of the socket between the daemon and a helper.
type control struct{ *net.UnixConn }

// newControl returns the daemon's end, and the file to give the helper.
func newControl() (control, *os.File, error) {
	syscall.ForkLock.RLock() // macOS cannot make them close-on-exec in one step
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(ends[0])
		syscall.CloseOnExec(ends[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return control{}, nil, err
	}
	own, err := controlAt(ends[0])
	return own, os.NewFile(uintptr(ends[1]), "control"), err
}

func controlAt(fd int) (control, error) {
	file := os.NewFile(uintptr(fd), "control")
	defer closeAll(file)
	conn, err := net.FileConn(file)
	socket, _ := conn.(*net.UnixConn)
	return control{socket}, err
}

// send passes any number of files, as one byte.
func (c control) send(files ...*os.File) error {
	var fds []int
	for _, f := range files {
		fds = append(fds, int(f.Fd()))
	}
	var rights []byte
	if len(fds) > 0 {
		rights = syscall.UnixRights(fds...)
	}
	_, _, err := c.WriteMsgUnix([]byte{0}, rights, nil)
	return err
}

func (c control) receive() ([]*os.File, error) {
	rights := make([]byte, syscall.CmsgSpace(16))
	_, size, _, _, err := c.ReadMsgUnix(make([]byte, 1), rights)
	messages, parseErr := syscall.ParseSocketControlMessage(rights[:max(size, 0)])
	if err = cmp.Or(err, parseErr); err != nil || len(messages) == 0 {
		return nil, err
	}
	fds, err := syscall.ParseUnixRights(&messages[0])
	var files []*os.File
	for _, fd := range fds {
		files = append(files, os.NewFile(uintptr(fd), "passed"))
	}
	return files, err
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // pipes, sockets and folders, which have nothing to flush
	}
}
