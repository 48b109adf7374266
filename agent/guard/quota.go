package guard

import (
	"fmt"
	"sync/atomic"
)

// Quotas bound the bytes of one turn.
type Quotas struct{ Read, Written, Output int }

// A Meter counts a turn's bytes by the effect of the calls that moved them.
type Meter struct{ used [Notes + 1]atomic.Int64 }

// Add counts some bytes.
func (m *Meter) Add(effect Effect, bytes int) { m.used[effect].Add(int64(bytes)) }

// Check refuses a call once its quota is used up.
func (m *Meter) Check(effect Effect, q Quotas) error {
	quota := [...]struct {
		limit   int
		setting string
	}{
		Reads: {q.Read, "turn_read_bytes"}, Runs: {q.Output, "turn_output_bytes"}, Reaches: {q.Output, "turn_output_bytes"},
		Edits: {q.Written, "turn_write_bytes"}, Notes: {q.Written, "turn_write_bytes"},
	}[effect]
	if m.used[effect].Load() > int64(quota.limit) {
		return Refusal{Quota, fmt.Sprintf("this turn is over [limits].%s, which is %d; finish with what you have, and say what is left", quota.setting, quota.limit)}
	}
	return nil
}
