// Package search finds the lines of a text that match a pattern.
//
// It gives the lines that `rg --crlf` gives: classes and word boundaries are
// Unicode's, and a byte that is not UTF-8 matches nothing. Its time is linear in
// the text. A file's Filter rules most files out without reading them.
package search

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"sync"
)

// A Pattern is a compiled search. It is safe for concurrent use.
type Pattern struct {
	needs    need
	anchor   []byte // every matching line has it
	exact    bool   // and every line that has it matches
	automata sync.Pool
}

// Compile reads a regular expression in RE2 syntax, or literal text.
func Compile(pattern string, literal, ignoreCase bool) (*Pattern, error) {
	if literal {
		pattern = regexp.QuoteMeta(pattern)
	}
	flags := syntax.Perl
	if ignoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(pattern, flags) // as written, for the sake of the message
	if widened := withUnicodeClasses(pattern); err == nil && widened != pattern {
		tree, err = syntax.Parse(widened, flags)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; put a backslash before a character to match it as it is", err)
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	p := &Pattern{needs: needOf(tree), anchor: []byte(anchorOf(tree))}
	if bytes.ContainsRune(p.anchor, '\n') {
		return nil, errors.New("the pattern has a line break, but lines are searched one at a time; search for one of them")
	}
	p.exact = tree.Op == syntax.OpLiteral && string(tree.Rune) == string(p.anchor) && !bytes.ContainsAny(p.anchor, "\r\ufffd")
	p.automata.New = func() any { return newAutomaton(program) }
	return p, nil
}

// Lines yields the number and text of each matching line, without its ending.
func (p *Pattern) Lines(content []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		var a *automaton
		if !p.exact {
			a = p.automata.Get().(*automaton)
			defer p.automata.Put(a)
		}
		number := 1
		for rest := content; len(rest) > 0; number++ {
			at := p.next(a, rest)
			if at < 0 {
				return
			}
			start, end := lineAround(rest, at)
			number += bytes.Count(rest[:start], []byte("\n"))
			if !yield(number, bytes.TrimSuffix(bytes.TrimSuffix(rest[start:end], []byte("\n")), []byte("\r"))) {
				return
			}
			rest = rest[end:]
		}
	}
}

// Looking for a shorter anchor stops so often that the automaton alone is quicker.
const minAnchor = 2

// next returns an offset in the first matching line, or -1.
func (p *Pattern) next(a *automaton, content []byte) int {
	switch {
	case p.exact:
		return bytes.Index(content, p.anchor)
	case len(p.anchor) < minAnchor:
		return a.find(content)
	}
	for from := 0; ; {
		at := bytes.Index(content[from:], p.anchor)
		if at < 0 {
			return -1
		}
		start, end := lineAround(content, from+at)
		if a.find(content[start:end]) >= 0 {
			return start
		}
		from = end
	}
}

// lineAround returns the bounds of the line that holds an offset, with its ending.
func lineAround(content []byte, at int) (start, end int) {
	start, end = bytes.LastIndexByte(content[:at], '\n')+1, len(content)
	if newline := bytes.IndexByte(content[at:], '\n'); newline >= 0 {
		end = at + newline + 1
	}
	return start, end
}
