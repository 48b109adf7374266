package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/google/renameio/v2"
)

// listen opens the private socket and publishes its address. The caller holds the lock.
func (d *daemon) listen() (*net.UnixListener, error) {
	socket, err := d.place.NewSocket()
	if err != nil {
		return nil, err
	}
	_ = os.Remove(socket) // left by a daemon that was killed
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	if err != nil {
		return nil, fmt.Errorf("%w; set XDG_RUNTIME_DIR to a folder that you can write to", err)
	}
	listener.SetUnlinkOnClose(false) // by then the name may be another's
	if err := errors.Join(os.Chmod(socket, 0o600), renameio.Symlink(socket, d.place.Address())); err != nil {
		return nil, errors.Join(err, listener.Close(), os.Remove(socket))
	}
	return listener, nil
}

// attend hands each connection to serve until ctx ends, and then withdraws the socket.
// Logging out clears the runtime folder, so it makes the socket again if that has gone.
func (d *daemon) attend(ctx context.Context, listener *net.UnixListener, serve func(net.Conn)) {
	for {
		var accepting sync.WaitGroup
		accepting.Go(func() { d.accept(listener, serve) })
		socket := listener.Addr().String()
		d.awaitLoss(ctx, socket)
		if lock := d.anchors[0]; lock.holds() {
			_, _ = os.Remove(d.place.Address()), os.Remove(socket) // either may be gone already
		}
		_ = listener.Close()
		accepting.Wait()
		select {
		case <-ctx.Done():
			return
		case <-time.After(clearingTime):
		}
		var err error
		if listener, err = d.listen(); err != nil {
			d.stop(fmt.Errorf("the socket was removed, and cannot be made again: %w", err))
			return
		}
		d.logger.Info("the socket was removed, and has been made again")
	}
}

// Whatever removed the socket may still be at work on its folder.
const clearingTime = time.Second

func (d *daemon) accept(listener *net.UnixListener, serve func(net.Conn)) {
	for {
		switch conn, err := listener.Accept(); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			d.logger.Warn("cannot accept a client", "error", err)
			time.Sleep(100 * time.Millisecond) // for descriptors to be freed
		case d.stopIfAdrift(): // no event tells of a move higher up
			_ = conn.Close()
		default:
			serve(conn)
		}
	}
}
