package check

import (
	"context"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"jarvis/index"
	"jarvis/index/text"
)

const (
	// Nobody reads further, and an editor slows down.
	maxFailures = 200
	// A message is shown in a diagnostic. The output has the rest.
	maxMessageLines = 8
	maxLineBytes    = 1000
)

// A Failure is a compiler's error or a failed test.
type Failure struct {
	Path    string // a file of the snapshot, or ""
	Line    int
	Test    string // "" for a compiler's error
	Message string
}

var goSerial = lazily(`#\d\d+`)

var position = lazily(`:\d+(:\d+)?\b|\bline \d+`)

// Key is equal for the same failure before and after an edit that moves lines.
// A test's message is left out, since it may hold times, addresses or temporary names.
func (f Failure) Key() string {
	if name := goSerial().ReplaceAllString(f.Test, ""); name != f.Test { // a case added above would change its number
		first, _, _ := strings.Cut(f.Message, "\n")
		return f.Path + "\x00" + name + "\x00" + position().ReplaceAllString(first, "")
	} else if name != "" {
		return f.Path + "\x00" + f.Test
	}
	return f.Path + "\x00\x00" + position().ReplaceAllString(f.Message, "")
}

// Failures returns the failures in the check's output, without warnings or
// duplicates. A test's is at the innermost line of its trace that is in the workspace.
func (c Check) Failures(snapshot *index.Snapshot, output string) []Failure {
	r := &report{tree: newTree(snapshot), dir: ".", lines: plainLines(output)}
	readers := allReaders
	if c.project.ecosystem != nil {
		r.dir, readers = c.project.dir, c.project.ecosystem.readers()
	} else if found := steps(c.Command, snapshot.Root()); len(found) > 0 {
		r.dir = found[len(found)-1].dir
	}
	for _, read := range readers {
		read(r)
	}
	return r.failures
}

// A reader adds to a report the failures that are in one tool's format.
type reader func(*report)

var allReaders = []reader{
	readCompiler, readGoTest, readPytest, readUnittest, readTypeScript, readTAP, readNodeSpec,
	readJest, readVitest, readMocha, readRustc, readCargoTest, readJavac, readSurefire,
}

// A report is a command's output, and the failures found in it so far.
type report struct {
	*tree
	dir      string // where the command ran
	lines    []string
	failures []Failure
}

// A place is a line of the workspace, or zero.
type place struct {
	path string
	line int
}

func plainLines(output string) []string {
	lines := strings.Split(text.WithoutColour(output), "\n")
	for i, line := range lines {
		lines[i] = strings.ToValidUTF8(strings.TrimRight(line[:min(len(line), maxLineBytes)], " \r"), "")
	}
	return lines
}

func (r *report) full() bool { return len(r.failures) >= maxFailures }

func (r *report) add(at place, test string, message ...string) {
	var lines []string
	for _, line := range message {
		if line = strings.TrimSpace(line); line != "" && len(lines) < maxMessageLines {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		lines = []string{"failed"}
	}
	relative := strings.NewReplacer(r.snapshot.Root()+"/", "").Replace
	f := Failure{at.path, at.line, relative(test), relative(strings.Join(lines, "\n"))}
	if !r.full() && !slices.ContainsFunc(r.failures, func(other Failure) bool {
		return other.Line == f.Line && other.Path == f.Path && other.Test == f.Test && (f.Test != "" || other.Message == f.Message)
	}) {
		r.failures = append(r.failures, f)
	}
}

// sections yields the groups of each line that matches head, and the lines from there to the next such.
func (r *report) sections(head lazyPattern) iter.Seq2[[]string, []string] {
	return func(yield func(groups, body []string) bool) {
		rest := r.lines[len(until(r.lines, head)):]
		for len(rest) > 0 && !r.full() {
			body := until(rest[1:], head)
			if !yield(head().FindStringSubmatch(rest[0]), body) {
				return
			}
			rest = rest[1+len(body):]
		}
	}
}

// until returns the lines before the first that matches.
func until(lines []string, end lazyPattern) []string {
	if i := slices.IndexFunc(lines, end().MatchString); i >= 0 {
		return lines[:i]
	}
	return lines
}

// firstMatch returns the groups of the first line that matches, or nil.
func firstMatch(lines []string, pattern lazyPattern) []string {
	for _, line := range lines {
		if groups := pattern().FindStringSubmatch(line); groups != nil {
			return groups
		}
	}
	return nil
}

// at returns the place that a tool means by a name and a line number.
func (r *report) at(name, number string) place {
	line, err := strconv.ParseUint(number, 10, 30) // editors count lines in 31 bits, and typing may add to it
	if err != nil {
		line = 0
	}
	if file := r.locate(name); file != "" && !isInstalled(file) {
		return place{file, int(line)}
	}
	return place{}
}

func (r *report) locate(name string) string {
	var tries []string
	if name = path.Clean(strings.TrimPrefix(name, "file://")); path.IsAbs(name) {
		tries = []string{strings.TrimPrefix(name, r.snapshot.Root()+"/")}
	} else {
		// The tool may have run further down, or know only the end of the path.
		endsSo := filter(r.byName[path.Base(name)], func(file string) bool { return under(file, r.dir) && strings.HasSuffix(file, "/"+name) })
		if tries = []string{path.Join(r.dir, name)}; len(endsSo) == 1 {
			tries = append(tries, endsSo[0])
		}
	}
	if i := slices.IndexFunc(tries, r.has); i >= 0 {
		return tries[i]
	}
	return ""
}

// frame returns the first place in the workspace among lines. The pattern's groups are a name and a line number.
func (r *report) frame(lines []string, pattern lazyPattern) place {
	for _, line := range lines {
		if groups := pattern().FindStringSubmatch(line); groups != nil {
			if at := r.at(groups[1], groups[2]); at.path != "" {
				return at
			}
		}
	}
	return place{}
}

// definition finds a test that failed without naming a line, if only one file that fits defines it.
func (r *report) definition(name string, fits func(file string) bool) place {
	symbols, _ := r.snapshot.Definitions(context.Background(), name)
	if symbols = filter(symbols, func(s index.Symbol) bool { return fits(s.Path) }); len(symbols) == 1 {
		return place{symbols[0].Path, symbols[0].Line}
	}
	return place{}
}
