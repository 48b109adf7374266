package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"jarvis/agent/draft"
	"jarvis/index/text"
)

const benchHunks = 50

// measureDrafts times the merging itself, in this process, on real Go code and on the worst case for a diff.
func measureDrafts(s *site, table *report, r time.Duration) {
	var code []string
	for _, name := range must(filepath.Glob(filepath.Join(s.root, "runtime/*.go"))) {
		code = append(code, text.Lines(string(must(os.ReadFile(name))))...)
	}
	table.time("Rebase 50 hunks in 5,000 lines after a keystroke", keystrokeTime(code[:5000]), "R / 50", r/50)
	measureMerge(s, table, "100,000 lines of code", code[:100_000])
	measureMerge(s, table, "one line repeated 100,000 times", slices.Repeat([]string{"x = 1\n"}, 100_000))
}

// edited rewrites benchHunks evenly spaced lines, the first at an offset.
func edited(lines []string, offset int, mark string) draft.Content {
	lines = slices.Clone(lines)
	for at := offset; at < len(lines); at += len(lines) / benchHunks {
		lines[at] = fmt.Sprintf("// %s %d\n", mark, at)
	}
	return joined(lines)
}

func joined(lines []string) draft.Content { return draft.Content{Text: strings.Join(lines, "")} }

// keystrokeTime types all over the file, and keeps what it typed, so later rebases have more to merge.
func keystrokeTime(lines []string) time.Duration {
	pending, typed := draft.Change("f", joined(lines), edited(lines, 10, "agent")), slices.Clone(lines)
	return median(101, func(run int) time.Duration {
		at := run * 1237 % len(typed)
		typed[at] = "k" + typed[at]
		current := joined(typed)
		return timed(func() {
			if left := len(pending.Rebase(current).Hunks); left != benchHunks {
				check(fmt.Errorf("%d hunks are left after a keystroke", left))
			}
		})
	})
}

// measureMerge diffs 50 edits and merges them with 50 others, as `git merge-file` does.
func measureMerge(s *site, table *report, name string, lines []string) {
	base, ours, theirs := joined(lines), edited(lines, 10, "agent"), edited(lines, 1000, "user")
	files := []string{"merge-file", "--stdout"}
	for i, content := range []draft.Content{theirs, base, ours} {
		files = append(files, filepath.Join(s.root, "..", fmt.Sprint("side", i)))
		check(os.WriteFile(files[len(files)-1], content.Bytes(), 0o600))
	}
	var got, want string
	peer := medianOf(5, func() { want = s.run("agent", "git", files...) })
	took := medianOf(5, func() { got = draft.Change("f", base, ours).Rebase(theirs).Proposed().Text })
	if got != want {
		check(fmt.Errorf("merging %s gave another text than git", name))
	}
	table.time("Diff and merge "+name, took, "3 times `git merge-file`", 3*peer)
}
