//go:build locate

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jarvis/index"
	"jarvis/index/rank"
	. "jarvis/index/testkit"
)

// A locateTask is a real change: its description, and the files that it touched.
type locateTask struct {
	Corpus, Commit, Query string
	Files                 []string
}

// TestLocate measures how often all of a task's files are among the first results.
// LOCATE_REPOS is a folder of git repositories, each named owner+name. They are only read.
func TestLocate(t *testing.T) {
	repos := os.Getenv("LOCATE_REPOS")
	if repos == "" {
		t.Skip("LOCATE_REPOS is unset; set it to a folder with a clone of each corpus, named owner+name")
	}
	for _, set := range []struct {
		file string
		goal float64 // percent, at five
	}{{"commits.jsonl", 85}, {"issues.jsonl", 70}} {
		t.Run(set.file, func(t *testing.T) {
			byCorpus := readLocateTasks(t, filepath.Join(cmp.Or(os.Getenv("LOCATE_TASKS"), "../../../shared/locate"), set.file))
			var all depths
			for _, corpus := range slices.Sorted(maps.Keys(byCorpus)) {
				found := locateAll(t, gitDirOf(t, repos, corpus), byCorpus[corpus])
				t.Logf("%-28s %v", corpus, found)
				all = append(all, found...)
			}
			t.Logf("%-28s %v", "all", all)
			if share := all.within(5); share < set.goal {
				t.Errorf("%.1f%% of tasks have all their files in the first five; the goal is %.0f%%", share, set.goal)
			}
		})
	}
}

func readLocateTasks(t *testing.T, file string) map[string][]locateTask {
	byCorpus := map[string][]locateTask{}
	for decoder := json.NewDecoder(strings.NewReader(Read(t, "", file))); decoder.More(); {
		var task locateTask
		Check(t, decoder.Decode(&task))
		byCorpus[task.Corpus] = append(byCorpus[task.Corpus], task)
	}
	if len(byCorpus) == 0 {
		t.Fatalf("%s has no tasks", file)
	}
	return byCorpus
}

// gitDirOf finds a corpus's git directory, whether the repository is bare or not.
func gitDirOf(t *testing.T, repos, corpus string) string {
	home, err := filepath.Abs(filepath.Join(repos, strings.ReplaceAll(corpus, "/", "+")))
	Check(t, err)
	for _, dir := range []string{".git", ".", "repo/.git", "repo"} {
		if _, err := os.Stat(filepath.Join(home, dir, "HEAD")); err == nil {
			return filepath.Join(home, dir)
		}
	}
	t.Fatalf("%s is not a git repository; clone %s there", home, corpus)
	return ""
}

// locateAll asks one workspace, so that files which two commits share are parsed once.
func locateAll(t *testing.T, gitDir string, tasks []locateTask) (found depths) {
	root := Dir(t, "")
	Git(t, root, "init", "-q")
	Write(t, root, ".git/objects/info/alternates", filepath.Join(gitDir, "objects")+"\n")
	workspace, err := index.Open(root, index.Options{StateDir: t.TempDir(), Limits: index.DefaultLimits})
	Check(t, err)
	defer workspace.Close()
	for i, task := range tasks {
		if i == 0 || task.Commit != tasks[i-1].Commit {
			Git(t, root, "read-tree", "--reset", "-u", task.Commit)
		}
		snapshot, err := workspace.Sync(t.Context())
		Check(t, err)
		hits, err := snapshot.Locate(t.Context(), task.Query, deepest)
		Check(t, err)
		found = append(found, depthOf(task.Files, hits))
	}
	return found
}

const deepest = 10

// depthOf returns how many hits it takes to have all the files, or more than deepest.
func depthOf(files []string, hits []rank.Hit) (depth int) {
	for _, file := range files {
		at := slices.IndexFunc(hits, func(h rank.Hit) bool { return h.Path == file })
		if at < 0 {
			return deepest + 1
		}
		depth = max(depth, at+1)
	}
	return depth
}

// depths holds the depth of each task.
type depths []int

// within returns the percentage of tasks that need at most k hits.
func (d depths) within(k int) float64 {
	met := slices.DeleteFunc(slices.Clone(d), func(depth int) bool { return depth > k })
	return 100 * float64(len(met)) / float64(len(d))
}

func (d depths) String() string {
	return fmt.Sprintf("%3d tasks: %4.1f%% at 1, %4.1f%% at 5, %4.1f%% at 10", len(d), d.within(1), d.within(5), d.within(deepest))
}
