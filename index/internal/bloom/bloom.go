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
type Matrix struct {
	blocks []block
	rest   []int32 // places of the filters that are in no block
}

// A block holds the filters of one size.
type block struct {
	members []int32  // places in the list
	rows    []uint64 // by bit; a row is as many words as the members need, side by side
}

// Fewer filters than this would leave a word mostly zeros, which matters only if they are large.
const minMembers, smallBytes = 16, 2048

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
		if over := len(places) % 64; over < minMembers && size > smallBytes {
			places, m.rest = places[:len(places)-over], append(m.rest, places[len(places)-over:]...)
		}
		width := (len(places) + 63) / 64
		b := block{places, make([]uint64, 8*size*width)}
		for word := range size / 8 {
			for column := range width {
				var square [64]uint64
				for i, place := range b.column(column) {
					square[i] = binary.LittleEndian.Uint64(filters[place][8*word:])
				}
				transpose(&square)
				for bit, having := range &square {
					b.rows[(64*word+bit)*width+column] = having
				}
			}
		}
		m.blocks = append(m.blocks, b)
	}
	return m
}

// column returns the members that one word of each row stands for.
func (b block) column(i int) []int32 { return b.members[64*i : min(64*i+64, len(b.members))] }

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
	places := slices.Clone(m.rest)
	for _, b := range m.blocks {
		width := (len(b.members) + 63) / 64
		for column := range width {
			members, mask := b.column(column), uint32(len(b.rows)/width-1)
			var passed uint64
			for _, numbers := range choices {
				having := ^uint64(0) >> (64 - len(members))
				for i := 0; i < len(numbers) && having != 0; i++ {
					having &= b.rows[int(numbers[i]&mask)*width+column]
				}
				passed |= having
			}
			for ; passed != 0; passed &= passed - 1 {
				places = append(places, members[bits.TrailingZeros64(passed)])
			}
		}
	}
	return places
}
