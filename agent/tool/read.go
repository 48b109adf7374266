package tool

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jarvis/agent/guard"
	"jarvis/agent/internal/lazy"
	"jarvis/agent/internal/propose"
	"jarvis/agent/skill"
	"jarvis/index"
	"jarvis/index/text"
)

const defaultReadLines = 2000

type readArguments struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty" jsonschema:"first line, from 1"`
	Limit  int    `json:"limit,omitempty" jsonschema:"number of lines; default 2000"`
}

var fsRead = define("fs.read", guard.Reads,
	"Read a text file as it is now, with the user's unsaved typing and your edits. Each line starts with its number and a tab, which are not part of the file. Outside the workspace it reads only the sources of dependencies, skills and saved output.",
	func(_ context.Context, env Env, a readArguments) (Result, error) {
		if a.Offset = max(a.Offset, 1); a.Limit <= 0 {
			a.Limit = defaultReadLines
		}
		name, err := env.resolve(a.Path)
		if errors.Is(err, index.ErrOutside) {
			return readOutside(env, a, err)
		} else if err != nil {
			return Result{}, err
		}
		// Taken first, so that a write in between makes the model read again.
		whole, _ := env.Snapshot.Read(name)
		content, err := env.Snapshot.Open(name)
		if err != nil {
			return Result{}, suggestPath(env.Snapshot, name, err)
		}
		defer content.Close() //nolint:errcheck // only read
		p, err := readPage(content, a.Offset, a.Limit, env.Limits.ReadChars)
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", name, err)
		}
		return Result{
			Text: p.text, Touched: []string{name},
			Read: map[string]string{name: whole}, Seen: map[string]string{name: seenAfter(env.Seen[name], whole, p)},
		}, nil
	})

var dependencySource = lazy.Pattern(`^/usr/(local/)?include/|/((usr/local|usr/lib|usr/share|sdk)/go[^/]*/src|go/[^/]+/libexec/src|pkg/mod|site-packages|dist-packages|lib/python3[.0-9]*|node_modules|\.cargo/(registry|git)|rustlib/src)/`)

// readOutside reads the little that is open outside the workspace. For all else it returns refusal.
func readOutside(env Env, a readArguments, refusal error) (Result, error) {
	name := a.Path
	if !filepath.IsAbs(name) {
		name = filepath.Join(env.Snapshot.Root(), name)
	}
	path, err := filepath.EvalSymlinks(name)
	outputs, _ := filepath.EvalSymlinks(env.Outputs)
	inSkill := slices.ContainsFunc(env.Skills, func(s skill.Skill) bool { return strings.HasPrefix(path, s.Dir+"/") })
	if err != nil || filepath.Dir(path) != outputs && !inSkill && !dependencySource().MatchString(path) {
		return Result{}, refusal
	}
	if err := env.Policy.CheckOpen(path); err != nil {
		return Result{}, err
	}
	content, err := index.OpenText(filepath.Split(path))
	if err != nil {
		return Result{}, err
	}
	defer content.Close() //nolint:errcheck // only read
	p, err := readPage(content, a.Offset, a.Limit, env.Limits.ReadChars)
	return Result{Text: p.text}, err
}

// A page is some numbered lines of a file.
type page struct {
	text        string
	first, last int  // of the lines that it has whole
	final       bool // the file ends there
}

// readPage numbers count lines from line first. It holds no more than maxChars of the file at once.
func readPage(content io.Reader, first, count, maxChars int) (page, error) {
	lines := bufio.NewReaderSize(content, maxChars)
	var out strings.Builder
	for number := 1; ; number++ {
		upTo := func(note string) page { return page{out.String() + note, first, number - 1, note == ""} }
		line, partial, err := lines.ReadLine()
		switch {
		case errors.Is(err, io.EOF) && number == 1:
			return page{text: "(the file is empty)", final: true}, nil
		case errors.Is(err, io.EOF) && number <= first:
			return page{}, fmt.Errorf("it has only %d lines; use a smaller offset", number-1)
		case errors.Is(err, io.EOF):
			return upTo(""), nil
		case err != nil:
			return page{}, err
		case text.IsBinary(line):
			return page{}, errors.New("it is a binary file, and only text can be read")
		case number-first >= count:
			return upTo(fmt.Sprintf("[more lines follow; go on with offset %d]\n", number)), nil
		case number > first && out.Len()+len(line) > maxChars:
			return upTo(fmt.Sprintf("[cut at [limits].read_chars; go on with offset %d]\n", number)), nil
		case number >= first && partial:
			return upTo(fmt.Sprintf("%d\t%s\n[this line is cut at [limits].read_chars; go on with offset %d]\n", number, line, number+1)), nil
		case number >= first:
			fmt.Fprintf(&out, "%d\t%s\n", number, line)
		}
		for partial && err == nil {
			_, partial, err = lines.ReadLine()
		}
	}
}

// suggestPath adds the likeliest remedy to an error about a missing file.
func suggestPath(snapshot *index.Snapshot, name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return propose.Missing(snapshot, name)
	} else if info, _ := os.Stat(filepath.Join(snapshot.Root(), name)); info != nil && info.IsDir() {
		return fmt.Errorf("%w; call fs_list to see its files, then read one", err)
	}
	return err
}
