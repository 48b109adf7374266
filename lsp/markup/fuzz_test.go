package markup

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

var (
	kinds = regexp.MustCompile(`^(document|paragraph|heading|quote|list|item|code_block|rule|table|row|header|cell|` +
		`text|break|strong|emphasis|strike|code|link|keyword|string|number|comment|type|function)$`)
	webAddress = regexp.MustCompile(`(?i)^https?://`)
)

// drawn checks what wire.Markup promises, and returns the tree's text.
func drawn(t *testing.T, m wire.Markup, depth int) string {
	if !kinds.MatchString(m.Kind) || (m.Kind == "link") != webAddress.MatchString(m.URL) || m.Text != "" && len(m.Children) > 0 || !utf8.ValidString(m.Text+m.URL) || depth > maxDepth+4 {
		t.Fatalf("no door can draw %+v, at depth %d", m, depth)
	}
	all := m.Text
	for _, child := range m.Children {
		all += drawn(t, child, depth+1)
	}
	return all
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"## A *b* **c** ~~d~~ `<e>`\n3. a\n> - c\n\n---", "a|b\n-:|-\n1|2", "<script>\nx()</script>\n\n![b](http://c/d) [a](javascript:x) www.a.example <a@b.c>",
		"[a]: https://b\n\n[a] &#0; \\*", "```go\nfunc f() { g(\"价\") }\n```", strings.Repeat(">", 40) + " deep",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tree := Parse(text)
		drawn(t, tree, 0)
		// Equal takes exponential time on a deep tree.
		if crlf := Parse(strings.ReplaceAll(text, "\n", "\r\n")); !strings.Contains(text, "\r") && !reflect.DeepEqual(crlf, tree) {
			t.Fatalf("with CRLF it is %+v, and not %+v", crlf, tree)
		}
	})
}

// Colouring changes no character of the code.
func FuzzColoured(f *testing.F) {
	languages := []string{"go", "py", "ts", "rust", "java", "c", "sh"}
	f.Add(uint8(0), "func f(s T) { g(\"价\", 1) } // c")
	f.Add(uint8(2), "let a = `x${b /* c */}`")
	f.Fuzz(func(t *testing.T, language uint8, code string) {
		code = strings.ToValidUTF8(code, "?")
		Equal(t, drawn(t, wire.Markup{Kind: "code_block", Children: coloured(code, languages[int(language)%len(languages)])}, 0), code)
	})
}
