package guard

import (
	"fmt"
	"sync/atomic"
)

// Quotas bound the bytes of one turn.
type Quotas struct{ Read, Written, Output int }

// A Meter counts a turn's bytes by the effect of the calls that moved them.
type Meter struct{ read, written, output atomic.Int64 }

// account returns the count that an effect adds to, and its limit.
func (m *Meter) account(effect Effect, q Quotas) (used *atomic.Int64, limit int, setting string) {
	switch effect {
	case Reads:
		return &m.read, q.Read, "turn_read_bytes"
	case Edits, Notes:
		return &m.written, q.Written, "turn_write_bytes"
	}
	return &m.output, q.Output, "turn_output_bytes"
}

// Add counts some bytes.
func (m *Meter) Add(effect Effect, bytes int) {
	used, _, _ := m.account(effect, Quotas{})
	used.Add(int64(bytes))
}

// Check refuses a call once its quota is used up.
func (m *Meter) Check(effect Effect, q Quotas) error {
	if used, limit, setting := m.account(effect, q); used.Load() > int64(limit) {
		return Refusal{Quota, fmt.Sprintf("this turn is over [limits].%s, which is %d; finish with what you have, and say what is left", setting, limit)}
	}
	return nil
}
