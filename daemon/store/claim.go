package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"time"

	"jarvis/agent"
)

func (s *server) Claim(ctx context.Context, conversation string) (func(), error) {
	return s.hold(ctx, digest(s.workspace+conversation))
}

// hold takes one of the server's session locks, and keeps it until release or Close.
func (s *server) hold(ctx context.Context, key string) (release func(), err error) {
	c := &claim{server: s, key: key}
	if err := c.take(ctx); err != nil {
		return nil, err
	}
	wanted, giveUp := context.WithCancel(s.life)
	released := make(chan struct{})
	s.claims.Go(func() {
		defer close(released)
		c.keep(wanted)
	})
	return func() {
		giveUp()
		<-released
	}, nil
}

// A claim is a lock on a connection of its own, so the server frees it when the daemon dies.
type claim struct {
	*server
	key  string
	conn *sql.Conn // nil while the lock is not held
}

func (c *claim) take(ctx context.Context) error {
	err := c.converse(ctx, func(s *session) {
		if c.conn, s.err = c.db.Conn(s.ctx); s.err != nil {
			return
		}
		var free bool
		s.on = c.conn
		if s.each([]any{&free}, func() {}, c.tryLock, c.key); !free {
			s.fail(agent.ErrClaimed)
		}
	})
	if err != nil {
		c.hangUp()
	}
	return err
}

// keep renews the lease, and takes the lock again if a restart of the server has lost it.
// If another daemon was quicker, Append's check of Update.After stops the second to write.
func (c *claim) keep(wanted context.Context) {
	for {
		select {
		case <-time.After(c.patience):
			if !c.send(`SELECT 1`) {
				c.hangUp()
				_ = c.take(wanted) // or next time
			}
		case <-wanted.Done():
			c.send(c.unlock, c.key) // hanging up frees it too, but not at once
			c.hangUp()
			return
		}
	}
}

// send reports whether the connection is there, and has run a statement.
func (c *claim) send(statement string, arguments ...any) bool {
	return c.conn != nil && c.converse(context.Background(), func(s *session) {
		s.on = c.conn
		s.exec(statement, arguments...)
	}) == nil
}

// hangUp closes the connection. Back in the pool, it might keep the lock for ever.
func (c *claim) hangUp() {
	if c.conn != nil {
		_ = c.conn.Raw(func(any) error { return driver.ErrBadConn })
		c.conn = nil
	}
}
