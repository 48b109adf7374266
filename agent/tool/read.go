package tool

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"jarvis/agent/guard"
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
	"Read a text file as it is now, with the user's unsaved typing and your edits. Each line starts with its number and a tab, which are not part of the file.",
	func(_ context.Context, env Env, a readArguments) (Result, error) {
		name, err := env.Snapshot.Resolve(a.Path)
		if err != nil {
			return Result{}, err
		}
		// Taken first, so that a write in between makes the model read again.
		whole, _ := env.Snapshot.Read(name)
		content, err := env.Snapshot.Open(name)
		if err != nil {
			return Result{}, suggestPath(env.Snapshot, name, err)
		}
		defer content.Close() //nolint:errcheck // only read
		if a.Limit <= 0 {
			a.Limit = defaultReadLines
		}
		page, err := readPage(content, max(a.Offset, 1), a.Limit, env.Limits.ReadChars)
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", name, err)
		}
		return Result{Text: page, Touched: []string{name}, Seen: map[string]string{name: digest(whole)}}, nil
	})

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:8])
}

// readPage numbers count lines from line first. It holds no more than maxChars of the file at once.
func readPage(content io.Reader, first, count, maxChars int) (string, error) {
	lines := bufio.NewReaderSize(content, maxChars)
	var page strings.Builder
	for number := 1; ; number++ {
		line, partial, err := lines.ReadLine()
		switch {
		case errors.Is(err, io.EOF) && number == 1:
			return "(the file is empty)", nil
		case errors.Is(err, io.EOF) && number <= first:
			return "", fmt.Errorf("it has only %d lines; use a smaller offset", number-1)
		case errors.Is(err, io.EOF):
			return page.String(), nil
		case err != nil:
			return "", err
		case text.IsBinary(line):
			return "", errors.New("it is a binary file, and only text can be read")
		case number-first >= count:
			return page.String() + fmt.Sprintf("[more lines follow; go on with offset %d]\n", number), nil
		case number > first && page.Len()+len(line) > maxChars:
			return page.String() + fmt.Sprintf("[cut at [limits].read_chars; go on with offset %d]\n", number), nil
		case number >= first && partial:
			return fmt.Sprintf("%d\t%s\n[this line is cut at [limits].read_chars; go on with offset %d]\n", number, line, number+1), nil
		case number >= first:
			fmt.Fprintf(&page, "%d\t%s\n", number, line)
		}
		for partial && err == nil {
			_, partial, err = lines.ReadLine()
		}
	}
}

// suggestPath adds the likeliest remedy to an error about a missing file.
func suggestPath(snapshot *index.Snapshot, name string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	namesakes := slices.DeleteFunc(snapshot.Paths(""), func(p string) bool { return !strings.EqualFold(path.Base(p), path.Base(name)) })
	if len(namesakes) == 0 {
		return fmt.Errorf("%s does not exist; find the right path with fs.list", name)
	}
	return fmt.Errorf("%s does not exist; did you mean %s?", name, strings.Join(namesakes[:min(len(namesakes), 5)], " or "))
}

type listArguments struct {
	Path string `json:"path,omitempty" jsonschema:"a folder; default the root"`
	Glob string `json:"glob,omitempty" jsonschema:"such as *.go or api/**/*.ts"`
}

var fsList = define("fs.list", guard.Reads,
	"List a folder's entries or, given a glob, the matching files at any depth below it. Ignored files are left out.",
	func(_ context.Context, env Env, a listArguments) (Result, error) {
		dir, err := env.Snapshot.Resolve(a.Path)
		if err != nil {
			return Result{}, err
		}
		selects, err := index.Glob(a.Glob, dir)
		if err != nil {
			return Result{}, err
		}
		paths := env.Snapshot.Entries(dir)
		if a.Glob != "" {
			paths = slices.DeleteFunc(env.Snapshot.Paths(dir), func(p string) bool { return !selects(p) })
		}
		result := list(paths, "No files: the folder is missing, empty or ignored, or the glob matches none.", "name a subfolder or a narrower glob", func(p string) string { return p })
		result.Touched = []string{dir + "/"}
		return result, nil
	})
