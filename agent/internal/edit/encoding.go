package edit

import (
	"errors"
	"strings"
	"unicode/utf8"
)

// CheckEncoding refuses an edit that would mix UTF-8 into a file of another encoding.
func CheckEncoding(before, after string) error {
	if utf8.ValidString(before) {
		return nil
	}
	had := countNonASCII(before)
	for r, count := range countNonASCII(after) {
		if count > had[r] {
			return errors.New("the file is not UTF-8 and its encoding is unknown, so only ASCII can be added; leave its non-ASCII lines alone, or ask the user to convert it")
		}
	}
	return nil
}

// countNonASCII counts each character that s holds as UTF-8 of more than one byte.
func countNonASCII(s string) map[rune]int {
	counts := map[rune]int{}
	for i, r := range s {
		if r >= utf8.RuneSelf && (r != utf8.RuneError || strings.HasPrefix(s[i:], "\uFFFD")) {
			counts[r]++
		}
	}
	return counts
}
