// Package search finds the lines of a text that match a pattern, as ripgrep does.
package search

import (
	"bytes"
	"fmt"
	"iter"
	"regexp"
)

// A Pattern is a compiled search. It is safe for concurrent use.
type Pattern struct {
	regexp *regexp.Regexp
	prefix []byte // every match starts with it
}

// Compile reads a regular expression in RE2 syntax, or literal text.
func Compile(pattern string, literal, ignoreCase bool) (*Pattern, error) {
	if literal {
		pattern = regexp.QuoteMeta(pattern)
	}
	if ignoreCase {
		pattern = "(?i)" + pattern
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("%w; put a backslash before a character to match it as it is", err)
	}
	prefix, _ := re.LiteralPrefix()
	return &Pattern{re, []byte(prefix)}, nil
}

// Lines yields the number and text of each matching line, without its ending.
func (p *Pattern) Lines(content []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		if !bytes.Contains(content, p.prefix) {
			return
		}
		number := 0
		for line := range bytes.Lines(content) {
			number++
			line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
			if p.regexp.Match(line) && !yield(number, line) {
				return
			}
		}
	}
}
