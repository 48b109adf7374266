//go:build locate

package learn_test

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

	"jarvis/agent/event"
	"jarvis/agent/learn"
	"jarvis/agent/model"
	"jarvis/agent/model/embedding"
	"jarvis/daemon/store"
	. "jarvis/index/testkit"
)

// A commit is a real change. Those of one corpus are in the order in which they were merged.
type commit struct {
	ID, Corpus, Query string
	Files             []string
}

// A trial is one commit as a new task, with all earlier ones as experience.
type trial struct {
	likeness map[string][2]float64
	related  map[string]bool // those that share a file with it
}

// TestRecall measures how often what is recalled shares a file with the task.
// RECALL_URL and RECALL_MODEL name an OpenAI-compatible embedding server.
func TestRecall(t *testing.T) {
	endpoint := model.Endpoint{BaseURL: os.Getenv("RECALL_URL"), Model: os.Getenv("RECALL_MODEL")}
	if endpoint.BaseURL == "" {
		t.Skip("RECALL_URL is unset; set it and RECALL_MODEL to a server with all-MiniLM-L6-v2")
	}
	byCorpus := map[string][]commit{}
	for line := range strings.Lines(Read(t, "", filepath.Join(cmp.Or(os.Getenv("LOCATE_TASKS"), "../../../shared/locate"), "commits.jsonl"))) {
		var c commit
		Check(t, json.Unmarshal([]byte(line), &c))
		byCorpus[c.Corpus] = append(byCorpus[c.Corpus], c)
	}
	var own, foreign []trial
	for corpus, commits := range byCorpus {
		others := maps.Clone(byCorpus)
		delete(others, corpus)
		inOrder, strangers := try(t, learn.Settings{Embedder: embedding.Embedder{Endpoint: endpoint}}, commits, slices.Concat(slices.Collect(maps.Values(others))...))
		own, foreign = append(own, inOrder...), append(foreign, strangers...)
	}
	ways := map[string]way{"words": func(w, _ float64) float64 { return w }, "vectors": func(_, v float64) float64 { return v }, "both": learn.Blend}
	t.Log("by | least likeness | tasks that recall | with one that shares a file | with none that does | recalled | that share a file | foreign tasks that recall")
	for _, name := range slices.Sorted(maps.Keys(ways)) {
		for _, least := range []float64{0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.55, 0.6, 0.7} {
			t.Logf("%s | %.2f | %s | %d of %d", name, least, score(own, ways[name], least), score(foreign, ways[name], least).recalling, len(foreign))
		}
	}
	chance, pairs, possible := 0.0, 0, 0
	for _, trial := range own {
		chance, pairs, possible = chance+float64(len(trial.related)), pairs+len(trial.likeness), possible+min(len(trial.related), 1)
	}
	chance /= float64(pairs)
	t.Logf("of %d tasks, %d share a file with an earlier one; %.0f%% of all pairs do", len(own), possible, 100*chance)
	for _, name := range []string{"words", "both"} {
		if got := score(own, ways[name], learn.Alike); float64(got.right) < 2*chance*float64(got.recalled) || got.recalled == 0 {
			t.Errorf("by %s, the defaults are not twice as good as chance: %s", name, got)
		}
	}
}

// try takes a corpus's commits in order, and then other corpora's against all of it.
func try(t *testing.T, s learn.Settings, commits, strangers []commit) (inOrder, foreign []trial) {
	stored, err := store.Open(t.Context(), store.Options{URL: "sqlite::memory:", Root: t.TempDir()})
	Check(t, err)
	defer func() { Check(t, stored.Close()) }()
	library := learn.NewLibrary(stored)
	for i, c := range slices.Concat(commits, strangers) {
		likeness, err := library.Likeness(t.Context(), s, c.Query)
		Check(t, err)
		now := trial{likeness, map[string]bool{}}
		if i >= len(commits) {
			foreign = append(foreign, now)
			continue
		}
		for _, earlier := range commits[:i] {
			if slices.ContainsFunc(earlier.Files, func(file string) bool { return slices.Contains(c.Files, file) }) {
				now.related[earlier.ID] = true
			}
		}
		inOrder = append(inOrder, now)
		Check(t, stored.ChangeMemory(t.Context(), c.ID, func(m *learn.Memory) { m.Kind, m.Record.Task = event.Experience, c.Query }))
		_, err = library.Embed(t.Context(), s)
		Check(t, err)
	}
	return inOrder, foreign
}

type tally struct{ recalling, helped, recalled, right int }

func (t tally) String() string {
	return fmt.Sprintf("%d | %d | %d | %d | %d (%.0f%%)", t.recalling, t.helped, t.recalling-t.helped, t.recalled, t.right, 100*float64(t.right)/float64(max(t.recalled, 1)))
}

// A way makes one likeness of those by words and by vectors.
type way func(words, vectors float64) float64

func score(trials []trial, by way, least float64) (total tally) {
	for _, trial := range trials {
		of := func(id string) float64 { return by(trial.likeness[id][0], trial.likeness[id][1]) }
		ids := slices.DeleteFunc(slices.Sorted(maps.Keys(trial.likeness)), func(id string) bool { return of(id) < least })
		slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(of(b), of(a)) })
		ids = ids[:min(len(ids), learn.MaxRecalled)]
		recalled := len(ids)
		right := len(slices.DeleteFunc(ids, func(id string) bool { return !trial.related[id] }))
		total = tally{total.recalling + min(recalled, 1), total.helped + min(right, 1), total.recalled + recalled, total.right + right}
	}
	return total
}
