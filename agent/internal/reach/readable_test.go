package reach

import (
	"strings"
	"testing"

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
