//go:build e2e

package store_test

import (
	"context"
	"net"
	"net/url"
	"sync/atomic"
	"testing"
)

// A relay stands for the network between a daemon and its server.
type relay struct {
	URL   string
	muted atomic.Bool // nothing passes any more, not even the end of a connection
	close func()      // ends every connection
}

func newRelay(t *testing.T, address string) *relay {
	u, listener := must(url.Parse(address))(t), must(net.Listen("tcp", "127.0.0.1:0"))(t)
	target := u.Host
	u.Host = listener.Addr().String()
	ctx, cancel := context.WithCancel(t.Context())
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	r := &relay{URL: u.String(), close: cancel}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", target); err == nil {
				go r.pass(ctx, near, far)
				go r.pass(ctx, far, near)
			}
		}
	}()
	return r
}

func (r *relay) pass(ctx context.Context, from, to net.Conn) {
	context.AfterFunc(ctx, func() { _ = from.Close() })
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if r.muted.Load() {
			return
		}
		if _, _ = to.Write(buffer[:n]); err != nil {
			_ = to.Close()
			return
		}
	}
}
