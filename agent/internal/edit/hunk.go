package edit

import (
	"errors"
	"strings"

	"github.com/sourcegraph/go-diff/diff"
)

// A Hunk is found by its text. What else it says of its place only decides between equal matches.
type Hunk struct {
	old, next string   // each lacks its last newline where the patch says so
	changes   []change // to the lines of old

	line    int      // at which old starts, from 1; 0 if the patch does not say
	anchors []string // lines that come before it, outermost first
	atEnd   bool     // it ends the file
	inOrder bool     // it follows the hunk before it
	counted bool     // its header's counts are right, as a program's would be
}

func (h Hunk) quote() quote {
	q := newQuote(terminated(h.old, "\n"), h.next)
	q.wholeLines, q.keepSpaces = true, q.keepSpaces || h.counted
	return q
}

// isVerbatim reports whether the hunk's new lines are to be written as they are, endings and all.
// That takes the very bytes that it quotes, and some sign that its author could see line endings.
func (h Hunk) isVerbatim(actual string) bool {
	return actual == h.old && (h.counted && strings.ContainsAny(h.old, "\r\n") || strings.Contains(h.old+h.next, "\r\n"))
}

func isUnended(s string) bool { return s != "" && !strings.HasSuffix(s, "\n") }

// isHunkLine reports whether a line of a patch can be in a hunk's body. A blank one is context that lost its space.
func isHunkLine(line string) bool {
	return withoutEnding(line) == "" || line[0] == ' ' || isChange(line) || isNewlineNote(line)
}

func isChange(line string) bool { return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") }

// isNewlineNote recognises "\ No newline at end of file", in any language.
func isNewlineNote(line string) bool { return strings.HasPrefix(line, `\ `) }

// withoutTrailingBlanks drops the blank lines that only set a hunk apart from what follows.
func withoutTrailingBlanks(body []string) []string {
	for len(body) > 0 && withoutEnding(body[len(body)-1]) == "" {
		body = body[:len(body)-1]
	}
	return body
}

// parseRanges reads a line such as "@@ -1,3 +1,4 @@", and returns nil if it has no such numbers.
func parseRanges(header string) *diff.Hunk {
	ranges, _, _ := strings.Cut(strings.TrimPrefix(header, "@@"), "@@")
	hunks, err := diff.ParseHunks([]byte("@@ " + strings.TrimSpace(ranges) + " @@\n"))
	if err != nil || len(hunks) != 1 || hunks[0].OrigStartLine < 0 {
		return nil
	}
	return hunks[0]
}

// parseHunk reads a hunk's body, of lines that pass isHunkLine. Its ranges may be nil.
func parseHunk(ranges *diff.Hunk, body []string, createsFile bool) (Hunk, error) {
	var h Hunk
	var old, next strings.Builder
	index := 0
	for i, line := range body {
		sign, content := line[0], line[1:]
		switch {
		case isNewlineNote(line):
			continue
		case withoutEnding(line) == "" && createsFile:
			sign, content = '+', line
		case withoutEnding(line) == "":
			sign, content = ' ', line
		}
		if sign != '+' && isUnended(old.String()) || sign != '-' && isUnended(next.String()) {
			return Hunk{}, errors.New(`a hunk has "\ No newline at end of file" after a line that cannot be the last; remove it`)
		}
		if i+1 < len(body) && isNewlineNote(body[i+1]) {
			content = strings.TrimSuffix(content, "\n")
		}
		if content == "" {
			continue
		}
		h.record(sign, content, index)
		if sign != '+' {
			old.WriteString(content)
			index++
		}
		if sign != '-' {
			next.WriteString(content)
		}
	}
	h.old, h.next = old.String(), next.String()
	h.atEnd = isUnended(h.old) || isUnended(h.next)
	if ranges != nil {
		h.line = max(int(ranges.OrigStartLine), 1)
		if ranges.OrigLines == 0 && h.old == "" {
			h.line = int(ranges.OrigStartLine) + 1 // an empty range is numbered by the line before it
		}
	}
	return h, nil
}

// record notes a line of the body that comes after index old lines.
func (h *Hunk) record(sign byte, content string, index int) {
	if sign == ' ' {
		return
	}
	if len(h.changes) == 0 || h.changes[len(h.changes)-1].end < index {
		h.changes = append(h.changes, change{start: index, end: index})
	}
	if c := &h.changes[len(h.changes)-1]; sign == '-' {
		c.end++
	} else {
		c.added = append(c.added, terminated(content, "\n"))
	}
}
