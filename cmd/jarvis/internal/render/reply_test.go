package render

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	. "jarvis/index/testkit"
)

const sample = "# Totals\n\nThe **sum** is in `cart.py`, as [the guide](https://example.com/g) says.\n#4 is no heading.\n\n" +
	"1. Add the prices up, one after another\n   - 税金も\n\n   ```go\n   x := 1\n\n   y := 2\n   ```\n2. Round\n\n" +
	"> Quoted\n>\n> twice\n\nPrices:\n| Item | Cost |\n|---|--:|\n| 茶 | 4 |\n| coffee with a great deal of milk | 12 |\n\n" +
	"```python\ndef f():\n\n\treturn 1\n```\n\n```\n```\nEnd\n---\n"

// streamed lays a text out in pieces of a size, and returns what was printed before it ended, and in all.
func streamed(source string, size, width int, colour bool) (early, all string) {
	var out strings.Builder
	r := NewReply(Styled(&out, true, colour))
	for ; len(source) > 0; source = source[min(size, len(source)):] {
		r.Add(source[:min(size, len(source))])
		r.Advance(width)
	}
	early = out.String()
	r.Finish(width)
	return early, out.String()
}

func TestMarkdownIsLaidOutToTheWidth(t *testing.T) {
	_, got := streamed(sample, len(sample), 32, false)
	Equal(t, got, `
Totals

The sum is in `+"`cart.py`"+`, as the
guide (https://example.com/g)
says.
#4 is no heading.

1. Add the prices up, one after
   another
   - 税金も

   x := 1

   y := 2
2. Round

│ Quoted
│
│ twice

Prices:

Item                        Cost
──────────────────────────  ────
茶                             4
coffee with a great deal      12
of milk

def f():

	return 1



End
`)
	_, narrow := streamed(sample, len(sample), 12, false)
	Contains(t, narrow, "- Item: 茶\n  Cost: 4\n")
}

func TestAStreamedReplyEqualsAWholeOne(t *testing.T) {
	_, whole := streamed(sample, len(sample), 32, false)
	for _, size := range []int{1, 2, 7, 31} {
		_, got := streamed(sample, size, 32, false)
		Equal(t, got, whole)
	}
	_, coloured := streamed("**Bold words** in `some code`\n\n```go\nreturn 1\n```", 3, 8, true)
	Equal(t, ansi.Strip(coloured), "\nBold\nwords in\nsome\ncode\n\nreturn 1\n")
	Contains(t, coloured, "\x1b[35mreturn")
}

func TestOnlySettledLinesArePrintedEarly(t *testing.T) {
	for source, want := range map[string]string{
		"one\n\ntwo\n":            "\none\n",
		"- a\n- b\n- c":           "\n- a\n",
		"```\nfirst\nsecond\nthi": "\nfirst\nsecond\n",
		"|a|\n|-|\n|b|\n":         "",
	} {
		early, _ := streamed(source, 1, 40, false)
		Equal(t, early, want)
	}
}
