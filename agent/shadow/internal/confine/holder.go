package confine

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// A Holder keeps bubblewrap's namespaces open, for any number of commands.
type Holder struct {
	// Tree is a folder as the commands see it.
	Tree *os.Root

	control    control
	bubblewrap *exec.Cmd
}

// Hold runs bubblewrap with some options. Its Tree is the folder dir inside.
func Hold(bubblewrap string, options []string, dir string) (*Holder, error) {
	own, theirs, err := newControl()
	if err != nil {
		return nil, err
	}
	// Passed as a descriptor, since the program may have been replaced, or lie in a hidden folder.
	program, err := os.Open("/proc/self/exe")
	if err != nil {
		return nil, errors.Join(err, own.Close(), theirs.Close())
	}
	var complaint strings.Builder
	cmd := exec.Command(bubblewrap, slices.Concat(options, []string{"--as-pid-1", "--chdir", dir, "--argv0", holderName, "/proc/self/fd/4"})...)
	cmd.Env, cmd.Stderr, cmd.ExtraFiles = []string{}, &complaint, []*os.File{theirs, program}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = cmd.Start()
	if closeAll(theirs, program); err != nil {
		return nil, errors.Join(err, own.Close())
	}
	h := &Holder{control: own, bubblewrap: cmd}
	opened, err := own.receive()
	defer closeAll(opened...)
	if len(opened) == 1 {
		h.Tree, err = os.OpenRoot(fmt.Sprint("/proc/self/fd/", opened[0].Fd()))
	}
	if h.Tree == nil {
		if h.Close(); complaint.Len() > 0 {
			err = errors.New(strings.TrimSpace(complaint.String()))
		}
		return nil, err
	}
	return h, nil
}

// Close ends every process inside, and unmounts. The kernel then flushes the disk, which can take a while.
func (h *Holder) Close() {
	if h.Tree != nil {
		_ = h.Tree.Close()
	}
	_, _ = h.control.Close(), h.bubblewrap.Wait() // it has nothing left to say
}

// hold is a holder's whole life. It is the first process of its namespace, so all others end with it.
func hold() error {
	syscall.CloseOnExec(controlFD + 1)
	daemon, err := controlAt(controlFD)
	if err != nil {
		return err
	}
	tree, err := os.Open(".")
	if err != nil {
		return err
	}
	if err := errors.Join(shield(), daemon.send(tree), tree.Close()); err != nil {
		return err
	}
	for {
		files, err := daemon.receive()
		if errors.Is(err, io.EOF) {
			return nil
		} else if len(files) != 3 {
			return err
		}
		if warden, err := startWarden(nil, files[0], files[1], files[2]); err == nil {
			go warden.Wait() //nolint:errcheck // it reports to the daemon
		}
		closeAll(files...)
	}
}
