package tool

import (
	"strings"
	"testing"

	. "jarvis/index/testkit"
	"jarvis/index/text"
)

// Paging through a file gives each line once, and only then may the model overwrite it.
func FuzzPaging(f *testing.F) {
	f.Add("a\r\nb\n\nc", uint8(1), uint8(20))
	f.Add(strings.Repeat("long ", 9)+"\nb\n", uint8(9), uint8(0))
	f.Fuzz(func(t *testing.T, content string, count, room uint8) {
		lines, maxChars := text.Lines(content), 16+int(room)
		if strings.Contains(content, "\x00") || content == "" {
			return
		}
		seen := ""
		for next := 1; next <= len(lines); {
			Equal(t, checkSeen(seen, "f", content) != nil, true)
			p, err := readPage(strings.NewReader(content), next, 1+int(count), maxChars)
			Check(t, err)
			if p.last < next { // the line is cut
				Equal(t, len(lines[next-1]) >= maxChars, true)
				Equal(t, checkSeen(seenAfter(seen, content, p), "f", content) != nil, true)
				return
			}
			Contains(t, strings.ReplaceAll(p.text, "\r", ""), strings.ReplaceAll(text.Number(lines, next, p.last), "\r", ""))
			seen, next = seenAfter(seen, content, p), p.last+1
		}
		Check(t, checkSeen(seen, "f", content))
	})
}
