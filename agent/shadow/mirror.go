package shadow

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jarvis/agent/shadow/internal/confine"
	"jarvis/index"
	"jarvis/index/git"
)

// A mirror is a copy of the workspace, at a path that never changes. An index of
// its own tells what commands have written, so it is never walked.
//
//	tree/   stands for the folder above the repository, with links to all else in it
//	  app/  the copy
//	tmp/
type mirror struct {
	*Shadow
	anchor string // the real folder that tree/ stands for
	path   string // of the copy

	files    *tree
	watcher  *index.Workspace
	seen     *index.Snapshot // the watcher's, at the last capture
	borrowed map[string]bool // the paths of the workspace that the copy links to
}

func newMirror(s *Shadow) *mirror {
	top, ok := git.WorkTree(s.pool.Root)
	if !ok {
		top = s.pool.Root
	}
	m := &mirror{Shadow: s, anchor: filepath.Dir(top), borrowed: map[string]bool{}}
	m.path = filepath.Join(s.dir, "tree", strings.TrimPrefix(s.pool.Root, m.anchor))
	return m
}

func (m *mirror) open(ctx context.Context, u update) (*tree, error) {
	if u.afresh {
		if err := m.reopen(u); err != nil {
			return nil, err
		}
	}
	m.files.sensitive = u.Policy.IsSensitive
	var err error
	for _, e := range u.changes {
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case u.covered(e.Path):
		case e.Ignored:
			err = errors.Join(err, m.borrowEntry(e))
		default:
			err = errors.Join(err, m.files.copy(e.Path, false))
		}
	}
	for _, name := range u.sweepings {
		if folder := m.ignored[name]; folder != nil {
			folder.changed = true
		} else {
			delete(m.signatures, name)
			err = errors.Join(err, m.files.remove(name), m.borrowEntry(index.Entry{Path: name, Kind: index.File}))
			if info, _ := os.Lstat(filepath.Join(m.pool.Root, name)); info != nil && info.IsDir() { // only a draft ignored it
				for _, file := range u.snapshot.Paths(name) {
					err = errors.Join(err, m.files.restore(file))
				}
			}
		}
	}
	for name, folder := range m.ignored {
		if folder.changed {
			err = errors.Join(err, m.borrowFolder(name, folder))
		}
	}
	if m.files.pristine = false; u.afresh && err == nil {
		err = m.watch(ctx, u)
	}
	return m.files, err
}

func (m *mirror) reopen(u update) error {
	m.close()
	pristine := !exists(m.path)
	// A command cannot replace the copy's own folder, so no link can stand there.
	if err := errors.Join(os.MkdirAll(m.path, 0o755), m.surround(), m.writeHook()); err != nil {
		return err
	}
	root, err := os.OpenRoot(m.path)
	if err == nil {
		m.files = &tree{root: root, workspace: m.pool.Root, inward: m.inward, sensitive: u.Policy.IsSensitive, stamps: map[string]stamp{}, pristine: pristine}
	}
	clear(m.borrowed)
	return err
}

// watch starts the copy's index, and removes what an earlier daemon left that the workspace no longer has.
func (m *mirror) watch(ctx context.Context, u update) (err error) {
	m.watcher, err = index.Open(m.path, index.Options{StateDir: filepath.Join(m.dir, "state"), Limits: u.snapshot.Limits(), Lazy: true})
	if err == nil {
		m.seen, err = m.watcher.Sync(ctx)
	}
	if err != nil {
		return err
	}
	wanted := make(map[string]bool, len(u.changes))
	for _, e := range u.changes {
		wanted[e.Path] = true
	}
	for _, e := range m.seen.Changes(nil) {
		top, _, _ := strings.Cut(e.Path, "/")
		if !wanted[e.Path] && !exists(filepath.Join(m.pool.Root, e.Path)) && m.useOf(top) != buildTree && m.useOf(e.Path) != buildTree {
			err = errors.Join(err, m.files.remove(e.Path))
		}
	}
	return err
}

func (m *mirror) touched(ctx context.Context, _ *index.Snapshot) ([]index.Entry, error) {
	now, err := m.watcher.Sync(ctx)
	if err != nil {
		return nil, err
	}
	changes := now.Changes(m.seen)
	m.seen = now
	for name := range m.held { // one that was written and removed in between leaves no trace
		changes = append(changes, index.Entry{Path: name})
	}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(m.ignored)), maps.Keys(m.signatures)) {
		if m.files.stamp(name) != (stamp{}) {
			changes = append(changes, index.Entry{Path: name, Kind: index.Folder, Ignored: true})
		}
	}
	return changes, nil
}

func (m *mirror) prepare(launch *confine.Launch) {
	own, _ := m.pool.makeDir("caches") // without it, builds fail and say why
	launch.Dir, launch.Command = m.path, m.keepHook(m.inward(launch.Command))
	for i, variable := range launch.Env {
		launch.Env[i] = m.inward(variable)
	}
	launch.Env = append(launch.Env, "TMPDIR="+m.temp(), "GIT_CEILING_DIRECTORIES="+filepath.Join(m.dir, "tree"))
	launch.Env = append(launch.Env, m.languageVariables(launch.Env)...)
	for _, c := range caches {
		if !c.store {
			launch.Env = append(launch.Env, c.movedTo(own))
		}
	}
	// The real files are closed too, so that nothing that leads back to them can pass for the draft.
	rules := launch.Rules
	rules.Landlock, rules.Writable = m.choice.landlock, []string{m.path, m.temp(), own}
	rules.Hidden, rules.Readable = append(m.pool.hidden(m.settings.Policy), m.pool.Root), []string{m.hookDir()}
	for name := range m.borrowed {
		rules.Readable = append(rules.Readable, filepath.Join(m.pool.Root, name))
	}
	slices.Sort(rules.Readable)
}

func (m *mirror) writes() string { return m.path }

func (m *mirror) inward(text string) string { return replacePath(text, m.pool.Root, m.path) }

func (m *mirror) outward(text string) string {
	return replacePath(strings.ReplaceAll(text, m.hookDir()+":", ""), filepath.Join(m.dir, "tree"), m.anchor)
}

func (*mirror) rest() {}

func (m *mirror) close() {
	if m.watcher != nil {
		m.watcher.Close()
	}
	if m.files != nil {
		_ = m.files.root.Close()
	}
	m.watcher, m.files = nil, nil
}
