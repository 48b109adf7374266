// Package bloom holds the bit sets that say what a file may contain, and asks many of them at once.
package bloom

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A Filter is a set of bits whose size in bytes is a power of two, from 8.
// A bit's number is taken modulo that size, so one number serves filters of every size.
type Filter []byte

// Has reports whether all of the bits are set.
func (f Filter) Has(numbers []uint32) bool {
	for _, n := range numbers {
		if f[n/8&uint32(len(f)-1)]>>(n%8)&1 == 0 {
			return false
		}
	}
	return true
}

// Set sets the bits.
func (f Filter) Set(numbers []uint32) {
	for _, n := range numbers {
		f[n/8&uint32(len(f)-1)] |= 1 << (n % 8)
	}
}

// A Matrix is a list of filters turned on its side: a word holds the same bit
// of 64 filters of one size. Asking each filter in turn costs a cache miss apiece.
type Matrix struct{ blocks []block }

type block struct {
	members []int32  // places in the list
	rows    []uint64 // by bit
}

// A block with fewer members than this would be mostly zeros.
const minMembers = 16

// NewMatrix returns the matrix of the filters. One that is empty never passes.
func NewMatrix(filters []Filter) *Matrix {
	bySize := map[int][]int32{}
	for i, f := range filters {
		if len(f) > 0 {
			bySize[len(f)] = append(bySize[len(f)], int32(i))
		}
	}
	m := &Matrix{}
	for size, places := range bySize {
		for members := range slices.Chunk(places, 64) {
			b := block{members: members}
			if len(members) >= minMembers {
				b.rows = make([]uint64, 8*size)
				for word := range size / 8 {
					square := (*[64]uint64)(b.rows[64*word:])
					for i, place := range members {
						square[i] = binary.LittleEndian.Uint64(filters[place][8*word:])
					}
					transpose(square)
				}
			}
			m.blocks = append(m.blocks, b)
		}
	}
	return m
}

// transpose swaps the off-diagonal halves of a square of bits, then their quarters, and so on.
func transpose(square *[64]uint64) {
	for width, mask := 32, uint64(1<<32-1); width > 0; width, mask = width/2, mask^mask<<(width/2) {
		for row := 0; row < 64; row = (row + width + 1) &^ width {
			differing := (square[row]>>width ^ square[row+width]) & mask
			square[row] ^= differing << width
			square[row+width] ^= differing
		}
	}
}

// Select returns the places of the filters that have all the bits of at least
// one of the choices. It may return a few others too.
func (m *Matrix) Select(choices ...[]uint32) []int32 {
	var places []int32
	for _, b := range m.blocks {
		if b.rows == nil {
			places = append(places, b.members...)
			continue
		}
		var passed uint64
		for _, numbers := range choices {
			having := ^uint64(0) >> (64 - len(b.members))
			for i := 0; i < len(numbers) && having != 0; i++ {
				having &= b.rows[numbers[i]&uint32(len(b.rows)-1)]
			}
			passed |= having
		}
		for ; passed != 0; passed &= passed - 1 {
			places = append(places, b.members[bits.TrailingZeros64(passed)])
		}
	}
	return places
}
