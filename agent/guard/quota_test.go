package guard

import (
	"testing"

	. "jarvis/index/testkit"
)

func TestEffectsThatShareASettingShareItsQuota(t *testing.T) {
	var m Meter
	quotas := Quotas{Read: 10, Written: 10, Output: 10}
	for _, effect := range []Effect{Reads, Edits, Runs, Reaches, Notes} {
		Check(t, m.Check(effect, quotas))
		m.Add(effect, 6)
	}
	Check(t, m.Check(Reads, quotas))
	Fails(t, m.Check(Edits, quotas), "[limits].turn_write_bytes")
	Fails(t, m.Check(Runs, quotas), "[limits].turn_output_bytes")
}
