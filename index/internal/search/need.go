package search

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A need is what a text must have for a pattern to match in it: all of the
// bits, and from each list of alternatives at least one. The zero need is always met.
type need struct {
	bits         []uint32
	alternatives [][]need
}

func (n *need) metBy(f Filter) bool {
	if !f.Has(n.bits) {
		return false
	}
	for _, choices := range n.alternatives {
		if !slices.ContainsFunc(choices, func(choice need) bool { return choice.metBy(f) }) {
			return false
		}
	}
	return true
}

func needOf(tree *syntax.Regexp) need {
	var n need
	for _, part := range required(tree) {
		if part.Op == syntax.OpAlternate {
			var choices []need
			for _, choice := range part.Sub {
				choices = append(choices, needOf(choice))
			}
			n.alternatives = append(n.alternatives, choices)
			continue
		}
		// The filter folds only ASCII, so another letter of either case ends a run.
		var run []rune
		for _, r := range append(slices.Clip(part.Rune), utf8.RuneError) {
			if r == utf8.RuneError || r >= utf8.RuneSelf && varies(part, r) {
				n.bits, run = append(n.bits, BitsOf(string(run))...), nil
			} else {
				run = append(run, r)
			}
		}
	}
	return n
}

// anchorOf returns the longest text that every match has, byte for byte.
func anchorOf(tree *syntax.Regexp) string {
	anchor := ""
	for _, part := range required(tree) {
		run := ""
		for _, r := range part.Rune {
			if run += string(r); varies(part, r) {
				run = ""
			} else if len(run) > len(anchor) {
				anchor = run
			}
		}
	}
	return anchor
}

func varies(literal *syntax.Regexp, r rune) bool {
	return literal.Flags&syntax.FoldCase != 0 && unicode.SimpleFold(r) != r
}

// required returns the literals and alternations that every match passes through.
func required(tree *syntax.Regexp) []*syntax.Regexp {
	switch op := tree.Op; {
	case op == syntax.OpLiteral, op == syntax.OpAlternate:
		return []*syntax.Regexp{tree}
	case op == syntax.OpConcat, op == syntax.OpCapture, op == syntax.OpPlus, op == syntax.OpRepeat && tree.Min > 0:
		var parts []*syntax.Regexp
		for _, sub := range tree.Sub {
			parts = append(parts, required(sub)...)
		}
		return parts
	}
	return nil
}
