package chat

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	. "jarvis/index/testkit"
	"jarvis/index/text"
)

func FuzzCommandLine(f *testing.F) {
	f.Add(`/todo add don't`, `C:\a b`)
	f.Add("/reject\u3000a.py", "")
	f.Add("/etc/hosts is wrong", "茶")
	f.Fuzz(func(t *testing.T, line, word string) {
		if !slashCommand.MatchString(line) {
			return
		}
		name, rest := cutCommand(line)
		Equal(t, name, strings.TrimSpace(slashCommand.FindString(line)))
		_, known := findCommand(name)
		Equal(t, slices.ContainsFunc(commandOffers(name[:len(name)-1]), func(o offer) bool { return o.text == name }), known)
		if !strings.ContainsAny(rest+word, "\"\v\u0085") {
			Equal(t, arguments(rest+` "`+word+`"`), append(strings.Fields(rest), word))
		}
	})
}

func FuzzTail(f *testing.F) {
	f.Add("10%\r50%\r\n\x1b[31m茶\x1b[0m\n", strings.Repeat("line\n", 2*tailLines)+"\x1b]0;x\a")
	f.Fuzz(func(t *testing.T, first, second string) {
		if !utf8.ValidString(first) || !utf8.ValidString(second) || len(first+second) > maxTailBytes {
			return
		}
		var whole, pieced tail
		whole.add(first + second)
		pieced.add(first)
		pieced.add(second)
		Equal(t, pieced.lines(), whole.lines())
		Equal(t, pieced.dropped, max(len(text.Lines(first+second))-tailLines, 0))
		if lines := whole.lines(); len(lines) > tailLines || strings.ContainsAny(strings.Join(lines, ""), "\x1b\r\n") {
			t.Fatalf("%q cannot be live lines", lines)
		}
	})
}
