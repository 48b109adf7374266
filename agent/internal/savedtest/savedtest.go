// Package savedtest writes a text as people's editors and shells save it, for tests.
package savedtest

import (
	"strings"

	"jarvis/index/text"
)

// Forms returns, by name, files that must all read as the clean text does.
func Forms(clean string) map[string]string {
	forms := map[string]string{}
	for layout, laidOut := range map[string]string{
		"LF":               clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":      "\n\n" + clean + "\n\n",
		"blank CRLF lines": strings.ReplaceAll("\n"+clean+"\n", "\n", "\r\n"),
		"no final newline": strings.TrimSuffix(clean, "\n"),
	} {
		for _, encoding := range []text.Encoding{text.Unmarked, text.UTF8, text.UTF16LE, text.UTF16BE} {
			forms[strings.TrimSpace(layout+" "+string(encoding))] = string(encoding.Encode(laidOut))
		}
	}
	return forms
}
