package edit

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/sourcegraph/go-diff/diff"

	"jarvis/agent/internal/lazy"
	"jarvis/index/text"
)

// names returns the file's path before and after, or "" where it does not exist.
func (s *section) names() (from, to string) {
	from = cmp.Or(s.detail("rename from "), s.detail("copy from "))
	to = cmp.Or(s.detail("rename to "), s.detail("copy to "))
	if from != "" && to != "" {
		return unquote(from), unquote(to)
	}
	git := gitNames(strings.TrimPrefix(s.gitLine, gitHeader))
	named := git
	if s.oldLine != "" {
		named = parseNames(tidyName(s.oldLine) + "\n" + tidyName(s.newLine) + "\n")
	}
	created := named.OrigName == noFile || isEpoch(named.OrigTime) || s.detail("new file mode ") != ""
	deleted := named.NewName == noFile || isEpoch(named.NewTime) || s.detail("deleted file mode ") != ""
	from, to = named.OrigName, named.NewName
	switch {
	case from == "" || to == "":
		return "", ""
	case from == noFile && to == git.NewName:
		from = git.OrigName
	case to == noFile && from == git.OrigName:
		to = git.NewName
	}
	from, to = withoutPrefixes(from, to, named.OrigTime != nil, s.gitLine != "")
	switch {
	case from == "" || to == "" || created && deleted:
		return "", ""
	case created:
		return "", to
	case deleted:
		return from, ""
	}
	return from, to
}

// withoutPrefixes takes off what tells the two sides apart. Plain diff, which is the one
// that writes times, never renames: it compares a file with its copy, or two trees.
func withoutPrefixes(from, to string, timed, fromGit bool) (string, string) {
	fromTree, fromRest, _ := strings.Cut(from, "/")
	toTree, toRest, _ := strings.Cut(to, "/")
	switch {
	case from == to:
		return from, to
	case fromRest != "" && fromRest == toRest && (timed || fromGit || len(fromTree) == 1 && len(toTree) == 1):
		return fromRest, toRest
	}
	from, to = strings.TrimPrefix(from, "a/"), strings.TrimPrefix(to, "b/")
	switch {
	case from == noFile || to == noFile:
		return from, to
	case timed && strings.HasPrefix(to, from):
		return from, from
	case timed || from == to+".orig":
		return to, to
	}
	return from, to
}

// gitNames splits the two names after "diff --git". They may hold spaces, but short
// of a rename, which has lines of its own, they differ only in their first folder.
func gitNames(both string) diff.FileDiff {
	const longestLine = 16 << 10 // no path is so long, and each space costs a search
	for i, r := range text.Prefix(both, longestLine) {
		if r != ' ' {
			continue
		}
		from, to := unquote(both[:i]), unquote(both[i+1:])
		_, fromRest, _ := strings.Cut(from, "/")
		_, toRest, _ := strings.Cut(to, "/")
		if from == to || fromRest != "" && fromRest == toRest {
			return diff.FileDiff{OrigName: from, NewName: to}
		}
	}
	return diff.FileDiff{}
}

func parseNames(header string) diff.FileDiff {
	files, err := diff.ParseMultiFileDiff([]byte(header))
	if err != nil || len(files) != 1 {
		return diff.FileDiff{}
	}
	return *files[0]
}

var timestamp = lazy.Pattern(`\s+(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?(?: [-+]\d{4})?)$`)

// tidyName leaves after a name only a time, in the form that go-diff reads.
func tidyName(line string) string {
	name, _, _ := strings.Cut(timestamp().ReplaceAllString(line, ""), "\t")
	if found := timestamp().FindStringSubmatch(line); found != nil {
		return name + "\t" + found[1]
	}
	return name
}

// isEpoch recognises how diff -N marks a file that does not exist.
func isEpoch(t *time.Time) bool { return t != nil && t.Unix() == 0 }

func unquote(name string) string {
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}
