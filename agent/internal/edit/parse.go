package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/internal/lazy"
	"jarvis/index/text"
)

// ParsePatch reads a unified diff, mail from git format-patch, or the "*** Begin Patch"
// form. A fence or prose may surround it. The patches are to be applied in order,
// and a file may have several. A changed line that fits in none of them is an error.
func ParsePatch(patch string) ([]Patch, error) {
	lines := cleanLines(strings.TrimPrefix(patch, "\uFEFF"))
	if len(lines) == 1 && strings.Contains(patch, "\r@@") {
		return nil, errors.New("its lines end in a bare carriage return; save it with LF or CRLF")
	}
	first := slices.IndexFunc(lines, isHeader)
	if first >= 0 && opensEnvelope(lines[first]) && !slices.ContainsFunc(lines[:first], mailStart().MatchString) {
		return parseEnvelope(&scanner{lines: lines})
	}
	var patches []Patch
	for _, part := range diffsIn(lines) {
		more, err := parseUnified(&scanner{lines: lines[:part.end], at: part.start})
		if err != nil {
			return nil, err
		}
		patches = append(patches, more...)
	}
	if len(patches) == 0 {
		return nil, errors.New("the diff names no file; start each file with --- a/PATH and +++ b/PATH, and each hunk with @@")
	}
	return patches, nil
}

// cleanLines ends every line, and takes off the carriage returns that saving on Windows added.
// Only a header can tell, because in a hunk they may be the file's own.
func cleanLines(patch string) []string {
	lines := text.Lines(patch)
	telling := slices.IndexFunc(lines, func(line string) bool { return isHeader(line) && !isUnended(line) })
	savedOnWindows := len(lines) > 0 && strings.HasSuffix(lines[max(telling, 0)], "\r\n")
	for i, line := range lines {
		if savedOnWindows {
			lines[i] = text.TrimEnding(line) + "\n"
		} else if isUnended(line) {
			lines[i] += "\n"
		}
	}
	return lines
}

func isHeader(line string) bool {
	return hasAnyPrefix(line, gitHeader, "+++ ", "@@") || opensEnvelope(line)
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// A scanner steps through a patch's lines, each of which has its ending.
type scanner struct {
	lines  []string
	at     int
	fenced bool // between Markdown's ``` lines
}

func (s *scanner) done() bool { return s.at >= len(s.lines) }

// peek returns the line so far ahead without its ending, or "" past the last.
func (s *scanner) peek(ahead int) string {
	if s.at+ahead >= len(s.lines) {
		return ""
	}
	return withoutEnding(s.lines[s.at+ahead])
}

func (s *scanner) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d of the diff %s", s.at+1, fmt.Sprintf(format, args...))
}

func (s *scanner) atFence() bool { return hasAnyPrefix(s.peek(0), "```", "~~~") }

var dashedProse = lazy.Pattern(`^(- \S|--+$|--\pL)`) // a bullet, a rule or a flag

// skipProse steps over a line that is no part of a patch, and reports false instead if it could be a change.
func (s *scanner) skipProse(dashesAllowed bool) bool {
	if line := s.peek(0); isChange(line) && (s.fenced || !dashesAllowed || !dashedProse().MatchString(line)) {
		return false
	}
	s.fenced = s.fenced != s.atFence()
	s.at++
	return true
}

func hasNUL(lines []string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "\x00") })
}

func binaryError(name string) error {
	return fmt.Errorf("%s has a binary patch, and only text can be patched; leave that file out", name)
}

func submoduleError(name string) error {
	return fmt.Errorf("%s is a submodule, which a patch cannot change; leave it out, and use git for it", name)
}
