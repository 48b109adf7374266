package index

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"jarvis/index/search"
	"jarvis/index/text"
)

// A Search asks for the lines that match a pattern.
type Search struct {
	Pattern    string
	Literal    bool
	IgnoreCase bool
	Under      string // a file or folder; "" is the whole workspace
	Glob       string // see Glob
}

// A Match is one matching line.
type Match struct {
	Path string
	Line int
	Text string
}

// Grep returns the matching lines in path and line order. It skips binary
// files, and hidden ones unless Under or Glob names them.
func (s *Snapshot) Grep(ctx context.Context, query Search) ([]Match, error) {
	pattern, err := search.Compile(query.Pattern, query.Literal, query.IgnoreCase)
	if err != nil {
		return nil, err
	}
	selects, err := Glob(query.Glob)
	if err != nil {
		return nil, err
	}
	namesHidden := isHidden(strings.TrimPrefix(query.Glob, "./"))
	var files []*file
	for f := range s.files() {
		if under(f.path, query.Under) && selects(f.path) && (namesHidden || !isHidden(f.path[len(query.Under):])) {
			files = append(files, f)
		}
	}
	return gather(ctx, files, func(f *file) []Match {
		content, err := s.workspace.content(f, s.workspace.limits.SearchedBytes)
		if err != nil || text.IsBinary(content) {
			return nil
		}
		var matches []Match
		for number, line := range pattern.Lines(content) {
			matches = append(matches, Match{f.path, number, string(line)})
		}
		return matches
	})
}

func isHidden(path string) bool {
	return strings.HasPrefix(path, ".") || strings.Contains(path, "/.")
}

// Glob compiles a filter on paths. A glob with no slash is matched against the
// file's name, a leading ! excludes, and the empty glob selects everything.
func Glob(glob string) (func(path string) bool, error) {
	pattern, excludes := strings.CutPrefix(glob, "!")
	if !doublestar.ValidatePattern(pattern) {
		return nil, fmt.Errorf("the glob %q is malformed; close each [ and {, or put a backslash before it", glob)
	}
	anywhere := !strings.Contains(pattern, "/")
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	return func(name string) bool {
		if anywhere {
			name = path.Base(name)
		}
		return glob == "" || doublestar.MatchUnvalidated(pattern, name) != excludes
	}, nil
}
