package index_test

import (
	"testing"

	. "jarvis/index/testkit"
)

func TestTheMapKeepsWhatIsUsedMost(t *testing.T) {
	s := sync(t, open(t, Dir(t, `
-- a.py --
from core import Ledger
def unused_and_alone(): Ledger()
-- b.py --
from core import Ledger
def also_unused(): Ledger()
-- core.py --
def helper(): pass
class Ledger: pass
-- test_core.py --
def test_nothing(): pass
`)))
	small, err := s.Map(t.Context(), 8)
	Check(t, err)
	Equal(t, []any{len(small.Files), small.Files[0].Symbols[0].Signature, small.Omitted}, []any{1, "class Ledger", 2})
	large, err := s.Map(t.Context(), 1000)
	Check(t, err)
	Equal(t, []any{len(large.Files), large.Files[0].Path, large.Files[0].Symbols[0].Name, large.Omitted}, []any{3, "core.py", "helper", 0})
}

func TestImpactRefusesWhatItDoesNotKnow(t *testing.T) {
	_, err := sync(t, open(t, Dir(t, shop))).Impact(t.Context(), "net/url/ulr.go")
	Fails(t, err, "neither a file of the workspace nor a name")
}
