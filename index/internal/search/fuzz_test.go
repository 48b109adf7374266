package search_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"jarvis/index/internal/search"
	. "jarvis/index/testkit"
)

// Go's classes agree with Unicode's on ASCII, but for the vertical tab.
var (
	widened  = regexp.MustCompile(`\\[wWdDsSbB]`)
	disputed = regexp.MustCompile(`[^\x00-\x0a\x0c-\x7f]`)
)

func FuzzSearch(f *testing.F) {
	f.Add(`^\w+ (ab|c[^\]\d])*\b$`, "one ab\r\ntwo cx\nthree c1", false)
	f.Add(`[]\s[:alpha:]]\Qa.b\E|été`, "]a.b\nÉTÉ\n", true)
	f.Add(`a\r`, "a\r\na\rb\n", false)
	f.Fuzz(func(t *testing.T, pattern, content string, ignoreCase bool) {
		plain, plainErr := regexp.Compile(pattern)
		p, err := search.Compile(pattern, false, ignoreCase)
		if err != nil {
			if plainErr == nil && !strings.Contains(err.Error(), "line break") && !strings.Contains(err.Error(), "too large") {
				t.Fatal(err)
			}
			return
		}
		Check(t, plainErr)
		if !utf8.ValidString(content) || widened.MatchString(pattern) && disputed.MatchString(content) {
			return
		}
		if ignoreCase {
			plain = regexp.MustCompile("(?i)" + pattern)
		}
		var want []int
		for i, line := range slices.Collect(strings.Lines(content)) {
			if body, ended := strings.CutSuffix(line, "\n"); ended {
				line = strings.TrimSuffix(body, "\r")
			}
			if plain.MatchString(line) {
				want = append(want, i+1)
			}
		}
		Equal(t, lines(t, pattern, ignoreCase, content), want)
		if len(want) > 0 && !slices.ContainsFunc(p.Bits(), search.NewFilter([]byte(content)).Has) {
			t.Error("the catalog would pass the text over")
		}
	})
}
