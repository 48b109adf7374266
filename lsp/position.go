package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"jarvis/index/text"
)

// An Encoding is how an editor counts columns: in UTF-16 units, or in bytes.
type Encoding struct{ utf8 bool }

// EncodingOf returns the one that the daemon agrees on with an editor.
func EncodingOf(params protocol.InitializeParams) Encoding {
	general := params.Capabilities.General
	return Encoding{general != nil && slices.Contains(general.PositionEncodings, protocol.PositionEncodingKindUTF8)}
}

func (e Encoding) kind() protocol.PositionEncodingKind {
	if e.utf8 {
		return protocol.PositionEncodingKindUTF8
	}
	return protocol.PositionEncodingKindUTF16
}

// A Change replaces a range of a document, or all of it. The library's own type reads "range":null as the start of the file.
type Change struct {
	Range *protocol.Range `json:"range"`
	Text  string          `json:"text"`
}

// Apply returns a document's text after a change.
func (e Encoding) Apply(content string, change Change) string {
	if change.Range == nil {
		return change.Text
	}
	start, end := e.offset(content, change.Range.Start), e.offset(content, change.Range.End)
	return content[:start] + change.Text + content[max(start, end):]
}

// offset returns the byte offset of a position. One past the end of its line or of the text means that end.
func (e Encoding) offset(content string, at protocol.Position) int {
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
	if e.utf8 {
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
func (e Encoding) endOf(lines []string, line int) protocol.Position {
	if line >= len(lines) {
		return protocol.Position{Line: uint32(line)}
	}
	return protocol.Position{Line: uint32(line), Character: e.width(text.TrimEnding(lines[line]))}
}

// width returns the length of part of a line, as the editor counts.
func (e Encoding) width(part string) uint32 {
	if e.utf8 {
		return uint32(len(part))
	}
	return uint32(len(utf16.Encode([]rune(part))))
}

// startOf returns the position before a line. With no final newline, nothing follows the last line but its end.
func (e Encoding) startOf(lines []string, line int) protocol.Position {
	if line > 0 && line == len(lines) && !strings.HasSuffix(lines[line-1], "\n") {
		return e.endOf(lines, line-1)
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
