package markup

import (
	"fmt"
	"strings"
	"testing"

	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func sketch(nodes ...wire.Markup) (out string) {
	for _, m := range nodes {
		detail := m.URL + m.Language + m.Align
		if m.Level > 0 {
			detail = fmt.Sprint(m.Level)
		} else if m.Start != nil {
			detail = fmt.Sprint(*m.Start)
		}
		if m.Kind == "text" {
			out += m.Text
		} else {
			out += "‹" + strings.TrimSpace(m.Kind+" "+detail) + ":" + m.Text + sketch(m.Children...) + "›"
		}
	}
	return out
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"## A *b* **c** ~~d~~ `<e>`":                       "‹heading 2:A ‹emphasis:b› ‹strong:c› ‹strike:d› ‹code:<e>››",
		"one\r\ntwo &amp; \\*":                             "‹paragraph:one‹break:›two & *›",
		"3. a\n4. b\n\n> - c\n\n---":                       "‹list 3:‹item:‹paragraph:a››‹item:‹paragraph:b›››‹quote:‹list:‹item:‹paragraph:c››››‹rule:›",
		"a|b\n-:|-\n1|2":                                   "‹table:‹row:‹header right:a›‹header:b››‹row:‹cell right:1›‹cell:2›››",
		"<script>\nx()</script>":                           "‹paragraph:<script>‹break:›x()</script>›",
		"a <img src=x> ![b](http://c/d)":                   "‹paragraph:a <img src=x> b›",
		"[a](javascript:x) [b](HTTPS://c) [d](http)":       "‹paragraph:a ‹link HTTPS://c:b› d›",
		"main.py https://a.example/b":                      "‹paragraph:main.py ‹link https://a.example/b:https://a.example/b››",
		"```unknown\nif <a>\n\nb":                          "‹code_block unknown:if <a>\n\nb›",
		"```golang\nfunc f(s T) { g(\"价\", 1) } // c\n```": "‹code_block golang:‹keyword:func› ‹function:f›(s ‹type:T›) { ‹function:g›(‹string:\"价\"›, ‹number:1›) } ‹comment:// c››",
		"```py\ndef f(): return None":                      "‹code_block py:‹keyword:def› ‹function:f›(): ‹keyword:return› ‹number:None››",
		"```sh\necho 'a' # b":                              "‹code_block sh:‹function:echo› ‹string:'a'› ‹comment:# b››",
	} {
		Equal(t, sketch(Parse(text).Children...), want)
	}
}

func TestDeepAndLongTextsKeepTheirWords(t *testing.T) {
	deep := sketch(Parse(strings.Repeat(">", 2000) + " bottom"))
	Contains(t, deep, "bottom")
	Equal(t, strings.Count(deep, "quote") <= maxDepth+1, true)
	long := strings.Repeat("*a* ", maxParsed)
	Equal(t, Parse(long).Children[0].Children[0].Text == long, true)
}
