// Package dial reaches a workspace's daemon, starting or replacing it as needed.
package dial

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"golang.org/x/mod/semver"

	"jarvis/daemon/internal/place"
	"jarvis/lsp/rpc"
	"jarvis/lsp/wire"
)

const (
	patience = 30 * time.Second // for a daemon to start, answer or exit
	retry    = 2 * time.Millisecond
)

// A Dialer knows one client and its workspace.
type Dialer struct {
	Root    string
	Hello   wire.Hello
	Program string       // the jarvis executable
	Notice  func(string) // may be nil
}

// Existing connects to a daemon that is running, and starts none.
func Existing(ctx context.Context, where place.Place) (net.Conn, error) {
	socket, err := os.Readlink(where.Address())
	if err != nil {
		return nil, err
	}
	// Hello carries keys. A socket's name under /tmp could have been taken by another user since.
	if info, err := os.Lstat(socket); err == nil && int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return nil, fmt.Errorf("%s belongs to another user", socket)
	}
	return new(net.Dialer).DialContext(ctx, "unix", socket)
}

// Connect returns a connection on which Hello has been answered.
func (d Dialer) Connect(ctx context.Context) (net.Conn, wire.Welcome, error) {
	conn, welcome, err := d.greet(ctx)
	if err == nil && !d.outdates(welcome) {
		return conn, welcome, nil
	}
	if err == nil {
		_ = conn.Close()
	} else if errors.Is(err, errSilent) {
		return nil, welcome, err
	}
	// One client starts the daemon, and the others wait their turn and find it.
	unlock, err := d.lockStart(ctx)
	if err != nil {
		return nil, welcome, err
	}
	defer unlock()
	if conn, welcome, err = d.greet(ctx); err == nil {
		if !d.outdates(welcome) {
			return conn, welcome, nil
		}
		// A daemon that hangs up is stopping too.
		if answer, err := call(ctx, conn, wire.DaemonStop, wire.StopParams{IfIdle: true}); err == nil && !answer.Stopping {
			if d.Notice != nil {
				d.Notice(fmt.Sprintf("the daemon is version %s and this is %s; it is busy, so it stays until `jarvis stop`", welcome.Version, d.Hello.Version))
			}
			return conn, welcome, nil
		}
		_ = conn.Close()
		if err := d.awaitExit(ctx); err != nil {
			return nil, welcome, err
		}
	}
	startErr := d.start()
	if conn, welcome, err = d.greet(ctx); err != nil { // even after a failure, one started by hand may be there
		return nil, welcome, cmp.Or(startErr, fmt.Errorf("the daemon started but cannot be reached (%w); see `jarvis logs`", err))
	}
	return conn, welcome, nil
}

// Stop ends the daemon and waits until it has let go of everything. It reports whether there was one.
func (d Dialer) Stop(ctx context.Context) (bool, error) {
	conn, _, err := d.greet(ctx)
	if errors.Is(err, errSilent) {
		return true, err
	} else if err != nil {
		return false, nil
	}
	defer conn.Close() //nolint:errcheck // the other end is going
	unlock, err := d.lockStart(ctx)
	if err != nil {
		return true, err
	}
	defer unlock()
	_, _ = call(ctx, conn, wire.DaemonStop, wire.StopParams{}) // it may hang up before it answers
	return true, d.awaitExit(ctx)
}

// Answers reports whether a daemon is listening. It starts none.
func (d Dialer) Answers(ctx context.Context) bool {
	conn, err := Existing(ctx, d.place())
	return err == nil && conn.Close() == nil
}

func (d Dialer) place() place.Place { return place.Of(d.Root, d.Hello.Environ) }

func (d Dialer) outdates(daemon wire.Welcome) bool {
	return semver.Compare("v"+d.Hello.Version, "v"+daemon.Version) > 0
}

var errSilent = errors.New("the daemon does not answer")

func (d Dialer) greet(ctx context.Context) (net.Conn, wire.Welcome, error) {
	conn, err := Existing(ctx, d.place())
	if err != nil {
		return nil, wire.Welcome{}, err
	}
	welcome, err := call(ctx, conn, wire.DaemonHello, d.Hello)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = fmt.Errorf("%w; if it is suspended or stuck, end the process that `jarvis logs` names", errSilent)
	}
	if err != nil {
		return nil, welcome, errors.Join(err, conn.Close())
	}
	return conn, welcome, nil
}

// call makes one request on a connection that has no reader yet. The daemon
// sends nothing unasked at this stage, so no byte is read ahead and lost.
func call[P, R any](ctx context.Context, conn net.Conn, method wire.Method[P, R], params P) (result R, err error) {
	_ = conn.SetDeadline(time.Now().Add(patience))
	defer conn.SetDeadline(time.Time{}) //nolint:errcheck // fails only on a closed connection
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	encoded, err := protocol.Marshal(params)
	if err != nil {
		return result, err
	}
	stream := rpc.NewStream(conn, rpc.NoLimit)
	if _, err := stream.Write(ctx, jsonrpc2.NewCall(jsonrpc2.NewStringID(string(method)), string(method), encoded)); err != nil {
		return result, err
	}
	message, _, err := stream.Read(ctx)
	response, ok := message.(*jsonrpc2.Response)
	if !ok {
		return result, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	return result, cmp.Or(response.Err(), protocol.Unmarshal(response.Result(), &result))
}

func (d Dialer) lockStart(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(d.place().State, 0o700); err != nil {
		return nil, fmt.Errorf("%w; set XDG_STATE_HOME to a folder that you can write to", err)
	}
	return acquire(ctx, d.place().StartLock())
}

func (d Dialer) awaitExit(ctx context.Context) error {
	unlock, err := acquire(ctx, d.place().Lock())
	if err == nil {
		unlock()
	}
	return err
}

func acquire(ctx context.Context, path string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return nil, fmt.Errorf("another process still holds %s (%w); see `jarvis logs`", path, err)
	}
	return func() { _ = lock.Close() }, nil
}

// start runs a daemon. It closes its standard error once it is listening, having written there only if it failed.
func (d Dialer) start() error {
	arguments := []string{"daemon", "--detached", "--workspace", d.Root}
	if d.Hello.ConfigFile != "" {
		arguments = append(arguments, "--config", d.Hello.ConfigFile)
	}
	report, reporter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer report.Close() //nolint:errcheck // a pipe
	cmd := exec.Command(d.Program, arguments...)
	cmd.Dir, cmd.Env, cmd.Stderr = "/", d.Hello.Environ, reporter
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // beyond the reach of this terminal's Ctrl-C
	if err := errors.Join(cmd.Start(), reporter.Close()); err != nil {
		return fmt.Errorf("cannot start the daemon: %w", err)
	}
	go cmd.Wait() //nolint:errcheck // only so that it leaves no zombie
	var said bytes.Buffer
	_ = report.SetReadDeadline(time.Now().Add(patience))
	if _, err := said.ReadFrom(report); err != nil || said.Len() > 0 {
		return fmt.Errorf("the daemon did not start: %s", cmp.Or(strings.TrimPrefix(strings.TrimSpace(said.String()), "jarvis: "), "it took too long; see `jarvis logs`"))
	}
	return nil
}
