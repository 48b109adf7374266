// Package process runs one shell command to its end, and leaves nothing running.
package process

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// The first part waits for the daemon's end of descriptor 3 to close, then
// kills the process group. So the command dies even if the daemon is killed.
const launcher = `(read _ <&3; kill -KILL 0) >/dev/null 2>&1 &
exec "$(command -v bash || echo sh)" -c "$1" 3<&-`

// Only a process that left the group can hold the pipes open after the end.
const drainTime = 200 * time.Millisecond

// A Command is shell text and where it runs. Its standard input is empty.
type Command struct {
	Text string
	Dir  string
	Env  []string
	// Output receives whole lines where it can. Calls are never concurrent.
	Output func(stream string, text []byte)
}

// Run returns the command's exit code. If ctx ends first, it returns ctx's error.
func (c Command) Run(ctx context.Context) (int, error) {
	var pipes [3]struct{ read, write *os.File }
	for i := range pipes {
		read, write, err := os.Pipe()
		if err != nil {
			return 0, err
		}
		defer read.Close()  //nolint:errcheck // a pipe
		defer write.Close() //nolint:errcheck // a pipe
		pipes[i].read, pipes[i].write = read, write
	}
	stdout, stderr, lifeline := pipes[0], pipes[1], pipes[2]

	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", launcher, "sh", c.Text)
	cmd.Dir, cmd.Env = c.Dir, append([]string{}, c.Env...) // a nil Env would pass on the daemon's
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = stdout.write, stderr.write, []*os.File{lifeline.read}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	_, _ = stdout.write.Close(), stderr.write.Close()

	var copying sync.WaitGroup
	var serial sync.Mutex
	copying.Go(func() { c.forward("stdout", stdout.read, &serial) })
	copying.Go(func() { c.forward("stderr", stderr.read, &serial) })
	err := cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	deadline := time.Now().Add(drainTime)
	_, _ = stdout.read.SetReadDeadline(deadline), stderr.read.SetReadDeadline(deadline)
	copying.Wait()

	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
			return 128 + int(status.Signal()), nil
		}
		return exit.ExitCode(), nil
	}
	return 0, err
}

func (c Command) forward(stream string, pipe *os.File, serial *sync.Mutex) {
	const size = 64 << 10
	pieces := bufio.NewScanner(pipe)
	pieces.Buffer(make([]byte, size), size)
	pieces.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		end := len(data)
		for end > 0 && data[end-1] != '\n' {
			end--
		}
		if end == 0 && (atEnd || len(data) == size) {
			end = len(data)
		}
		if end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	})
	for pieces.Scan() {
		serial.Lock()
		c.Output(stream, pieces.Bytes())
		serial.Unlock()
	}
}
