package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"

	"jarvis/agent/internal/lazy"
)

var (
	sentence         = lazy.Pattern(`^\pL+ .*[.:]$|^\p{Lu}\pL+:$`)
	logEntry         = lazy.Pattern(`^commit [0-9a-f]{7,}`)
	submoduleSummary = lazy.Pattern(`^Submodule (.+) [0-9a-f]+\.{2,3}[0-9a-f]+`) // from git diff --submodule
)

// parseUnified reads a unified diff as models write it: counts may be wrong or missing, and
// blank context may lack its space. go-diff drops text from such a diff without
// an error, so it is given only names and ranges.
func parseUnified(s *scanner) ([]Patch, error) {
	r := unifiedReader{scanner: s, inProse: true}
	for !s.done() {
		if err := r.step(); err != nil {
			return nil, err
		}
	}
	var patches []Patch
	for _, file := range r.files {
		p, err := file.patch()
		if err != nil {
			return nil, err
		}
		// Git copies a file as it was before the diff changed it.
		at := len(patches)
		if p.Copy {
			if source := slices.IndexFunc(patches, func(earlier Patch) bool { return earlier.From == p.From && !earlier.Copy }); source >= 0 {
				at = source
			}
		}
		patches = slices.Insert(patches, at, p)
	}
	return patches, nil
}

type unifiedReader struct {
	*scanner
	files   []*section
	inProse bool // the diff has not begun or has plainly ended, so a dash may be a bullet
}

// step reads a header, a hunk, or a line of prose.
func (r *unifiedReader) step() error {
	var file *section
	if len(r.files) > 0 {
		file = r.files[len(r.files)-1]
	}
	switch line := r.peek(0); {
	case strings.HasPrefix(line, gitHeader):
		r.files, r.inProse = append(r.files, &section{gitLine: line}), false
		r.at++
	case r.atNames(0):
		if file == nil || !file.takesNames(line, r.peek(1)) {
			file = &section{}
			r.files = append(r.files, file)
		}
		file.oldLine, file.newLine, r.inProse = line, r.peek(1), false
		r.at += 2
	case hasAnyPrefix(line, "@@@ ", "diff --cc ", "diff --combined "):
		return r.errorf("starts the combined diff of a merge; send a diff against one parent")
	case strings.HasPrefix(line, "@@") && file == nil:
		return r.errorf("starts a hunk, but no file is named; put --- a/PATH and +++ b/PATH before it")
	case strings.HasPrefix(line, "@@"):
		return r.readHunk(file)
	case file != nil && file.isOpen() && isGitDetail(line):
		file.details = append(file.details, line)
		r.at++
	case strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ"):
		return binaryError(strings.TrimSuffix(strings.TrimPrefix(line, "Binary files "), " differ"))
	case submoduleSummary().MatchString(line):
		return submoduleError(submoduleSummary().FindStringSubmatch(line)[1])
	case opensEnvelope(line) && line[0] == '*':
		return r.errorf("starts another form of patch; use one form for all the files")
	default:
		return r.skipLine(file)
	}
	return nil
}

func (r *unifiedReader) skipLine(file *section) error {
	r.inProse = r.inProse || r.atFence() || logEntry().MatchString(r.peek(0))
	switch {
	case r.skipProse(r.inProse):
		return nil
	case r.inProse || file == nil || len(file.hunks) == 0:
		return r.errorf("is a change outside any hunk; put the file's name and a line with @@ before it")
	}
	r.at = file.end
	return r.errorf("is inside a hunk but starts with none of space, + and -; give every line its prefix")
}

// atNames reports whether a "---" and a "+++" line are so far ahead.
func (r *unifiedReader) atNames(ahead int) bool {
	return strings.HasPrefix(r.peek(ahead), "--- ") && strings.HasPrefix(r.peek(ahead+1), "+++ ")
}

// atPlainNames reports whether such lines can only be a header, and not "-- x" becoming "++ y".
func (r *unifiedReader) atPlainNames(ahead int) bool {
	if !r.atNames(ahead) {
		return false
	}
	old, next := r.peek(ahead)[4:], r.peek(ahead + 1)[4:]
	return old == next || hasAnyPrefix(old, "a/", noFile) || hasAnyPrefix(next, "b/", noFile)
}

func (r *unifiedReader) readHunk(file *section) error {
	ranges := parseRanges(r.peek(0))
	r.at++
	indexed := file.detail("index ") != ""
	length, counted := r.countedLength(ranges, indexed)
	if !counted {
		length = r.apparentLength()
	}
	body := r.lines[r.at : r.at+length]
	r.at += length
	file.end, file.binary = r.at, file.binary || hasNUL(body)
	r.inProse = counted && r.peek(0) == "" && sentence().MatchString(r.peek(1))
	if !counted {
		body = withoutTrailingBlanks(body)
	}
	if len(body) == 0 {
		return nil
	}
	h, err := parseHunk(ranges, body, strings.HasPrefix(file.oldLine, "--- "+noFile))
	if err != nil {
		return fmt.Errorf("before line %d of the diff, %w", r.at+1, err)
	}
	h.counted = counted
	file.hunks = append(file.hunks, h)
	return nil
}

// countedLength returns the length of a body by its header's counts, if they are right.
func (r *unifiedReader) countedLength(ranges *diff.Hunk, indexed bool) (int, bool) {
	if ranges == nil {
		return 0, false
	}
	n := 0
	for old, next := ranges.OrigLines, ranges.NewLines; old != 0 || next != 0 || isNewlineNote(r.peek(n)); n++ {
		line := r.peek(n)
		if r.at+n == len(r.lines) || !isHunkLine(line) || old < 0 || next < 0 || !indexed && r.atPlainNames(n) && strings.HasPrefix(r.peek(n+2), "@@") {
			return 0, false
		}
		if !hasAnyPrefix(line, "+", `\`) {
			old--
		}
		if !hasAnyPrefix(line, "-", `\`) {
			next--
		}
	}
	after := n
	for r.at+after < len(r.lines) && strings.TrimSpace(r.peek(after)) == "" {
		after++
	}
	// A blank line at the end may only set the hunk apart, and be counted by mistake.
	return n, n > 0 && (indexed || r.peek(n-1) != "") && (r.at+after == len(r.lines) || !isHunkLine(r.peek(after)) || r.atNextFile(after))
}

// apparentLength returns the length of a body by the look of its lines.
func (r *unifiedReader) apparentLength() int {
	n := 0
	for r.at+n < len(r.lines) && isHunkLine(r.peek(n)) && !r.atNextFile(n) {
		n++
	}
	return n
}

func (r *unifiedReader) atNextFile(ahead int) bool {
	return r.atPlainNames(ahead) || r.atNames(ahead) && strings.HasPrefix(r.peek(ahead+2), "@@")
}
