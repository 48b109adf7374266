// Package shadow runs commands on the workspace as a conversation sees it, and captures what they write.
//
// A command sees the disk, the unsaved buffers and the draft. It cannot change the
// user's files, read their credentials or use the network; docs/security.md has
// the limits. Starting one costs in proportion to what has changed, not to the workspace.
package shadow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/guard"
	"jarvis/agent/shadow/internal/confine"
	"jarvis/index"
)

// A View is what commands are to see.
type View struct {
	Snapshot *index.Snapshot // the disk and the buffers
	Draft    draft.Draft     // rebased on that
}

func (v View) read(path string) (draft.Content, error) {
	return v.Draft.Reader(draft.In(v.Snapshot))(path)
}

// covers returns the files that are not as on disk.
func (v View) covers(policy guard.Policy) (map[string]draft.Content, error) {
	covers := map[string]draft.Content{}
	for _, path := range slices.Concat(v.Snapshot.Unsaved(), v.Draft.Clean().Paths()) {
		if content, err := v.read(path); err != nil {
			return nil, err
		} else if !policy.IsSensitive(path) {
			covers[path] = content
		}
	}
	return covers, nil
}

// A backing is how a shadow gets its tree, and keeps commands in it.
type backing interface {
	// open makes the tree ready for commands, and brings it in line with the disk.
	open(ctx context.Context, u update) (*tree, error)
	// touched returns at least the entries that commands have changed since it was last called.
	touched(ctx context.Context, snapshot *index.Snapshot) ([]index.Entry, error)
	// writes returns the folder, outside any mount, in which what commands write ends up.
	writes() string
	// prepare completes a launch, whose paths are the workspace's.
	prepare(launch *confine.Launch)
	// outward turns the tree's paths in a text into the workspace's.
	outward(text string) string
	// rest is called when nothing runs any more.
	rest()
	close()
}

// An update is what a backing must catch up with.
type update struct {
	Settings
	snapshot  *index.Snapshot
	changes   []index.Entry // since the last update
	covered   func(path string) bool
	network   confine.Network
	sweepings []string // litter to put back as it is on disk
	afresh    bool     // the changes are all that the disk has
	expired   bool     // what earlier commands left is of no use any more
}

// A Shadow is one tree that commands run in. Whoever has it from Pool.Take has it alone.
type Shadow struct {
	pool     *Pool
	choice   Choice
	dir      string
	backing  backing
	turnKey  chan struct{} // holds a token while the shadow is taken
	servers  confine.Servers
	settings Settings
	expired  atomic.Bool

	// Guarded by Pool.mu.
	owner    string // the conversation that took it last
	reserved bool   // for its jobs, until what they wrote has been captured
	littered bool
	users    int // who have it, or wait for it

	ignored    ignoredFolders
	tree       *tree
	disk       *index.Snapshot          // that the tree follows
	held       map[string]draft.Content // where the tree is meant to differ from that
	secrets    map[string]bool          // the sensitive files on disk
	told       map[string]bool          // the ignored output that its conversation knows of
	litter     map[string]bool
	sweepings  []string          // litter that is to go
	signatures map[string]uint64 // of its own ignored folders
	drained    bool              // no job was running at the last capture
	shownAt    time.Time
	shown      bool   // the backing is open
	served     string // the conversation whose commands ran last
}

