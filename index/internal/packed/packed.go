// Package packed stores tables of small numbers as bytes that are read in place.
//
// The index keeps millions of rows. Packed, they cost a few bytes each, hold no
// pointer for the collector to follow, and go to the cache as they are.
//
//	table:   rows (uvarint) | columns (1 byte) | each column's width in bits | rows, bit after bit | 7 bytes
//	section: length (uvarint) | bytes
package packed

import (
	"encoding/binary"
	"math/bits"
)

const (
	maxColumns = 12
	padding    = 7 // lets the last cell be read with one 8-byte load
)

// A Table is rows of unsigned cells.
type Table struct {
	cells  []byte
	rows   int32
	stride uint16
	starts [maxColumns + 1]uint16 // of each column within a row, in bits
}

// AppendTable appends a table whose cells are given row after row.
func AppendTable(out []byte, columns int, cells []uint32) []byte {
	var widths [maxColumns]byte
	for row := 0; row < len(cells); row += columns {
		for column, cell := range cells[row : row+columns] {
			widths[column] = max(widths[column], byte(bits.Len32(cell)))
		}
	}
	out = binary.AppendUvarint(out, uint64(len(cells)/columns))
	out = append(append(out, byte(columns)), widths[:columns]...)
	var pending uint64
	var held byte
	for row := 0; row < len(cells); row += columns {
		for column, cell := range cells[row : row+columns] {
			pending |= uint64(cell) << held
			for held += widths[column]; held >= 8; held -= 8 {
				out, pending = append(out, byte(pending)), pending>>8
			}
		}
	}
	return append(append(out, byte(pending)), make([]byte, padding)...)
}

// ReadTable returns the table at the start of data, and what follows it.
func ReadTable(data []byte) (Table, []byte) {
	rows, n := binary.Uvarint(data)
	t := Table{rows: int32(rows)}
	widths := data[n+1:][:data[n]]
	for column, width := range widths {
		t.stride += uint16(width)
		t.starts[column+1] = t.stride
	}
	data = data[n+1+len(widths):]
	size := int(rows)*int(t.stride)/8 + 1 + padding
	t.cells = data[:size]
	return t, data[size:]
}

// Len returns the number of rows.
func (t *Table) Len() int { return int(t.rows) }

// At returns one cell.
func (t *Table) At(row, column int) int {
	bit := row*int(t.stride) + int(t.starts[column])
	width := t.starts[column+1] - t.starts[column]
	return int(binary.LittleEndian.Uint64(t.cells[bit/8:]) >> (bit % 8) & (1<<width - 1))
}

// Find returns the rows whose first cell is value.
func (t *Table) Find(value int) []int {
	var rows []int
	cells, stride, mask := t.cells, uint(t.stride), uint64(1)<<t.starts[1]-1
	for row, bit := 0, uint(0); row < int(t.rows); row, bit = row+1, bit+stride {
		if binary.LittleEndian.Uint64(cells[bit/8:])>>(bit%8)&mask == uint64(value) {
			rows = append(rows, row)
		}
	}
	return rows
}

// AppendSection appends bytes after their length.
func AppendSection(out, section []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(section))), section...)
}

// ReadSection returns the section at the start of data, and what follows it.
func ReadSection(data []byte) (section, rest []byte) {
	size, n := binary.Uvarint(data)
	return data[n:][:size:size], data[n+int(size):]
}
