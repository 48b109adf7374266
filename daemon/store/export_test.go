package store

import "time"

// WithPatience shortens the deadline of a call, and with it a server's lease.
func (o Options) WithPatience(patience time.Duration) Options {
	o.patience = patience
	return o
}
