package edit

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sourcegraph/go-diff/diff"

	"jarvis/index/text"
)

// ParsePatch reads a unified diff as models write it: counts may be wrong or
// missing, blank context may lack its space, and a fence or prose may surround it.
func ParsePatch(patch string) ([]Patch, error) {
	sections, err := split(patch)
	if err != nil {
		return nil, err
	}
	if len(sections) == 0 {
		return nil, errors.New("the diff names no file; start each file with --- a/PATH and +++ b/PATH, and each hunk with @@")
	}
	patches := make([]Patch, len(sections))
	for i, s := range sections {
		if patches[i], err = s.parse(); err != nil {
			return nil, err
		}
	}
	return patches, nil
}

// A section is one file's part of a diff. Given a whole untidy diff, go-diff
// drops text without an error, so it is given one tidy piece at a time.
type section struct {
	header []string
	hunks  []*hunkText
}

type hunkText struct {
	line       int
	old, added int // lines that its header says are still to come
	body       []string
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@`)

func split(patch string) ([]*section, error) {
	lines := text.Lines(patch)
	for i := range lines {
		lines[i] = text.TrimEnding(lines[i])
	}
	var sections []*section
	var file *section
	var hunk *hunkText
	for i := 0; i < len(lines); i++ {
		switch line := lines[i]; {
		case strings.HasPrefix(line, "diff --git "):
			file, hunk = &section{header: []string{line}}, nil
			sections = append(sections, file)
		case namesFile(lines[i:]) && !hunk.endsWith(lines[i:]):
			if file == nil || len(file.hunks) > 0 || slices.ContainsFunc(file.header, isOldName) {
				file = &section{}
				sections = append(sections, file)
			}
			file.header, hunk = append(file.header, line, lines[i+1]), nil
			i++
		case strings.HasPrefix(line, "@@"):
			if file == nil {
				return nil, fmt.Errorf("line %d of the diff starts a hunk, but no file is named; put --- a/PATH and +++ b/PATH before it", i+1)
			}
			hunk = startHunk(line)
			file.hunks = append(file.hunks, hunk)
		case hunk != nil && (line == "" || strings.ContainsRune(` +-\`, rune(line[0]))):
			hunk.add(line)
		case hunk != nil && changesFollow(lines[i:]):
			return nil, fmt.Errorf("line %d of the diff is inside a hunk but starts with none of space, + and -; give every line its prefix", i+1)
		case file != nil && len(file.hunks) == 0 && (strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-")):
			return nil, fmt.Errorf("line %d of the diff is a change outside any hunk; put a line with @@ before it", i+1)
		case file != nil && len(file.hunks) == 0 && line != "":
			file.header = append(file.header, line)
		default:
			hunk = nil
		}
	}
	return sections, nil
}

func isOldName(line string) bool { return strings.HasPrefix(line, "--- ") }

func namesFile(lines []string) bool {
	return len(lines) > 1 && isOldName(lines[0]) && strings.HasPrefix(lines[1], "+++ ")
}

// endsWith reports whether two lines that look like a file's header belong to
// the hunk instead, as when "-- x" becomes "++ y".
func (h *hunkText) endsWith(lines []string) bool {
	if h == nil || strings.HasPrefix(lines[0], "--- a/") || strings.HasPrefix(lines[1], "+++ b/") || lines[0][4:] == lines[1][4:] {
		return false
	}
	return h.old == 1 && h.added == 1 || len(lines) < 3 || !strings.HasPrefix(lines[2], "@@")
}

// changesFollow reports whether changed lines come before the next header or closing fence.
func changesFollow(lines []string) bool {
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "@@"), strings.HasPrefix(line, "diff "), namesFile(lines[i:]):
			return false
		case strings.HasPrefix(line, "+"), strings.HasPrefix(line, "-"):
			return true
		}
	}
	return false
}

func startHunk(header string) *hunkText {
	numbers := hunkHeader.FindStringSubmatch(header)
	if numbers == nil {
		return &hunkText{}
	}
	number := func(s string) int {
		if n, err := strconv.Atoi(s); err == nil {
			return n
		}
		return 1
	}
	h := &hunkText{line: number(numbers[1]), old: number(numbers[2]), added: number(numbers[3])}
	if h.old == 0 {
		h.line++ // an empty range is numbered by the line before it
	}
	return h
}

func (h *hunkText) add(line string) {
	h.body = append(h.body, line)
	if !strings.HasPrefix(line, "+") && !strings.HasPrefix(line, `\`) {
		h.old--
	}
	if !strings.HasPrefix(line, "-") && !strings.HasPrefix(line, `\`) {
		h.added--
	}
}

func (s *section) parse() (Patch, error) {
	header := strings.Join(s.header, "\n") + "\n"
	if strings.Contains(header, "\nGIT binary patch") || strings.Contains(header, "\nBinary files ") {
		return Patch{}, fmt.Errorf("%q is a binary patch, and only text can be patched", s.header[0])
	}
	names, err := diff.ParseMultiFileDiff([]byte(header))
	if err != nil || len(names) != 1 {
		return Patch{}, fmt.Errorf("cannot tell which file %q changes; name it with --- a/PATH and +++ b/PATH", s.header[0])
	}
	patch := Patch{From: fileName(names[0].OrigName, "a/"), To: fileName(names[0].NewName, "b/")}
	if strings.Contains(header, "\nnew mode ") || strings.Contains(header, " mode 120000") {
		return Patch{}, fmt.Errorf("%q changes a mode or a symbolic link, which a patch here cannot; use shell.exec for that", s.header[0])
	}
	patch.Executable = strings.Contains(header, "\nnew file mode 100755")
	for _, h := range s.hunks {
		hunk, err := h.parse()
		if err != nil {
			return Patch{}, fmt.Errorf("%s: %w", s.header[0], err)
		}
		patch.Hunks = append(patch.Hunks, hunk)
	}
	return patch, nil
}

func fileName(name, side string) string {
	if name == "/dev/null" {
		return ""
	}
	return strings.TrimPrefix(name, side)
}

func (h *hunkText) parse() (Hunk, error) {
	body := h.body
	for len(body) > 0 && body[len(body)-1] == "" {
		body = body[:len(body)-1]
	}
	tidy, count := "", 0
	for _, line := range body {
		if line == "" {
			line = " "
		} else if line[0] == '\\' {
			line = `\ No newline at end of file`
			count--
		}
		tidy, count = tidy+line+"\n", count+1
	}
	parsed, err := diff.ParseHunksOptions([]byte("@@ -1 +1 @@\n"+tidy), diff.ParseOptions{KeepCR: true})
	if err != nil || len(parsed) != 1 {
		return Hunk{}, errors.New("a hunk is malformed; start each of its lines with a space, + or -")
	}
	hunk := Hunk{Line: h.line}
	for line := range bytes.Lines(parsed[0].Body) {
		content, ended := bytes.CutSuffix(line[1:], []byte("\n"))
		hunk.Lines = append(hunk.Lines, Line{line[0], string(content), !ended})
	}
	if len(hunk.Lines) != count {
		return Hunk{}, errors.New("part of a hunk could not be read; make this change with fs.edit")
	}
	return hunk, nil
}
