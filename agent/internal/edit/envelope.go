package edit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/sourcegraph/go-diff/diff"
)

// The marks of the form that OpenAI's models are trained to write.
const (
	beginPatch = "*** Begin Patch"
	endPatch   = "*** End Patch"
	addFile    = "*** Add File:"
	deleteFile = "*** Delete File:"
	updateFile = "*** Update File:"
	moveTo     = "*** Move to:"
	endOfFile  = "*** End of File"
)

func opensEnvelope(line string) bool {
	return strings.TrimSpace(line) == beginPatch || hasAnyPrefix(line, addFile, deleteFile, updateFile)
}

// parseEnvelope reads the "*** Begin Patch" form.
func parseEnvelope(s *scanner) ([]Patch, error) {
	var patches []Patch
	open := false
	for !s.done() {
		switch line := s.peek(0); {
		case strings.TrimSpace(line) == beginPatch, strings.TrimSpace(line) == endPatch:
			open = strings.TrimSpace(line) == beginPatch
			s.at++
		case opensEnvelope(line):
			p, err := readFile(s)
			if err != nil {
				return nil, err
			}
			patches, open = append(patches, p), true
		case open && strings.TrimSpace(line) != "":
			return nil, s.errorf("starts with none of space, +, - and @@, and names no file; give every line its prefix, after a line such as %s PATH", updateFile)
		case isHeader(line) || !s.skipProse(true):
			return nil, s.errorf("is a change outside the patch; put it between %s and %s", beginPatch, endPatch)
		}
	}
	switch {
	case open:
		return nil, errors.New("the patch may be cut short; end it with " + endPatch)
	case len(patches) == 0:
		return nil, fmt.Errorf("the patch names no file; start each file with %s PATH, %s PATH or %s PATH", updateFile, addFile, deleteFile)
	}
	return patches, nil
}

// readFile reads one file's mark and its hunks.
func readFile(s *scanner) (Patch, error) {
	mark, name, _ := strings.Cut(s.peek(0), ":")
	name = strings.TrimSpace(name)
	p := Patch{From: name, To: name}
	switch target, moves := strings.CutPrefix(s.peek(1), moveTo); {
	case mark+":" == addFile:
		p.From = ""
	case mark+":" == deleteFile:
		p.To = ""
	case moves:
		s.at++
		p.To = strings.TrimSpace(target)
		name = min(name, p.To) // "" if either is
	}
	if name == "" {
		return p, s.errorf("names no file; put its path after the colon")
	}
	start := s.at
	for s.at++; !s.done() && (isHunkLine(s.peek(0)) || strings.HasPrefix(s.peek(0), "@@")); {
		h, err := readChunk(s, p.From == "")
		if err != nil {
			return p, fmt.Errorf("before line %d of the diff, %w", s.at+1, err)
		}
		if h.old+h.next != "" {
			p.Hunks = append(p.Hunks, h)
		}
	}
	switch {
	case hasNUL(s.lines[start:s.at]) || strings.Contains(p.From, "\x00"):
		return p, binaryError(cmp.Or(p.To, p.From))
	case p.From == p.To && len(p.Hunks) == 0 && (s.done() || strings.HasPrefix(s.peek(0), "*** ")):
		return p, fmt.Errorf("the patch updates %s, but has no hunk for it; add lines that start with + or -", name)
	}
	return p, nil
}

// readChunk reads a hunk with the @@ lines before it, of which a file's first needs none.
func readChunk(s *scanner, createsFile bool) (Hunk, error) {
	var anchors []string
	var ranges *diff.Hunk
	for ; strings.HasPrefix(s.peek(0), "@@"); s.at++ {
		if numbers := parseRanges(s.peek(0)); numbers != nil {
			ranges = numbers
		} else if anchor := strings.TrimSpace(strings.TrimSuffix(s.peek(0)[2:], "@@")); anchor != "" {
			anchors = append(anchors, anchor)
		}
	}
	start := s.at
	for !s.done() && isHunkLine(s.peek(0)) {
		s.at++
	}
	h, err := parseHunk(ranges, withoutTrailingBlanks(s.lines[start:s.at]), createsFile)
	h.anchors, h.inOrder = anchors, true
	if strings.TrimSpace(s.peek(0)) == endOfFile {
		h.atEnd = true
		s.at++
	}
	return h, err
}
