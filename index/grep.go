package index

import (
	"context"
	"fmt"
	"strings"

	"jarvis/index/internal/search"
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

// Grep returns the matching lines in path and line order, and the text files that were
// too large to search. It skips binary files, and hidden ones unless Under or Glob names them.
func (s *Snapshot) Grep(ctx context.Context, query Search) (matches []Match, skipped []string, err error) {
	pattern, err := search.Compile(query.Pattern, query.Literal, query.IgnoreCase)
	if err != nil {
		return nil, nil, err
	}
	selects, err := Glob(query.Glob, query.Under)
	if err != nil {
		return nil, nil, err
	}
	namesHidden := isHidden(strings.TrimPrefix(query.Glob, "./"))
	files := s.narrowed(func(c *catalog) []int32 { return c.text.Select(pattern.Bits()...) }, func(f *file) bool {
		if d := f.digest.Load(); d != nil && !d.unread && (d.filter == nil || !pattern.MayMatch(d.filter)) {
			return false
		}
		return under(f.path, query.Under) && selects(f.path) && (namesHidden || !isHidden(f.path[len(query.Under):]))
	})
	if _, isFolder := s.folder(query.Under); !isFolder && s.listed(query.Under) == nil {
		// A file that is named is searched although it is ignored.
		if _, err := s.Read(query.Under); err != nil {
			return nil, nil, fmt.Errorf("%w; name a file, or a folder that is not ignored", err)
		}
		files = []*file{s.lookup(query.Under)}
	}
	limit := s.workspace.limits.SearchedBytes
	matches = gather(ctx, s, files, func(f *file) (found []Match) {
		s.workspace.look(f, limit, func(content []byte) {
			if d := f.digest.Load(); d != nil && d.filter != nil || !text.IsBinary(content) {
				for number, line := range pattern.Lines(content) {
					found = append(found, Match{f.path, number, string(line)})
				}
			}
		})
		return found
	})
	for _, f := range files {
		if f.size() > limit && s.workspace.startsAsText(f) {
			skipped = append(skipped, f.path)
		}
	}
	return matches, skipped, ctx.Err()
}

func isHidden(path string) bool {
	return strings.HasPrefix(path, ".") || strings.Contains(path, "/.")
}
