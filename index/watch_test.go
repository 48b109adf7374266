package index_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jarvis/index"
	. "jarvis/index/testkit"
)

func TestIgnoredFoldersAreNotWatched(t *testing.T) {
	dir := Dir(t, "-- .gitignore --\nnode_modules/\n-- src/a.py --\n")
	w := open(t, dir)
	sync(t, w)
	for i := range 5000 {
		Check(t, os.MkdirAll(filepath.Join(dir, "node_modules", fmt.Sprint(i)), 0o777))
	}
	Equal(t, sync(t, w).Status().Watches, 2)
	Equal(t, sync(t, open(t, dir)).Status().Watches, 2)
}

func TestAnswersStayRightWithoutAWatcher(t *testing.T) {
	dir := Dir(t, "")
	notAFolder := filepath.Join(Dir(t, "-- file --\n"), "file")
	w, err := index.Open(dir, index.Options{StateDir: notAFolder, Limits: index.DefaultLimits})
	Check(t, err)
	defer w.Close()
	for i := range 50 {
		name := fmt.Sprintf("f%02d", i)
		Write(t, dir, "a/b.py", "def "+name+"(): pass\n")
		Equal(t, definitions(t, sync(t, w), name), []string{"a/b.py:1"})
	}
	// A sweep that finds nothing new must not wake those who wait for a change.
	before := sync(t, w)
	Equal(t, sync(t, w) == before, true)
	Contains(t, strings.Join(before.Status().Problems, "\n"), "cannot be watched", "each query checks every file", "jarvis stop")
}

func TestABranchSwitchOfTwelveThousandFiles(t *testing.T) {
	dir := Dir(t, "")
	rewrite := func(content string) {
		for i := range 12_000 {
			Write(t, dir, fmt.Sprintf("%d/%d.txt", i%40, i), content)
		}
	}
	rewrite("old\n")
	w := open(t, dir)
	complete(t, w)
	rewrite("new\n")
	Check(t, os.Rename(filepath.Join(dir, "7"), filepath.Join(dir, "seven")))
	s := sync(t, w)
	for pattern, want := range map[string]int{"old": 0, "new": 12_000} {
		matches, _, err := s.Grep(t.Context(), index.Search{Pattern: pattern})
		Check(t, err)
		Equal(t, len(matches), want)
	}
	Equal(t, s.Paths(""), sync(t, open(t, dir)).Paths(""))
}

func TestABusyLogHoldsNothingUp(t *testing.T) {
	dir := Dir(t, "-- app.log --\n")
	w := open(t, dir)
	complete(t, w)
	log, err := os.OpenFile(filepath.Join(dir, "app.log"), os.O_APPEND|os.O_WRONLY, 0)
	Check(t, err)
	defer func() { Check(t, log.Close()) }()
	for i := range 100 {
		_, err := fmt.Fprintln(log, "request", i)
		Check(t, err)
		Write(t, dir, "a.py", fmt.Sprintf("v%d = 1\n", i))
		Equal(t, definitions(t, sync(t, w), fmt.Sprint("v", i)), []string{"a.py:1"})
	}
	matches, _, err := sync(t, w).Grep(t.Context(), index.Search{Pattern: "request 99"})
	Check(t, err)
	Equal(t, matches, []index.Match{{Path: "app.log", Line: 100, Text: "request 99"}})
}

func TestTheCacheIsOnlyEverAShortcut(t *testing.T) {
	dir, cache := Dir(t, "-- a.py --\nkept = 1\n-- b.py --\nbefore = 1\n-- c.txt --\n"), filepath.Join(t.TempDir(), "cache")
	run := func(version string) (answers []string, rewritten bool) {
		before, _ := os.Stat(cache)
		w, err := index.Open(dir, index.Options{StateDir: t.TempDir(), Limits: index.DefaultLimits, CacheFile: cache, CacheVersion: version})
		Check(t, err)
		s := complete(t, w)
		for _, name := range []string{"kept", "before", "after_"} {
			answers = append(answers, strings.Join(definitions(t, s, name), " "))
		}
		w.Close()
		after, err := os.Stat(cache)
		Check(t, err)
		return answers, before == nil || !os.SameFile(before, after)
	}
	expect := func(version string, want []string, parsed bool) {
		t.Helper()
		answers, rewritten := run(version)
		Equal(t, answers, want)
		Equal(t, rewritten, parsed) // it is written only if something had to be learnt
	}
	expect("1", []string{"a.py:1", "b.py:1", ""}, true)
	expect("1", []string{"a.py:1", "b.py:1", ""}, false)

	Write(t, dir, "b.py", "after_ = 1\n")
	changed := []string{"a.py:1", "", "b.py:1"}
	expect("1", changed, true)
	expect("2", changed, true)
	whole := Read(t, "", cache)
	for _, damaged := range []string{"", whole[:len(whole)/2], strings.Replace(whole, "kept", "kEpt", 1)} {
		Write(t, "", cache, damaged)
		expect("2", changed, true)
	}
}
