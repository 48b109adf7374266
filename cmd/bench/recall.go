package main

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/learn"
	"jarvis/agent/model/modeltest"
	"jarvis/daemon/store"
	"jarvis/lsp/wire"
)

const experiences, dimensions = 10_000, 384

// measureRecall asks among many experiences, whose tasks are comments from the tree and are tied to their files.
// With vectors, the time includes the scripted embedding call.
func measureRecall(s *site, table *report, r time.Duration) {
	s.stop()
	tasks, files := s.comments(experiences)
	url := "sqlite://" + filepath.Join(filepath.Dir(s.root), "memories.db")
	stored := must(store.Open(s.ctx, store.Options{URL: url, Root: must(filepath.EvalSymlinks(s.root))}))
	for i, task := range tasks {
		check(stored.ChangeMemory(s.ctx, fmt.Sprint("m", i), func(m *learn.Memory) {
			m.Kind, m.Text, m.Anchors = event.Experience, task, []learn.Anchor{{Path: files[i]}}
			m.Record = learn.Record{Task: task, Outcome: learn.Accepted, Files: files[i : i+1], Steps: slices.Repeat([]string{"fs.read " + files[i]}, 8)}
			m.Vector = learn.VectorOf("scripted", scatter(task))
		}))
	}
	check(stored.Close())

	model := modeltest.Serve()
	defer model.Close()
	model.Embed(scatter)
	usual, settings := s.env, filepath.Join(filepath.Dir(s.root), "recall.toml")
	defer func() { s.stop(); s.env = usual }()
	s.env = slices.Concat(s.env, model.Env(), []string{"JARVIS_DB_URL=" + url, "JARVIS_CONFIG=" + settings})
	for _, way := range []struct{ name, setting string }{{"words", ""}, {"words and vectors", "embedding_model = 'scripted'"}} {
		check(os.WriteFile(settings, []byte("[learning]\n"+way.setting), 0o600))
		s.awaitIndex()
		open := s.connect()
		table.time("Recall among 10,000 experiences, by "+way.name, median(31, func(i int) time.Duration {
			began := time.Now()
			if got := ask(open, wire.MemoryRecall, wire.RecallParams{Task: tasks[i*300]}); len(got.Items) == 0 || got.Note != "" {
				check(fmt.Errorf("recall failed for %q: %s", tasks[i*300], got.Note))
			}
			return time.Since(began)
		}), "R / 2", r/2)
		open.Close()
	}
}

// comments returns so many comments of two to six lines, each with its file.
func (s *site) comments(n int) (comments, files []string) {
	pattern := regexp.MustCompile(`(?m)\n\n((?:// [A-Za-z].{40,}\n){2,6})`)
	check(fs.WalkDir(os.DirFS(s.root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") || len(comments) >= n {
			return err
		}
		for _, found := range pattern.FindAllSubmatch(must(os.ReadFile(filepath.Join(s.root, path))), 10) {
			comments, files = append(comments, strings.TrimSpace(strings.ReplaceAll(string(found[1]), "// ", ""))), append(files, path)
		}
		return nil
	}))
	if len(comments) < n {
		check(fmt.Errorf("the tree has only %d comments", len(comments)))
	}
	return comments[:n], files[:n]
}

// scatter gives a text a vector of all-MiniLM-L6-v2's size.
func scatter(text string) []float32 {
	hash := fnv.New64()
	_, _ = hash.Write([]byte(text))
	random, vector := rand.New(rand.NewPCG(hash.Sum64(), 0)), make([]float32, dimensions)
	for i := range vector {
		vector[i] = float32(random.NormFloat64())
	}
	return vector
}
