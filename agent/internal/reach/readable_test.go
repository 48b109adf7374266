package reach

import (
	"html"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	. "jarvis/index/testkit"
)

func read(t *testing.T, page string) string {
	converted, err := markdown(t.Context(), []byte(page), "https://example.com/")
	Check(t, err)
	return converted
}

func TestAPageSaysWhatItShows(t *testing.T) {
	for page, want := range map[string]string{
		"Before<table><caption>Tea</caption><thead><tr><th>Size<th>Cost<tbody>\n<tr>\n<td>4</td>\n<td>5</td></table>After": "Before\n\nTea\n| Size | Cost |\n| 4 | 5 |\n\nAfter",
		"<table><tr><td>4<td>5<tr><td><td><p>one<p>two</table>":                                                            "| 4 | 5 |\n|  | one\n\ntwo |",
		"<main hidden>Loading</main><main>The text</main>":                                                                 "The text",
		"<div id=app></div><script>draw()</script>":                                                                        "[the page has no text; its scripts may write it, and only a browser runs those]",
	} {
		Equal(t, read(t, page), want)
	}
}

func TestAPagesTextIsInProportionToThePage(t *testing.T) {
	for name, page := range map[string]string{
		"spans":  "<table><tr><td colspan=1000 rowspan=1000>kept</table>",
		"ragged": "<table><tr>" + strings.Repeat("<td>a", 500) + strings.Repeat("<tr><td>kept", 500),
		"quotes": strings.Repeat("<blockquote>", 200) + strings.Repeat("kept<br>", 500),
		"lists":  strings.Repeat("<ul><li>", 200) + strings.Repeat("kept<br>", 500),
	} {
		converted := read(t, page)
		Contains(t, converted, "kept")
		if len(converted) > 4*len(page) {
			t.Errorf("%s: %d bytes became %d", name, len(page), len(converted))
		}
	}
}

func FuzzPage(f *testing.F) {
	f.Add("<title>T</title><nav>n</nav><main><table><tr><td><ul><li><a href=x>a</a></table><pre>b</pre><img src='data:x'></main>", "text/html", uint8(200))
	f.Add("<meta charset=gbk>\xbc\xd3<ol start=9><li><blockquote><h1>x", "", uint8(9))
	f.Add("\xff\xfea\x00", "text/plain", uint8(1))
	f.Fuzz(func(t *testing.T, page, kind string, limit uint8) {
		r := Response{Type: kind}
		if r.read(t.Context(), []byte(page), Request{URL: &url.URL{Scheme: "https", Host: "example.com"}}, int(limit)) == nil {
			Equal(t, len(r.Text) <= int(limit), true)
		}
		if !utf8.ValidString(page) || len(page) > 2000 {
			return
		}
		if converted, err := markdown(t.Context(), []byte(page), "https://example.com/"); err == nil && len(converted) > 40*len(page)+100 {
			t.Fatalf("%d bytes became %d", len(page), len(converted))
		}
		// No word of a page's text is lost, and none of its scripts' is kept.
		converted := read(t, "<script>unseen()</script><table><tr><td><p>"+html.EscapeString(page)+"</p></table>")
		Contains(t, converted, strings.FieldsFunc(page, func(r rune) bool { return r < 'a' || r > 'z' })...)
		Equal(t, strings.Count(converted, "unseen"), strings.Count(strings.ReplaceAll(page, "\x00", ""), "unseen"))
	})
}
