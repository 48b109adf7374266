package packed_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"jarvis/index/internal/packed"
	. "jarvis/index/testkit"
)

func FuzzRoundTrip(f *testing.F) {
	f.Add(uint8(0), []byte{})
	f.Add(uint8(1), []byte("\x00\x01\x7f\xff\xff\xff\xff\x0f\x00\x03"))
	f.Fuzz(func(t *testing.T, width uint8, data []byte) {
		columns := 1 + int(width)%12
		var cells []uint32
		for rest := data; len(rest) > 0; {
			cell, n := binary.Uvarint(rest)
			cells, rest = append(cells, uint32(cell)), rest[max(n, 1):]
		}
		cells = cells[:len(cells)-len(cells)%columns]
		table, rest := packed.ReadTable(packed.AppendSection(packed.AppendTable(nil, columns, cells), data))
		section, rest := packed.ReadSection(rest)
		Equal(t, string(section), string(data))
		Equal(t, len(rest), 0)
		Equal(t, table.Len(), len(cells)/columns)
		for i, cell := range cells {
			if table.At(i/columns, i%columns) != int(cell) || i%columns == 0 && !slices.Contains(table.Find(int(cell)), i/columns) {
				t.Fatalf("cell %d of %v is lost", i, cells)
			}
		}
	})
}
