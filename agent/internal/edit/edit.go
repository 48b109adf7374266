// Package edit applies a model's edits to a file's text.
//
// An edit quotes the text that it changes. One matcher finds the quote: as it
// stands if it can, and else forgiving line endings, trailing space, indentation
// and typographic punctuation, in that order. It never forgives a changed word,
// and an edit that could mean two places is refused.
//
// An edit splices. What the model did not mean to change keeps the file's own
// bytes, whatever their encoding, and new lines take the file's indentation and
// line ending.
//
// A patch that git made is first tried by git's rules, so it gives the bytes that
// git apply would. Only if git would refuse it does it go to the matcher.
package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Result is a file's text after an edit.
type Result struct {
	Text string
	// Forgiven names the ways in which the edit's text was not the file's: "trailing
	// space", "indentation" and "typographic punctuation". Line endings go unsaid.
	Forgiven []string
}

// Replace replaces old with replacement in content: its one occurrence, or all of them.
func Replace(content, old, replacement string, all bool) (Result, error) {
	switch old {
	case "":
		return Result{}, errors.New("old_string is empty; quote the text to replace, or use fs_write to create a file")
	case replacement:
		return Result{}, errors.New("old_string and new_string are the same, so nothing would change")
	}
	d, q := newDocument(content), newQuote(old, replacement)
	matches, err := d.targets(q, all)
	if err != nil {
		return Result{}, fmt.Errorf("old_string %w", err)
	}
	changes := changesBetween(fragmentLines(old, "\n"), fragmentLines(replacement, "\n"))
	var out strings.Builder
	var forgiven looseness
	copied := 0
	for _, m := range matches {
		if m.start < copied {
			continue
		}
		adapted, loose := d.adapt(q, m, changes)
		out.WriteString(d.text[copied:m.start])
		out.WriteString(withoutEnding(splice(d.fragment(m), adapted)))
		copied, forgiven = m.end, forgiven|loose
	}
	out.WriteString(d.text[copied:])
	return Result{withFinalNewline(out.String(), d.finalNewline), forgiven.names()}, nil
}

// targets returns the places that an edit means.
func (d *document) targets(q quote, all bool) ([]match, error) {
	matches, err := d.find(q, 0)
	if err != nil {
		return nil, err
	}
	matches = prefer(matches, func(m match) bool { return d.finalNewline || m.end < len(d.text) })
	if all { // the model cannot see line endings, so "all" covers both kinds
		return matches, nil
	}
	if matches = d.preferIdentical(q, matches); len(matches) > 1 {
		return nil, fmt.Errorf("matches %s; add surrounding lines, or set replace_all", d.listLines(matches))
	}
	// "limit := 10" is in "limit := 100", but the number has changed. Scripts that
	// put no spaces between words are exempt, and so is a piece of one name.
	cuts := func(at int) bool {
		return d.splitsWord(at) && d.text[at-1] < utf8.RuneSelf && d.text[at] < utf8.RuneSelf
	}
	if m := matches[0]; (cuts(m.start) || cuts(m.end)) && len(tokens(q.text)) > 1 {
		return nil, d.withNearest(q, "starts or ends inside a longer word or number")
	}
	return matches, nil
}

// prefer narrows matches to the good ones, if there are any.
func prefer(matches []match, good func(match) bool) []match {
	if !slices.ContainsFunc(matches, good) {
		return matches
	}
	return slices.DeleteFunc(matches, func(m match) bool { return !good(m) })
}
