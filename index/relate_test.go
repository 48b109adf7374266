package index_test

import (
	"fmt"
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

func TestThePictureFitsItsLimitAndOpensAroundTheFocus(t *testing.T) {
	s := sync(t, open(t, Dir(t, `
-- go.mod --
module shop
-- main.go --
package main
import _ "shop/web/api"
-- web/api/api.go --
package api
import (_ "shop/data/deep/cart"; _ "shop/web/auth")
-- web/api/api_test.go --
package api
import _ "shop/data/tax"
-- web/auth/auth.go --
package auth
-- data/deep/cart/cart.go --
package cart
func Total() { price() }
-- data/deep/cart/price.go --
package cart
func price() {}
-- data/deep/cart/spare.go --
package cart
-- data/tax/tax.go --
package tax
-- testdata/x/x.go --
package x
`)))
	sketch := func(within string, limit int, focus ...string) string {
		picture, err := s.Picture(t.Context(), within, limit, focus)
		Check(t, err)
		return fmt.Sprint(picture)
	}
	Equal(t, sketch("", 2), "{[{data 4 0 true} {web 3 0 true}] [{web data 1}] 1}")
	Equal(t, sketch("", 4), "{[{. 1 0 false} {data/deep/cart 3 0 true} {data/tax 1 0 false} {web 3 0 true}] [{. web 1} {web data/deep/cart 1}] 0}")
	Equal(t, sketch(".", 4, "web/auth/new.go"), "{[{. 1 0 false} {data 4 0 true} {web/api 2 0 true} {web/auth 1 1 false}] [{. web/api 1} {web/api data 1} {web/api web/auth 1}] 0}")
	Equal(t, sketch("data/deep", 9), "{[{data/deep/cart/cart.go 1 0 false} {data/deep/cart/price.go 1 0 false} {data/deep/cart/spare.go 1 0 false}] [{data/deep/cart/cart.go data/deep/cart/price.go 1}] 0}")
	_, err := s.Picture(t.Context(), "nowhere", 9, nil)
	Fails(t, err, "not a folder")
}
