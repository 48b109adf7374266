package rank

import (
	"encoding/binary"
	"path"
	"slices"
	"sync"
)

// Terms are what Locate knows of a file without reading it, in numbers of four bytes:
//
//	header   length in words << 8 | role
//	entries  word << 8 | flags | count, sorted
type Terms []byte

const (
	inName    = 1 << 7 // the word is in the file's name
	inFolder  = 1 << 6
	countMask = 1<<6 - 1

	// Of data and generated code, the start says enough.
	maxSkimmed = 64 << 10
)

// NewTerms counts the words of a file and of its path.
func NewTerms(file string, content []byte) Terms {
	role := roleOf(file, content)
	if role == generated || role == data {
		content = content[:min(len(content), maxSkimmed)]
	}
	c := counters.Get().(*counter)
	defer counters.Put(c)
	length := 0
	eachToken(content, func(t token) {
		if entry := c.entry(t.word); *entry&countMask < countMask {
			*entry++
		}
		length++
	})
	eachToken([]byte(path.Dir(file)), func(t token) { *c.entry(t.word) |= inFolder })
	eachToken([]byte(path.Base(modulePath(file))), func(t token) { *c.entry(t.word) |= inName })
	entries := c.drain()
	terms := binary.LittleEndian.AppendUint32(make(Terms, 0, 4+4*len(entries)), uint32(min(length, 1<<24-1))<<8|uint32(role))
	for _, entry := range entries {
		terms = binary.LittleEndian.AppendUint32(terms, entry)
	}
	return terms
}

// Generated reports whether a program wrote the file.
func (t Terms) Generated() bool { return len(t) > 0 && t.role() == generated }

func (t Terms) role() role  { return role(t[0]) }
func (t Terms) length() int { return int(binary.LittleEndian.Uint32(t) >> 8) }

// A counter is a hash table of entries. A map would take most of the time of NewTerms.
type counter struct {
	slots [1 << 16]uint32
	used  []uint32
	spill uint32
}

var counters = sync.Pool{New: func() any { return new(counter) }}

// entry returns a word's entry, which the caller must give a count or a flag. Once the table is half full, new words are lost.
func (c *counter) entry(w word) *uint32 {
	for slot := uint16(w >> 8); ; slot++ {
		switch entry := &c.slots[slot]; {
		case *entry == 0 && len(c.used) >= len(c.slots)/2:
			return &c.spill
		case *entry == 0:
			*entry, c.used = uint32(w)<<8, append(c.used, uint32(slot))
			return entry
		case word(*entry>>8) == w:
			return entry
		}
	}
}

// drain empties the table, and returns its entries in order. They last until its next use.
func (c *counter) drain() []uint32 {
	entries := c.used
	for i, slot := range entries {
		entries[i], c.slots[slot] = c.slots[slot], 0
	}
	c.used = entries[:0]
	slices.Sort(entries)
	return entries
}
