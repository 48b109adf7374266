package edit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"jarvis/index/text"
)

// A line is cut into the parts that a match forgives separately.
// The space on a blank line counts as its indent.
type line struct{ indent, body, trail, ending string }

func cutLine(whole string) line {
	bare := withoutEnding(whole)
	rest := strings.TrimLeftFunc(bare, isBlank)
	body := strings.TrimRightFunc(rest, isBlank)
	return line{bare[:len(bare)-len(rest)], body, rest[len(body):], whole[len(bare):]}
}

func cutLines(whole []string) []line {
	lines := make([]line, len(whole))
	for i := range whole {
		lines[i] = cutLine(whole[i])
	}
	return lines
}

// withoutEnding is text.TrimEnding, but takes a carriage return with no newline for text.
func withoutEnding(s string) string {
	if !strings.HasSuffix(s, "\n") {
		return s
	}
	return text.TrimEnding(s)
}

// withEnding adds a line ending that withoutEnding takes off again.
func withEnding(s, ending string) string {
	if strings.HasSuffix(s, "\r") {
		return s + "\r\n"
	}
	return s + ending
}

// terminated ends the last line of s, if it is not ended.
func terminated(s, ending string) string {
	if s == "" || strings.HasSuffix(s, "\n") {
		return s
	}
	return withEnding(s, ending)
}

// withFinalNewline undoes terminated, unless the newline is wanted.
func withFinalNewline(s string, wanted bool) string {
	if wanted {
		return s
	}
	return withoutEnding(s)
}

// fragmentLines returns the lines of text that may stop mid-line. The last, which
// is empty if the text stops after a newline, is lent an ending like any other.
func fragmentLines(fragment, ending string) []string {
	return text.Lines(withEnding(fragment, ending))
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || plainForm(r) == " " }

func isWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

func isDot(r rune) bool { return r == '.' || r == '…' }

// plainForm returns what a model types for a typographic character, or "" if r is not one.
func plainForm(r rune) string {
	switch r {
	case '‘', '’', '‚', '‛':
		return "'"
	case '“', '”', '„', '‟':
		return `"`
	case '‐', '‑', '‒', '–', '—', '―', '−':
		return "-"
	case '…':
		return "..."
	case '\u00a0', '\u2007', '\u202f':
		return " "
	}
	return ""
}

// tokens splits text into words, runs of dots, and single characters.
// Texts that differ only in typographic punctuation split alike.
func tokens(s string) []string {
	var all []string
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		rest := s[size:]
		switch {
		case isWord(r):
			rest = strings.TrimLeftFunc(rest, isWord)
		case isDot(r):
			rest = strings.TrimLeftFunc(rest, isDot)
		}
		all, s = append(all, s[:len(s)-len(rest)]), rest
	}
	return all
}
