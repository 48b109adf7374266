// Package text converts between a file's bytes and its text, and cuts and numbers that text for showing.
//
// A byte-order mark decides between UTF-8 and UTF-16, and nothing else is
// guessed: bytes that are not valid UTF-8 pass through unchanged.
package text

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Lines splits text after each newline, so that joining the lines gives text back.
func Lines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// TrimEnding returns line without its line ending.
func TrimEnding(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

// Ending returns the line ending that most lines of text have.
func Ending(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}

// Prefix returns at most size bytes from the start of text, without splitting a character.
func Prefix(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// Abridge returns the first line of text in at most size bytes, ending in "…" if more follows.
func Abridge(text string, size int) string {
	text = strings.TrimSpace(text)
	first, _, _ := strings.Cut(text, "\n")
	if first = Prefix(TrimEnding(first), size); len(first) < len(text) {
		return first + "…"
	}
	return first
}

// Number writes the lines from first to last, counted from 1, each after its number and a tab.
func Number(lines []string, first, last int) string {
	var out strings.Builder
	for number := max(first, 1); number <= min(last, len(lines)); number++ {
		out.WriteString(strconv.Itoa(number) + "\t" + TrimEnding(lines[number-1]) + "\n")
	}
	return out.String()
}

// Count writes a number and a noun whose plural takes an s, as in "1 hunk" or "3 hunks".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// LoadedFrom reports whether buffer could be an editor's unchanged copy of a file's text.
// Editors even out line endings, add a final one, and convert other encodings.
func LoadedFrom(buffer, file string) bool {
	converted := !utf8.ValidString(file)
	plain := func(s string) string {
		return strings.TrimSuffix(strings.Map(func(r rune) rune {
			if r == '\r' || converted && r >= utf8.RuneSelf {
				return -1
			}
			return r
		}, s), "\n")
	}
	return buffer == file || plain(buffer) == plain(file)
}

// IndexWord returns where word first stands in text with no ASCII letter, digit or underscore beside it, or -1.
func IndexWord(text, word string) int {
	inWord := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '_' || text[at]-'0' < 10 || text[at]|0x20-'a' < 26)
	}
	for from := 0; word != ""; from++ {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		if from += i; !inWord(from-1) && !inWord(from+len(word)) {
			return from
		}
	}
	return -1
}
