package draft

import "jarvis/agent/internal/lazy"

var word = lazy.Pattern(`[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hangul}\pM\pN_]+|[ \t]+|(?s:.)`)

// A Run is a stretch of one side of a hunk.
type Run struct {
	Text    string
	Changed bool
}

// Words splits a hunk's two sides at the words that differ. Where little is shared, marks would only be noise, so there are none.
func Words(old, next string) (oldRuns, nextRuns []Run) {
	const maxBytes = 20_000
	plain := func() ([]Run, []Run) { return []Run{{Text: old}}, []Run{{Text: next}} }
	if len(old)+len(next) > maxBytes {
		return plain()
	}
	a, b := word().FindAllString(old, -1), word().FindAllString(next, -1)
	doneA, doneB, shared := 0, 0, 0
	for _, c := range append(diff(a, b), change{len(a), len(a), len(b), len(b)}) {
		same := join(a[doneA:c.start])
		bridges := doneA > 0 && c.start < c.end && same == " " // one mark reads better than two
		oldRuns = append(oldRuns, Run{same, bridges}, Run{join(a[c.start:c.end]), true})
		nextRuns = append(nextRuns, Run{join(b[doneB:c.from]), bridges}, Run{join(b[c.from:c.to]), true})
		doneA, doneB, shared = c.end, c.to, shared+len(same)
	}
	if 3*shared < min(len(old), len(next)) || shared == 0 {
		return plain()
	}
	return oldRuns, nextRuns
}
