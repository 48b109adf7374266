package confine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// A Process is a command that has started, with all that it starts.
type Process struct {
	control control
	servers *Servers
	warden  int // its process id, if it is outside a holder
	done    chan struct{}
	ending  ending // set before done is closed

	mu      sync.Mutex // guards blocked, and serialises output
	blocked []string
}

// An ending is a warden's last word.
type ending struct {
	Code  int
	Error string
}

// A Launch says how to start a command.
type Launch struct {
	Spec
	Holder  *Holder   // if it runs under bubblewrap
	Servers *Servers  // that it may reach, and joins; needed if it has Rules
	Input   io.Reader // by default empty, as it always is under a Holder
	// Output receives whole lines where it can. Calls are never concurrent.
	Output func(stream string, text []byte)
}

// Only a process that got away from its warden can hold the pipes open after the end.
const drainTime = 200 * time.Millisecond

// Start starts the command.
func (l Launch) Start() (*Process, error) {
	own, theirs, controlErr := newControl()
	stdout, stdoutEnd, stdoutErr := os.Pipe()
	stderr, stderrEnd, stderrErr := os.Pipe()
	defer closeAll(theirs, stdoutEnd, stderrEnd)
	if err := cmp.Or(controlErr, stdoutErr, stderrErr); err != nil {
		return nil, err
	}
	p := &Process{control: own, servers: l.Servers, done: make(chan struct{})}
	var warden *exec.Cmd
	var err error
	if l.Holder != nil {
		err = l.Holder.control.send(stdoutEnd, stderrEnd, theirs)
	} else if warden, err = startWarden(l.Input, stdoutEnd, stderrEnd, theirs); err == nil {
		p.warden = warden.Process.Pid
	}
	if err != nil {
		closeAll(stdout, stderr)
		return nil, errors.Join(fmt.Errorf("cannot start the command: %w", err), own.Close())
	}
	var running sync.WaitGroup
	running.Go(func() { p.forward("stdout", stdout, l.Output) })
	running.Go(func() { p.forward("stderr", stderr, l.Output) })
	go func() {
		defer close(p.done)
		if err := p.converse(l.Spec); err != nil {
			p.ending.Error = "its warden was lost: " + err.Error()
		}
		_ = own.Close()
		deadline := time.Now().Add(drainTime)
		_, _ = stdout.SetReadDeadline(deadline), stderr.SetReadDeadline(deadline)
		running.Wait()
		if warden != nil {
			_ = warden.Wait() // it has said how the command ended
		}
		l.Servers.forget(p)
	}()
	return p, nil
}

func (p *Process) converse(spec Spec) error {
	if err := json.NewEncoder(p.control).Encode(spec); err != nil {
		return err
	}
	held, err := p.control.receive()
	if err != nil {
		return err
	}
	if len(held) > 0 {
		go p.supervise(held[0], *spec.Rules)
	}
	return json.NewDecoder(p.control).Decode(&p.ending)
}

// Stop ends the command and all that it started, and waits for that.
func (p *Process) Stop() {
	_ = p.control.CloseWrite() // fails if it has ended already
	<-p.done
}

// Done is closed once no process is left, and all output has been passed on.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns the exit code, which for a signal is 128 and its number.
func (p *Process) Wait() (int, error) {
	if <-p.done; p.ending.Error != "" {
		return 0, errors.New("cannot run the command: " + p.ending.Error)
	}
	return p.ending.Code, nil
}

// Blocked returns the first few addresses that the command was kept from.
func (p *Process) Blocked() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.blocked)
}

// An unfinished line, such as a server's "Ready...", is passed on after this long.
const lineDelay = 200 * time.Millisecond

func (p *Process) forward(stream string, pipe *os.File, output func(string, []byte)) {
	pieces := make(chan []byte)
	go func() {
		defer close(pieces)
		defer closeAll(pipe)
		for buffer := make([]byte, pieceSize); ; {
			n, err := pipe.Read(buffer)
			if pieces <- slices.Clone(buffer[:n]); err != nil {
				return
			}
		}
	}()
	var unsent []byte
	var late <-chan time.Time
	for open := true; open; {
		end := len(unsent)
		select {
		case piece, more := <-pieces:
			if unsent, open = append(unsent, piece...), more; !more || len(unsent) > 2*pieceSize {
				end = len(unsent)
			} else {
				end = bytes.LastIndexByte(unsent, '\n') + 1
			}
		case <-late:
		}
		if end > 0 {
			p.mu.Lock()
			output(stream, unsent[:end])
			p.mu.Unlock()
			unsent, late = append(unsent[:0], unsent[end:]...), nil
		}
		if len(unsent) > 0 && late == nil {
			late = time.After(lineDelay)
		}
	}
}

const pieceSize = 64 << 10
