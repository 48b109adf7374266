package lsp

import (
	"strings"
	"testing"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"jarvis/index/testkit"
)

// A position that is worked out from an offset leads back to it, and no position leads outside the text.
func FuzzPositions(f *testing.F) {
	f.Add("a😀b\r\n中\nz", uint(5), uint32(1), uint32(900), true)
	f.Add("a😀b\r\n中\nz", uint(11), uint32(7), uint32(2), false)
	f.Fuzz(func(t *testing.T, content string, offset uint, line, column uint32, bytes bool) {
		e := Encoding{bytes}
		anywhere := protocol.Position{Line: line, Character: column}
		testkit.Equal(t, len(e.Apply(content, Change{&protocol.Range{Start: anywhere, End: anywhere}, "|"})), len(content)+1)

		offset %= uint(len(content) + 1)
		before := content[:offset]
		if !utf8.ValidString(content) || !utf8.ValidString(before) || strings.HasSuffix(before, "\r") {
			return
		}
		at := protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: e.width(before[strings.LastIndex(before, "\n")+1:])}
		testkit.Equal(t, e.Apply(content, Change{&protocol.Range{Start: at, End: at}, "|"}), before+"|"+content[offset:])
	})
}
