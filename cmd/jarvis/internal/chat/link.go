package chat

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

// A link is the chat's connection. A lost one is made again only when the user acts, so `jarvis stop` holds.
type link struct {
	options client.Options
	dialing sync.Mutex
	conn    atomic.Pointer[client.Client]
}

func (l *link) current() *client.Client { return l.conn.Load() }

func (l *link) close() {
	if conn := l.conn.Swap(nil); conn != nil {
		conn.Close()
	}
}

// connect returns the connection, and makes one if need be. It is not for the loop's own use.
func (c *chat) connect(ctx context.Context) (*client.Client, error) {
	c.link.dialing.Lock()
	defer c.link.dialing.Unlock()
	if conn := c.link.current(); conn != nil {
		return conn, nil
	}
	conn, err := client.Connect(ctx, c.link.options)
	if err == nil {
		c.post(func() {
			c.link.conn.Store(conn)
			c.watch(conn)
			c.subscribe()
		})
	}
	return conn, err
}

// call makes a request over the chat's own connection.
func call[P, R any](ctx context.Context, c *chat, method wire.Method[P, R], params P) (none R, err error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return none, err
	}
	return client.Call(ctx, conn, method, params)
}

// tell makes a request beside any task, for the loop. Its outcome shows in the log.
func tell[P, R any](c *chat, method wire.Method[P, R], params P) {
	c.spawn(func() {
		if _, err := call(c.life, c, method, params); err != nil {
			c.post(func() { c.fail(err) })
		}
	})
}

// watch keeps the overview current, until the connection ends.
func (c *chat) watch(conn *client.Client) {
	c.spawn(func() {
		defer conn.Close()
		for query := (wire.OverviewQuery{}); ; {
			overview, err := client.Call(c.life, conn, wire.OverviewRead, query)
			if err != nil {
				c.post(func() { c.lose(err) })
				return
			}
			query.After = overview.Revision
			c.post(func() {
				c.overview = overview.Conversations
				c.raise()
			})
		}
	})
}

func (c *chat) lose(err error) {
	c.link.conn.Store(nil)
	c.overview = nil
	f := c.followed
	f.stop()
	if f.running || !errors.Is(err, client.ErrLost) { // an idle daemon's exit is no news
		c.endReply()
		c.endOutput()
		c.fail(err)
	}
	c.settle()
	f.running, f.begun = false, -1
}
