package shadow

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"jarvis/agent/draft"
	"jarvis/agent/guard"
	"jarvis/index/lineage"
)

// Options say where a workspace's shadows live.
type Options struct {
	Root    string   // the workspace's real path
	Dir     string   // for the shadows; it may be deleted at any time
	Private []string // Jarvis's own folders, which no command may read
	// MaxLandlock, if set, keeps to an older ABI than the kernel's. It is for tests.
	MaxLandlock int
}

// Settings are those of the client for which commands run.
type Settings struct {
	Kind    Kind
	Policy  guard.Policy
	Environ []string
}

// A Pool lends a workspace's shadows to its conversations. A shadow is used
// again, so that its path, and with that every build cache, stays good.
type Pool struct {
	Options
	probes sync.Map // by what was tried, a function that gives the outcome

	mu      sync.Mutex
	shadows []*Shadow
	jobs    []*Job
	lastJob int
	changed func()
	closed  bool
}

// NewPool returns a pool, which calls changed whenever a job begins or ends.
func NewPool(options Options, changed func()) *Pool { return &Pool{Options: options, changed: changed} }

// A Need says what a shadow may hold of its conversation's earlier commands.
type Need int

// The needs.
const (
	WithJobs   Need = iota // all of it
	WithOutput             // their ignored output, and their jobs only if it lies with those
	Clean                  // nothing, since the view is not the one that the output was made from
)

// Take returns a shadow for a conversation.
func (p *Pool) Take(ctx context.Context, conversation string, settings Settings, need Need) (*Shadow, error) {
	choice, err := p.Choose(settings)
	if err != nil {
		return nil, err
	}
	s, err := p.join(conversation, choice, settings, need)
	if err != nil {
		return nil, err
	}
	select {
	case s.turnKey <- struct{}{}:
	case <-ctx.Done():
		p.leave(s)
		return nil, ctx.Err()
	}
	if !slices.Equal(s.settings.Policy.Open, settings.Policy.Open) || !slices.Equal(s.settings.Policy.Keys, settings.Policy.Keys) {
		s.disk = nil
	}
	s.settings = settings
	return s, nil
}

// Below this many, a check gets a new shadow before it sweeps another conversation's output away.
const enoughShadows = 3

func (p *Pool) join(conversation string, choice Choice, settings Settings, need Need) (*Shadow, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errors.New("the daemon is stopping; try again")
	}
	free := func(s *Shadow) bool {
		return s.users == 0 && !s.reserved && s.choice.Kind == choice.Kind && (need != Clean || !s.littered || s.owner != conversation)
	}
	for _, suits := range []func(*Shadow) bool{
		func(s *Shadow) bool {
			return s.owner == conversation && s.reserved && (need == WithJobs || need == WithOutput && s.littered)
		},
		func(s *Shadow) bool { return free(s) && s.owner == conversation && s.littered },
		func(s *Shadow) bool { return free(s) && s.owner == conversation },
		func(s *Shadow) bool { return free(s) && !s.littered },
		func(s *Shadow) bool { return free(s) && (need != Clean || len(p.shadows) >= enoughShadows) },
	} {
		if at := slices.IndexFunc(p.shadows, suits); at >= 0 {
			s := p.shadows[at]
			if s.users++; s.users == 1 {
				s.owner = conversation
			}
			return s, nil
		}
	}
	s, err := p.newShadow(choice)
	if err == nil {
		s.owner, s.users, s.settings, p.shadows = conversation, 1, settings, append(p.shadows, s)
	}
	return s, err
}

func (p *Pool) newShadow(choice Choice) (*Shadow, error) {
	number := 0
	for _, s := range p.shadows {
		if s.choice.Kind == choice.Kind {
			number++
		}
	}
	dir, err := p.makeDir(fmt.Sprint(choice.Kind, "-", number))
	if err != nil {
		return nil, err
	}
	s := &Shadow{
		pool: p, choice: choice, dir: dir, turnKey: make(chan struct{}, 1),
		ignored: ignoredFolders{}, held: map[string]draft.Content{}, secrets: map[string]bool{}, told: map[string]bool{},
		litter: map[string]bool{}, signatures: map[string]uint64{},
	}
	if s.backing = newMirror(s); choice.Kind == Overlay {
		s.backing = &overlay{Shadow: s}
	}
	return s, removeAll(s.temp())
}

// Expire has each shadow start afresh, as soon as no job runs in it. Its ignored output could hide what was installed in place.
func (p *Pool) Expire() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.shadows {
		s.expired.Store(true)
	}
}

// makeDir returns the real path of a folder of the pool's.
func (p *Pool) makeDir(name string) (string, error) {
	dir := filepath.Join(p.Dir, name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("cannot make the shadow: %w; set XDG_CACHE_HOME to a folder that you can write to, and run `jarvis stop`", err)
	}
	return filepath.EvalSymlinks(dir)
}

func (p *Pool) leave(s *Shadow) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.users--
}

// hidden returns the real paths, outside the workspace's own files, that commands must not read.
func (p *Pool) hidden(policy guard.Policy) []string {
	var paths []string
	for _, name := range slices.Concat(p.Private, policy.Credentials()) {
		if path, err := filepath.EvalSymlinks(name); err == nil && !lineage.Within(p.Root, path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return slices.ContainsFunc(paths, func(above string) bool { return above != path && lineage.Within(path, above) })
	})
}

// Close ends every job, and lets go of the shadows once they are returned. Their files stay for the next daemon.
func (p *Pool) Close() {
	p.mu.Lock()
	jobs, shadows := p.jobs, p.shadows
	p.closed, p.jobs, p.shadows = true, nil, nil
	p.mu.Unlock()
	for _, job := range jobs {
		job.Stop()
		job.Output.Close()
	}
	for _, s := range shadows {
		s.turnKey <- struct{}{}
		s.backing.close()
	}
}
