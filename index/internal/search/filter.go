package search

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"jarvis/index/internal/bloom"
)

// A Filter says which short runs of bytes a text may have, ignoring ASCII case.
//
// It has one bit for each run of three bytes. Large files have most of those, so
// it also has two bits for a quarter of the runs of six, chosen by their hash.
// Each file has its own, so a change costs only that file; shared posting lists would need merging.
type Filter = bloom.Filter

const (
	minFilterWords = 2
	maxFilterWords = 1 << 16
)

var folded = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()

func shortBit(window uint64) uint32 { return uint32((window & (1<<24 - 1)) * 0x9E3779B97F4A7C15 >> 36) }

func longBits(window uint64) (first, second uint32, sampled bool) {
	hash := (window & (1<<48 - 1)) * 0xD6E8FEB86659FD93
	return uint32(hash >> 38), uint32(hash * 0x9E3779B97F4A7C15 >> 38), hash>>62 == 0
}

var scratch = sync.Pool{New: func() any { return new([maxFilterWords]uint64) }}

// NewFilter returns the filter of a text.
func NewFilter(content []byte) Filter {
	space := scratch.Get().(*[maxFilterWords]uint64)
	defer scratch.Put(space)
	words := space[:min(max(1<<bits.Len(uint(len(content)/16)), minFilterWords), maxFilterWords)]
	clear(words)
	mark(words, content)
	// These two are the only other characters that match an ASCII letter when case is ignored.
	if bytes.Contains(content, []byte("\u212a")) || bytes.Contains(content, []byte("\u017f")) {
		mark(words, bytes.ReplaceAll(bytes.ReplaceAll(content, []byte("\u212a"), []byte("k")), []byte("\u017f"), []byte("s")))
	}
	// Halving it keeps every bit reachable by a smaller mask. It ends about a quarter full.
	for len(words) > minFilterWords {
		half, set := len(words)/2, 0
		for i, word := range words[:half] {
			set += bits.OnesCount64(word | words[half+i])
		}
		if set > half*64*2/5 {
			break
		}
		for i := range half {
			words[i] |= words[half+i]
		}
		words = words[:half]
	}
	filter := make(Filter, 0, 8*len(words))
	for _, word := range words {
		filter = binary.LittleEndian.AppendUint64(filter, word)
	}
	return filter
}

func mark(words []uint64, content []byte) {
	mask := uint32(len(words) - 1)
	var window uint64
	for _, c := range content {
		window = window<<8 | uint64(folded[c])
		bit := shortBit(window)
		words[bit/64&mask] |= 1 << (bit % 64)
		first, second, sampled := longBits(window)
		var set uint64 // no branch, which would be taken at random
		if sampled {
			set = 1
		}
		words[first/64&mask] |= set << (first % 64)
		words[second/64&mask] |= set << (second % 64)
	}
}

// BitsOf returns the bits that the filter of any text with run in it has, the most telling first.
func BitsOf(run string) []uint32 {
	var short, long []uint32
	var window uint64
	for i := range len(run) {
		window = window<<8 | uint64(folded[run[i]])
		if i >= 2 {
			short = append(short, shortBit(window))
		}
		if first, second, sampled := longBits(window); sampled && i >= 5 {
			long = append(long, first, second)
		}
	}
	return append(long, short...)
}

// MayMatch reports whether a text with the filter could have a matching line.
func (p *Pattern) MayMatch(f Filter) bool { return p.needs.metBy(f) }

// Bits returns lists of bits. A filter that passes MayMatch has all of at least one list.
func (p *Pattern) Bits() [][]uint32 {
	if len(p.needs.alternatives) == 0 {
		return [][]uint32{p.needs.bits}
	}
	var lists [][]uint32
	for _, choice := range p.needs.alternatives[0] {
		lists = append(lists, slices.Concat(p.needs.bits, choice.bits))
	}
	return lists
}
