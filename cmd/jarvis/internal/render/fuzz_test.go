package render

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	. "jarvis/index/testkit"
)

func steers(r rune) bool {
	return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control)
}

func FuzzClean(f *testing.F) {
	for _, seed := range []string{"plain\n\t茶", "\x1b]0;title\a", "\x9b2J\u009b\u202e", "a\r\nb\x7f"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cleaned := Clean(text)
		if !utf8.ValidString(cleaned) || strings.ContainsFunc(cleaned, steers) {
			t.Fatalf("%q can steer a terminal", cleaned)
		}
		Equal(t, utf8.RuneCountInString(cleaned), utf8.RuneCountInString(text)-strings.Count(text, "\r"))
		if utf8.ValidString(text) && !strings.ContainsFunc(text, steers) {
			Equal(t, cleaned, text)
		}
	})
}

// A diff is drawn for approval, so marking its words must neither hide nor add any.
func FuzzDiff(f *testing.F) {
	for _, seed := range []string{"@@ -1 +1 @@\n-a b\n+a c\n d", "+\n-\n-x\n\\ No newline\n+\x1b[2J", "--- a\n+++ b\n-\t茶\r"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, diff string) {
		var out strings.Builder
		Styled(&out, true, true).Diff(diff)
		want := Clean(diff)
		if want != "" && !strings.HasSuffix(want, "\n") {
			want += "\n"
		}
		Equal(t, ansi.Strip(out.String()), want)
	})
}

func FuzzReply(f *testing.F) {
	f.Add(sample, uint8(6), uint8(24))
	f.Add("```\n\n```\n```\nEnd\n---\n", uint8(12), uint8(24))
	f.Add("[a](\x1b[2J) &#27;\n> - \u009b\n\n|a|\n|-|\n", uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, source string, size, width uint8) {
		_, whole := streamed(source, len(source), int(width), false)
		if strings.ContainsFunc(whole, steers) {
			t.Fatalf("%q can steer a terminal", whole)
		}
		if !strings.Contains(source, "]:") { // a link's definition changes lines that are printed already
			_, pieced := streamed(source, int(size)+1, int(width), false)
			Equal(t, pieced, whole)
		}
	})
}
