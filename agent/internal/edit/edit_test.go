package edit_test

import (
	"os"
	"strings"
	"testing"

	"jarvis/agent/internal/edit"
	. "jarvis/index/testkit"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

var replacements = []struct {
	name, content, old, next string
	all                      bool
	want, forgiven, refusal  string
}{
	{name: "exact", content: "a b c\n", old: "b", next: "$1", want: "a $1 c\n"},
	{name: "all", content: "x\ny\nx\n", old: "x", next: "z", all: true, want: "z\ny\nz\n"},
	{name: "all, overlapping", content: "aaa\n", old: "aa", next: "b", all: true, want: "ba\n"},
	{name: "all, in both endings", content: "a\nb\na\r\nb\r\n", old: "a\nb", next: "c\nd", all: true, want: "c\nd\nc\r\nd\r\n"},
	{name: "delete a line", content: "a\nb\nc\n", old: "b\n", want: "a\nc\n"},
	{name: "delete everything", content: "a\n", old: "a\n", want: ""},
	{name: "join lines", content: "a\r\nb\r\n", old: "a\nb", next: "ab", want: "ab\r\n"},
	{name: "piece of a name", content: "NewCart()\n", old: "Cart", next: "Order", want: "NewOrder()\n"},
	{name: "script without spaces", content: "値を加算、保存する\n", old: "加算、保存", next: "減算", want: "値を減算する\n"},
	{name: "exact beats loose", content: "a \nb\na\nb\n", old: "a\nb", next: "c", want: "a \nb\nc\n"},
	{name: "milder beats looser", content: "\ta\n\tb\na \nb\n", old: "a\nb\n", next: "c\n", want: "\ta\n\tb\nc\n", forgiven: "trailing space"},

	{name: "CRLF", content: "a\r\nb\r\nc\r\n", old: "a\nb", next: "a\nnew\nb", want: "a\r\nnew\r\nb\r\nc\r\n"},
	{name: "CRLF, one line becomes two", content: "a\r\nb\r\n", old: "a", next: "a\nnew", want: "a\r\nnew\r\nb\r\n"},
	{name: "CRLF sent for LF", content: "a\nb\n", old: "a\r\nb", next: "a\r\nnew\r\nb", want: "a\nnew\nb\n"},
	{name: "mixed endings", content: "a\r\nb\nc\r\nd\n", old: "a\nb\nc\n", next: "A\nb\nC\n", want: "A\r\nb\nC\r\nd\n"},
	{name: "no final newline", content: "a\nb", old: "b", next: "B", want: "a\nB"},
	{name: "no final newline, quoted with one", content: "a\nb", old: "b\n", next: "B\nc\n", want: "a\nB\nc"},
	{name: "final newline added", content: "a\nb", old: "b", next: "b\n", want: "a\nb\n"},
	{name: "final newline removed", content: "a\nb\n", old: "b\n", next: "b", want: "a\nb"},
	{name: "byte-order mark", content: "\uFEFFa\n", old: "a", next: "b", want: "\uFEFFb\n"},
	{name: "Latin-1 elsewhere", content: "x=1\n#\xe9\n", old: "x=1", next: "x=2", want: "x=2\n#\xe9\n"},
	{name: "Latin-1 on the line", content: "x=1 # caf\xe9\n", old: "x=1 # caf\uFFFD", next: "x=2 # caf\uFFFD", want: "x=2 # caf\xe9\n"},

	{name: "trailing space", content: "a  \nb\t\nc\n", old: "a\nb\nc", next: "a\nB\nc", want: "a  \nB\t\nc\n", forgiven: "trailing space"},
	{name: "space on a blank line", content: "a\n  \nb\n", old: "a\n\nb", next: "a\n\nB", want: "a\n  \nB\n", forgiven: "trailing space"},
	{name: "trailing space removed on purpose", content: "a  \nb\n", old: "a  \n", next: "a\n", want: "a\nb\n"},
	{
		name: "spaces for tabs", content: "def f():\n\tif a:\n\t\tb()\n",
		old: "    if a:\n        b()\n", next: "    if a:\n        for x in y:\n            b()\n",
		want: "def f():\n\tif a:\n\t\tfor x in y:\n\t\t\tb()\n", forgiven: "indentation",
	},
	{
		name: "two spaces for tabs", content: "f {\n\ta\n}\n", old: "f {\n  a\n}", next: "f {\n  if {\n    a\n  }\n}",
		want: "f {\n\tif {\n\t\ta\n\t}\n}\n", forgiven: "indentation",
	},
	{
		name: "tabs for spaces", content: "if a:\n    b()\n", old: "if a:\n\tb()", next: "if a:\n\tif c:\n\t\tb()",
		want: "if a:\n    if c:\n        b()\n", forgiven: "indentation",
	},
	{
		name: "dedented", content: "class A:\n    def f():\n        a()\n", old: "def f():\n    a()", next: "def f():\n    a()\n\ndef g():\n    b()",
		want: "class A:\n    def f():\n        a()\n\n    def g():\n        b()\n", forgiven: "indentation",
	},
	{
		name: "four spaces for two", content: "a:\n  b:\n    c: 1\n", old: "    b:\n        c: 1", next: "    b:\n        c:\n            d: 3",
		want: "a:\n  b:\n    c:\n      d: 3\n", forgiven: "indentation",
	},
	{
		name: "two spaces for four", content: "if a:\n    b()\n", old: "if a:\n  b()", next: "if a:\n  if c:\n    b()",
		want: "if a:\n    if c:\n        b()\n", forgiven: "indentation",
	},
	{name: "new lines take tabs", content: "f {\n\ta\n}\n", old: "f {", next: "f {\n    b", want: "f {\n\tb\n\ta\n}\n", forgiven: "indentation"},
	{name: "tabs become spaces on purpose", content: "f {\n\ta\n}\n", old: "\ta", next: "  a", want: "f {\n  a\n}\n"},
	{name: "curly quotes", content: "say(“it’s”, 1)\n", old: `say("it's", 1)`, next: `say("it's", 2)`, want: "say(“it’s”, 2)\n", forgiven: "typographic punctuation"},
	{name: "a word in curly quotes", content: "say “hi” now\n", old: `say "hi" now`, next: `say "bye" now`, want: "say “bye” now\n", forgiven: "typographic punctuation"},
	{name: "dash, dots and hard space", content: "a — b…\u00a0c\n", old: "a - b... c", next: "a - b... d", want: "a — b…\u00a0d\n", forgiven: "typographic punctuation"},
	{name: "a curly line moves", content: "“a”\nb\nc\n", old: "\"a\"\nb\nc\n", next: "b\nc\n\"a\"\n", want: "b\nc\n“a”\n", forgiven: "typographic punctuation"},
	{name: "quotes straightened on purpose", content: "“a”\n", old: "“a”", next: `"a"`, want: "\"a\"\n"},

	{name: "empty", content: "a\n", next: "b", refusal: "old_string is empty"},
	{name: "same", content: "a\n", old: "a", next: "a", refusal: "are the same"},
	{name: "twice", content: "x\ny\nx\n", old: "x", next: "z", refusal: "old_string matches lines 1 and 3; add surrounding lines, or set replace_all"},
	{name: "twice, overlapping", content: "}\n}\n}\n", old: "}\n}\n", refusal: "lines 1 and 2"},
	{name: "twice on a line", content: "x x\n", old: "x", refusal: "line 1 more than once"},
	{name: "twice, loosely", content: "\ta\n\tb\n\ta\n\tb\n", old: "  a\n  b\n", refusal: "lines 1 and 3"},
	{name: "many times", content: strings.Repeat("x\n", 30), old: "x", refusal: "9, 10 and 20 more"},
	{
		name: "changed number", content: "func f() {\n\tlimit := 99\n}\n", old: "func f() {\n    limit := 10\n}", next: "x",
		refusal: "does not match the file; quote the current text, without the numbers. The nearest is:\n1\tfunc f() {\n2\t\tlimit := 99\n3\t}",
	},
	{name: "longer number", content: "limit := 100\n", old: "limit := 10", next: "limit := 20", refusal: "inside a longer word or number; quote the current text, without the numbers. The nearest is:\n1\tlimit := 100"},
	{name: "longer number, loosely", content: "\tlimit := 10.5\n", old: "  limit := 10", next: "x", refusal: "1\t\tlimit := 10.5"},
	{name: "longer word", content: "return errs\n", old: "return err", next: "return nil", refusal: "1\treturn errs"},
	{name: "changed case", content: "a Word\n", old: "a word", refusal: "1\ta Word"},
	{name: "space inside a line", content: "s = 'a  b'\n", old: "s = 'a b'", refusal: "does not match"},
	{name: "changed nesting", content: "if a:\n    b()\nc()\n", old: "if a:\n    b()\n    c()\n", refusal: "3\tc()"},
	{name: "a child that is a sibling", content: "    a:\n    b\n", old: "a:\n  b\n", refusal: "does not match"},
	{name: "line numbers", content: "alpha\nbeta\n", old: "1\talpha\n2\tbeta", next: "x", refusal: "start with line numbers"},
	{name: "applied already", content: "a\nlimit := 20\n", old: "limit := 10", next: "limit := 20", refusal: "the new text is at line 2"},
	{name: "nothing like it", content: "a\n", old: "zebra", refusal: "check the path and read the file again"},
	{name: "empty file", old: "a", refusal: "nothing there is like it"},
	{name: "long line", content: "key " + strings.Repeat("x", 999), old: "key y", refusal: "xxx…"},
}

func TestReplace(t *testing.T) {
	for _, c := range replacements {
		t.Run(c.name, func(t *testing.T) {
			got, err := edit.Replace(c.content, c.old, c.next, c.all)
			if c.refusal != "" {
				Fails(t, err, c.refusal)
				return
			}
			Check(t, err)
			Equal(t, got.Text, c.want)
			Equal(t, strings.Join(got.Forgiven, ", "), c.forgiven)
		})
	}
}

func TestOverwrite(t *testing.T) {
	for name, c := range map[string]struct{ content, replacement, want string }{
		"new file":          {"", "a\r\nb", "a\r\nb"},
		"emptied":           {"a\n", "", ""},
		"CRLF":              {"a\r\nb\r\n", "a\nnew\nb\n", "a\r\nnew\r\nb\r\n"},
		"LF":                {"a\n", "a\r\nb\r\n", "a\nb\n"},
		"mixed endings":     {"a\r\nb\nc\r\n", "new\na\nb\nC\n", "new\r\na\r\nb\nC\r\n"},
		"no final newline":  {"a\nb", "a\nb\nc\n", "a\nb\nc"},
		"one unended line":  {"a", "b\n", "b"},
		"newline forgotten": {"a\n", "b", "b\n"},
	} {
		t.Run(name, func(t *testing.T) { Equal(t, edit.Overwrite(c.content, c.replacement), c.want) })
	}
}

func TestCheckEncoding(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		refused       bool
	}{
		"UTF-8":                   {"a\n", "é\n", false},
		"ASCII into Latin-1":      {"x=1\n#\xe9\n", "x=2\n#\xe9\n", false},
		"Latin-1 into Latin-1":    {"#\xe9\n", "#\xe9\xe8\n", false},
		"UTF-8 into Latin-1":      {"x=1\n#\xe9\n", "x='é'\n#\xe9\n", true},
		"a byte as the model saw": {"#\xe9\n", "#\uFFFD\n", true},
		"UTF-8 that was there":    {"é \xe9\n", "\xe9 é\n", false},
		"one letter for another":  {"é \xe9\n", "ü \xe9\n", true},
	} {
		t.Run(name, func(t *testing.T) {
			if err := edit.CheckEncoding(c.before, c.after); c.refused {
				Fails(t, err, "not UTF-8", "only ASCII can be added")
			} else {
				Check(t, err)
			}
		})
	}
}
