package store

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"jarvis/agent/learn"
	"jarvis/index/git"
)

// project returns what memories are kept under on a server. Unless the workspace has a name, that is the same for all clones of one repository.
func (o Options) project(ctx context.Context) func() string {
	return sync.OnceValue(func() string { // walking a long history takes a second
		ctx := context.WithoutCancel(ctx)
		place, _ := git.Run(ctx, o.Root, "rev-parse", "--is-shallow-repository", "--show-prefix")
		if o.Workspace != o.Root || !strings.HasPrefix(place, "false") {
			return digest(o.Workspace)
		}
		first, err := git.Run(ctx, o.Root, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
		if err != nil { // there is no commit yet
			return digest(o.Workspace)
		}
		return digest(first + place)
	})
}

// Memories also reads those under the workspace's name, which were stored before its first commit.
func (d *database) Memories(ctx context.Context, after int64) (memories []learn.Memory, latest int64, err error) {
	latest, project := after, d.project()
	err = d.call(ctx, func(s *session) {
		var revision int64
		var m decoded[learn.Memory]
		s.each([]any{&revision, &m}, func() { memories, latest = append(memories, m.value), max(latest, revision) },
			`SELECT revision, memory FROM jarvis_memories WHERE project IN (?, ?) AND revision > ?`, project, d.workspace, after)
	})
	return memories, latest, err
}

func (d *database) ChangeMemory(ctx context.Context, id string, change func(*learn.Memory)) error {
	project := d.project()
	return d.transact(ctx, func(s *session) {
		if !s.exec(`UPDATE jarvis_memory_clock SET revision = revision + 1`) {
			s.exec(`INSERT INTO jarvis_memory_clock (id, revision) VALUES (0, 0) ` + d.unlessTaken("id"))
			s.exec(`UPDATE jarvis_memory_clock SET revision = revision + 1`)
		}
		var revision int64
		s.each([]any{&revision}, func() {}, `SELECT revision FROM jarvis_memory_clock`)
		m := append(column[learn.Memory](s, `SELECT memory FROM jarvis_memories WHERE project IN (?, ?) AND id = ?`, project, d.workspace, id), learn.Memory{ID: id})[0]
		if s.err != nil {
			return
		}
		change(&m)
		s.exec(`DELETE FROM jarvis_memories WHERE project IN (?, ?) AND id = ?`, project, d.workspace, id)
		s.exec(`INSERT INTO jarvis_memories (project, id, revision, memory) VALUES (?, ?, ?, ?)`, project, id, revision, s.encode(m))
	})
}

// A revised memory is one of a folder's. Only one daemon reads those, so their revisions are not stored.
type revised struct {
	learn.Memory
	revision int64
}

func (f *folder) Memories(_ context.Context, after int64) (memories []learn.Memory, latest int64, _ error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if after == *f.revision {
		return nil, after, nil
	}
	for _, id := range slices.Sorted(maps.Keys(f.memories)) {
		if m := f.memories[id]; m.revision > after {
			memories = append(memories, m.Memory)
		}
	}
	return memories, *f.revision, nil
}

func (f *folder) ChangeMemory(_ context.Context, id string, edit func(*learn.Memory)) error {
	return f.locked(func() error {
		m := f.memories[id].Memory
		m.ID = id
		edit(&m)
		if err := f.commit(change{Memory: &m}); err != nil || m.Kind != learn.Forgotten {
			return err
		}
		return f.compact() // earlier lines have its text
	})
}
