package syntax

import (
	"bytes"
	"sort"
)

// A condensed source has the lines that can hold no name emptied: comments, and the
// rows of tables of literals. In Go's own tree those take a fifth of the parser's time.
type condensed struct {
	source []byte
	cuts   []cut
}

// A cut says how many bytes were removed up to an offset of the condensed source.
type cut struct{ at, removed int }

// condense suits the languages whose comments start with //. A line that could
// end a string or a block comment is left alone, so the rest parses as it did.
func condense(source []byte) condensed {
	c := condensed{source: make([]byte, 0, len(source))}
	removed, joiner := 0, byte(0)
	for line := range bytes.Lines(source) {
		content := bytes.TrimLeft(line, " \t")
		isComment := bytes.HasPrefix(content, []byte("//"))
		empty := isComment && !bytes.ContainsAny(content, "\"`\\") && !bytes.Contains(content, []byte("?>"))
		if !isComment {
			// The first row stays, in case what follows the table needs something before it.
			previous := joiner
			joiner = rowOfLiterals(content)
			empty = joiner != 0 && joiner == previous && bytes.IndexByte(content, '`') < 0
		}
		if !empty || bytes.Contains(content, []byte("*/")) || !bytes.HasSuffix(line, []byte("\n")) {
			c.source = append(c.source, line...)
			continue
		}
		removed += len(line) - 1
		c.source = append(c.source, '\n')
		c.cuts = append(c.cuts, cut{len(c.source), removed})
	}
	return c
}

// original returns where an offset of the condensed source was.
func (c condensed) original(offset int) int {
	if i := sort.Search(len(c.cuts), func(i int) bool { return c.cuts[i].at > offset }); i > 0 {
		return offset + c.cuts[i-1].removed
	}
	return offset
}

// rowOfLiterals returns the comma or plus that ends a line of nothing but
// numbers and strings, perhaps in braces of its own, and otherwise 0.
func rowOfLiterals(line []byte) (joiner byte) {
	depth := 0
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			continue
		case c == '/' && bytes.HasPrefix(line[i:], []byte("//")) && !bytes.ContainsAny(line[i:], "\"\\"):
			i = len(line)
			continue
		case c-'0' < 10:
			for i+1 < len(line) && (line[i+1]-'0' < 10 || line[i+1]|0x20-'a' < 26 || line[i+1] == '_') {
				i++
			}
		case c == '"':
			for i++; i < len(line) && line[i] != '"'; i++ {
				if line[i] == '\\' && !bytes.HasPrefix(line[i+1:], []byte("(")) {
					i++
				} else if line[i] == '$' || line[i] == '{' || line[i] == '\\' { // it may interpolate
					return 0
				}
			}
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c != ',' && c != '+' && c != '-' && c != ':' && c != '.':
			return 0
		}
		if joiner = 0; i < len(line) && depth == 0 && (line[i] == ',' || line[i] == '+') {
			joiner = line[i]
		}
	}
	return joiner
}
