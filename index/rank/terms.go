package rank

import (
	"encoding/binary"
	"slices"
	"sort"
)

// Terms counts the words of one file: its length in words, then each word's hash and count, sorted. All are 4 bytes.
type Terms []byte

// NewTerms counts the words of a file. Identifiers are split at case and underscores.
func NewTerms(path string, content []byte) Terms {
	var hashes []uint32
	eachWord([]byte(path), func(hash uint32) { hashes = append(hashes, hash) })
	eachWord(content, func(hash uint32) { hashes = append(hashes, hash) })
	slices.Sort(hashes)
	terms := binary.LittleEndian.AppendUint32(nil, uint32(len(hashes)))
	for len(hashes) > 0 {
		n := 1
		for n < len(hashes) && hashes[n] == hashes[0] {
			n++
		}
		terms, hashes = binary.LittleEndian.AppendUint32(terms, hashes[0]<<8|uint32(min(n, 255))), hashes[n:]
	}
	return slices.Clone(terms)
}

func (t Terms) length() int { return int(binary.LittleEndian.Uint32(t)) }

func (t Terms) count(hash uint32) int {
	at := func(i int) uint32 { return binary.LittleEndian.Uint32(t[4+4*i:]) }
	size := len(t)/4 - 1
	if i := sort.Search(size, func(i int) bool { return at(i)>>8 >= hash }); i < size && at(i)>>8 == hash {
		return int(at(i) & 255)
	}
	return 0
}

func eachWord(text []byte, visit func(hash uint32)) {
	hash, size, lower := uint32(0), 0, false
	for i := 0; i <= len(text); i++ {
		var c byte
		if i < len(text) {
			c = text[i]
		}
		letter := c|0x20-'a' < 26
		if !letter || lower && c < 'a' {
			if size > 1 {
				visit(hash * 0x9E3779B1 >> 8)
			}
			hash, size = 0, 0
		}
		if lower = letter && c >= 'a'; letter {
			hash, size = hash*31+uint32(c|0x20), size+1
		}
	}
}
