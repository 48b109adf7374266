package prompt

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"jarvis/agent/internal/lazy"
	"jarvis/index"
	"jarvis/index/text"
)

// A Mention is a file, or a symbol in one, that a prompt names as @PATH, @PATH#NAME or @"PATH WITH SPACES".
type Mention struct {
	Path   string
	Symbol string // qualified
	Kind   string
}

// String writes it as a prompt has it.
func (m Mention) String() string {
	written := m.Path
	if m.Symbol != "" {
		written += "#" + m.Symbol
	}
	if !slices.Equal(mentionsIn("@"+written), []string{written}) { // it has a space, or ends as a sentence does
		return `@"` + written + `"`
	}
	return "@" + written
}

// Complete returns the files and symbols whose names have a query in them, the closest first.
func Complete(ctx context.Context, snapshot *index.Snapshot, query string, limit int, closed func(path string) bool) ([]Mention, error) {
	var symbols []Mention
	if query != "" && !strings.Contains(query, "/") {
		found, err := snapshot.Symbols(ctx, query, limit)
		if err != nil {
			return nil, err
		}
		for _, s := range found {
			symbols = append(symbols, Mention{s.Path, s.Qualified(), fmt.Sprint(s.Kind)})
		}
	}
	// Names that start with the query come first, then names that have it, then folders that do.
	var files [3][]Mention
	query = strings.ToLower(query)
	for _, file := range snapshot.Paths("") {
		if lower := strings.ToLower(file); strings.Contains(lower, query) {
			closeness := 2
			if at := strings.Index(path.Base(lower), query); at >= 0 {
				closeness = min(at, 1)
			}
			files[closeness] = append(files[closeness], Mention{Path: file, Kind: "file"})
		}
	}
	for _, some := range files {
		slices.SortStableFunc(some, func(a, b Mention) int { return len(a.Path) - len(b.Path) })
	}
	first := min(len(files[0]), max(limit/2, limit-len(symbols)))
	all := slices.DeleteFunc(slices.Concat(files[0][:first], symbols, files[0][first:], files[1], files[2]), func(m Mention) bool { return closed(m.Path) })
	return all[:min(len(all), limit)], nil
}

var mentioned = lazy.Pattern(`(?:^|[^\w@.])@(?:"([^"\n]+)"|(\S+))`)

const maxMentions, maxMentionsBytes = 20, 48 << 10

func mentionsIn(said string) (all []string) {
	for _, match := range mentioned().FindAllStringSubmatch(said, 10*maxMentions) {
		all = append(all, match[1]+strings.TrimRight(match[2], ".,;:!?)]'`。，"))
	}
	return all
}

// cutSymbol leaves the # of a folder such as C# alone.
func cutSymbol(written string) (name, symbol string) {
	dir, base := path.Split(written)
	base, symbol, _ = strings.Cut(base, "#")
	return dir + base, symbol
}

// Mentioned returns the names of what may be files.
func Mentioned(said string) (names []string) {
	for _, written := range mentionsIn(said) {
		name, _ := cutSymbol(written)
		names = append(names, name)
	}
	return names
}

// Mentions quotes what a prompt mentions, and returns those files. What is no file, such as @param, is passed over.
func Mentions(snapshot *index.Snapshot, said string, closed func(path string) bool) (quoted string, paths []string) {
	seen := map[string]bool{}
	for _, written := range mentionsIn(said) {
		name, symbol := cutSymbol(written)
		file, err := snapshot.Resolve(name)
		if err != nil || seen[written] || len(seen) == maxMentions || !snapshot.Lists(file) || closed(file) {
			continue
		}
		content, err := snapshot.Read(file)
		if seen[written] = true; err != nil || text.IsBinary([]byte(content)) {
			continue
		}
		lines := text.Lines(content)
		first, last := 1, len(lines)
		outline, _ := snapshot.Outline(file)
		if at := slices.IndexFunc(outline, func(s index.Symbol) bool { return s.Qualified() == symbol || s.Name == symbol }); at >= 0 {
			first, last = outline[at].FirstLine, outline[at].LastLine
		}
		whole := text.Number(lines, first, last)
		shown := text.Prefix(whole, max(min(maxSelectionBytes, maxMentionsBytes-len(quoted)), 0))
		if len(shown) < len(whole) {
			shown += "\n[cut; fs_read gives the rest]\n"
		}
		quoted, paths = quoted+fmt.Sprintf("\nThe prompt mentions %s:\n%s", written, shown), append(paths, file)
	}
	return quoted, paths
}
