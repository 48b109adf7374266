package bloom_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"jarvis/index/internal/bloom"
	. "jarvis/index/testkit"
)

func TestAMatrixAnswersAsItsFiltersDo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	filters := make([]bloom.Filter, 3*(64+20)) // each size fills one block and part of another
	for i := range filters {
		filters[i] = make(bloom.Filter, 8<<(i%3))
		for range 3 * len(filters[i]) {
			filters[i].Set([]uint32{r.Uint32()})
		}
	}
	matrix := bloom.NewMatrix(filters)
	for range 200 {
		one, other := []uint32{r.Uint32(), r.Uint32()}, []uint32{r.Uint32(), r.Uint32(), r.Uint32()}
		var want []int32
		for i, f := range filters {
			if f.Has(one) || f.Has(other) {
				want = append(want, int32(i))
			}
		}
		Equal(t, slices.Sorted(slices.Values(matrix.Select(one, other))), want)
	}
}
