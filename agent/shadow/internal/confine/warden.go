package confine

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// startWarden takes nil for no input.
func startWarden(stdin io.Reader, stdout, stderr, control *os.File) (*exec.Cmd, error) {
	program, err := self()
	if err != nil {
		return nil, err
	}
	warden := &exec.Cmd{
		Path: program, Args: []string{wardenName}, Env: []string{}, Dir: "/",
		Stdin: stdin, Stdout: stdout, Stderr: stderr, ExtraFiles: []*os.File{control},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true}, // a signal to the daemon's group must leave it time to clear up
	}
	return warden, warden.Start()
}

// ward is a warden's whole life.
func ward() error {
	daemon, err := controlAt(controlFD)
	if err != nil {
		return err
	}
	var spec Spec
	if err := json.NewDecoder(daemon).Decode(&spec); err != nil {
		return err
	}
	const launcher = `exec "$(command -v bash || echo sh)" -c "$1"`
	command := exec.Command("/bin/sh", "-c", launcher, "sh", spec.Command)
	command.Dir, command.Env = spec.Dir, append([]string{}, spec.Env...) // a nil Env would pass on ours
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	held, err := start(command, spec.Rules)
	_ = daemon.send(held...) // if the daemon is gone, the read below ends too
	if closeAll(held...); err != nil {
		return json.NewEncoder(daemon).Encode(ending{Error: err.Error()})
	}
	leader := command.Process.Pid
	go func() {
		_, _ = io.Copy(io.Discard, daemon)
		_ = syscall.Kill(-leader, syscall.SIGKILL)
	}()
	code := awaitLeader(leader)
	_ = syscall.Kill(-leader, syscall.SIGKILL)
	endOrphans()
	_ = json.NewEncoder(daemon).Encode(ending{Code: code}) // it may be gone
	return nil
}

// awaitLeader reaps adopted processes too, as they exit.
func awaitLeader(leader int) int {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, 0, nil); {
		case pid == leader && status.Signaled():
			return 128 + int(status.Signal())
		case pid == leader, errors.Is(err, syscall.ECHILD):
			return status.ExitStatus()
		}
	}
}
