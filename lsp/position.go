package lsp

import (
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"jarvis/index/text"
)

// offset returns the byte offset of a position. One past the end of its line or of the text means that end.
func (c client) offset(content string, at protocol.Position) int {
	start := 0
	for range at.Line {
		next := strings.IndexByte(content[start:], '\n')
		if next < 0 {
			return len(content)
		}
		start += next + 1
	}
	line, _, _ := strings.Cut(content[start:], "\n")
	line = strings.TrimSuffix(line, "\r")
	if c.utf8 {
		return start + min(int(at.Character), len(line))
	}
	units := 0
	for i, r := range line {
		if units >= int(at.Character) {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return start + len(line)
}

// endOf returns the position after the last character of a line.
func (c client) endOf(lines []string, line int) protocol.Position {
	if line >= len(lines) {
		return protocol.Position{Line: uint32(line)}
	}
	return protocol.Position{Line: uint32(line), Character: c.width(text.TrimEnding(lines[line]))}
}

// width returns the length of part of a line, as the editor counts.
func (c client) width(part string) uint32 {
	if c.utf8 {
		return uint32(len(part))
	}
	return uint32(len(utf16.Encode([]rune(part))))
}

// startOf returns the position before a line. With no final newline, nothing follows the last line but its end.
func (c client) startOf(lines []string, line int) protocol.Position {
	if line > 0 && line == len(lines) && !strings.HasSuffix(lines[line-1], "\n") {
		return c.endOf(lines, line-1)
	}
	return protocol.Position{Line: uint32(line)}
}

// linesOf returns the first and last line that a range selects, from 0.
func linesOf(r protocol.Range) (first, last int) {
	first, last = int(r.Start.Line), int(r.End.Line)
	if r.End.Character == 0 {
		last--
	}
	return first, max(first, last)
}