// show brings the tree in line with a view. A file that is already right is not touched.
func (s *Shadow) show(ctx context.Context, view View, network confine.Network) error {
	covers, err := view.covers(s.settings.Policy)
	if err != nil {
		return err
	}
	if !exists(s.temp()) { // it is new, or the cache folder was deleted
		if s.disk, err = nil, os.MkdirAll(s.temp(), 0o700); err != nil {
			return err
		}
	}
	u := update{
		Settings: s.settings, snapshot: view.Snapshot, changes: view.Snapshot.Changes(s.disk), network: network,
		afresh: s.disk == nil, expired: !s.pool.hostsJobs(s) && (s.expired.Swap(false) || s.served != s.owner),
		covered: func(path string) bool { _, ok := covers[path]; return ok },
	}
	if u.expired {
		s.sweepings = slices.AppendSeq(s.sweepings, maps.Keys(s.litter))
		clear(s.litter)
		clear(s.told)
	}
	if !s.pool.hostsJobs(s) {
		u.sweepings, s.sweepings = s.sweepings, nil
	}
	if u.afresh {
		clear(s.ignored)
		clear(s.secrets)
	}
	s.shownAt = time.Now()
	rebuilt := s.ignored.follow(s.pool.Root, u.changes)
	s.noteSecrets(u.changes)
	s.disk = nil // after a failure, the next update starts afresh
	if s.tree, err = s.backing.open(ctx, u); err != nil {
		return err
	}
	for _, e := range u.changes {
		delete(s.held, e.Path)
	}
	for _, path := range slices.Sorted(maps.Keys(s.held)) {
		if !u.covered(path) {
			err = errors.Join(err, s.tree.restore(path))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(covers)) {
		// What a job has written there since is left alone.
		if was, ok := s.held[path]; !ok || was != covers[path] || was.Absent || !s.tree.knows(path) {
			err = errors.Join(err, s.tree.put(path, covers[path]))
		}
		if rebuilt { // the user's newer output was not built from this
			s.tree.freshen(path)
		}
	}
	if s.held, s.served = covers, s.owner; err == nil {
		s.disk, s.shown = view.Snapshot, true
	}
	return err
}

func (s *Shadow) noteSecrets(changes []index.Entry) {
	for _, e := range changes {
		if e.Kind == index.Gone || e.Kind == index.Folder || !s.settings.Policy.IsSensitive(e.Path) {
			delete(s.secrets, e.Path)
		} else {
			s.secrets[e.Path] = true
		}
	}
}

// Secrets returns the workspace's sensitive files, outside its ignored folders, as of the last Show or Start.
func (s *Shadow) Secrets() []string { return slices.Sorted(maps.Keys(s.secrets)) }

func (s *Shadow) temp() string { return filepath.Join(s.dir, "tmp") }

// Show brings the shadow in line with a view, for the commands that follow and for its jobs.
func (s *Shadow) Show(ctx context.Context, view View, c Command) error {
	if err := s.show(ctx, view, s.network(c)); err != nil {
		return fmt.Errorf("cannot prepare the %s in %s: %w; free some space there, or delete that folder", s.choice.Kind, s.dir, err)
	}
	return nil
}

// network gives a command a namespace of its own, unless it must share the host's loopback with the user or a job.
func (s *Shadow) network(c Command) confine.Network {
	switch {
	case c.Network:
		return confine.Open
	case s.choice.Kind == Overlay && !c.Background && !s.pool.hostsJobs(s):
		return confine.Private
	}
	return confine.OwnServers
}

// Start starts a command, for which Show has been called.
func (s *Shadow) Start(c Command) (*Run, error) {
	launch := c.launch(s.pool.Root, s.settings.Environ)
	s.drained = false
	if !c.Network { // npm would otherwise retry for a minute
		launch.Env = append(launch.Env, "npm_config_offline=true")
	}
	launch.Servers, launch.Rules = &s.servers, &confine.Rules{Network: s.network(c)}
	if s.backing.prepare(&launch); s.choice.Kind == None {
		launch.Rules = nil
	}
	launch.Output = func(stream string, piece []byte) { c.Output(stream, s.backing.outward(string(piece))) }
	return start(launch)
}

// Return gives the shadow back.
func (s *Shadow) Return() {
	s.pool.mu.Lock()
	if s.reserved && s.drained {
		defer s.pool.changed()
	}
	s.reserved, s.littered = s.reserved && !s.drained, len(s.litter) > 0
	reserved := s.reserved
	s.pool.mu.Unlock()
	if !reserved {
		s.backing.rest()
		s.shown = false
	}
	<-s.turnKey
	s.pool.leave(s)
}
