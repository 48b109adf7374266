package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/tool"
	"jarvis/index"
	"jarvis/index/text"
	"jarvis/lsp/rpc"
	"jarvis/lsp/wire"
)

// A polled editor reports no typing, as under ACP, so it is asked for each file that is about to be used.
type polled struct {
	session *session
	name    string

	mu    sync.Mutex
	clean map[string]string   // by path, the last text that was the disk's
	dirty map[string]document // by path
}

func (s *session) offerBuffers(_ context.Context, holder wire.BufferHolder) (wire.None, error) {
	p := &polled{session: s, name: holder.Name, clean: map[string]string{}, dirty: map[string]document{}}
	detach := s.Agent.Attach(p)
	s.spawn("following saves", func() {
		p.releaseSaved()
		detach()
		p.release(func(string, document) bool { return true })
	})
	return wire.None{}, nil
}

// releaseSaved takes a write to a dirty file for its saving, until the session ends. If it was not, the next poll says so.
func (p *polled) releaseSaved() {
	for s := p.session; ; {
		snapshot, err := s.Workspace.Sync(s.life)
		if err != nil {
			return
		}
		p.release(func(path string, d document) bool { return !s.written(path).Equal(d.written) })
		select {
		case <-snapshot.Superseded():
		case <-s.life.Done():
			return
		}
	}
}

func (p *polled) release(test func(path string, d document) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for path, d := range p.dirty {
		if test(path, d) {
			p.session.Workspace.ReleaseBuffer(p.ID(), path)
			delete(p.dirty, path)
		}
	}
}

// ID implements agent.Editor.
func (p *polled) ID() string { return p.session.id + "/polled" }

// Name implements agent.Editor.
func (p *polled) Name() string { return p.name }

// Diagnostics implements agent.Editor.
func (p *polled) Diagnostics() []tool.Diagnostic { return nil }

// Buffer implements agent.Editor. A file with no unsaved typing changes on disk.
func (p *polled) Buffer(path string) (string, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	d, dirty := p.dirty[path]
	return d.text, dirty
}

// An editor that is busy must not hold a call up for longer.
const pollTime = 2 * time.Second

// Poll implements agent.Polled.
func (p *polled) Poll(ctx context.Context, names []string) {
	ctx, cancel := context.WithTimeout(ctx, pollTime)
	defer cancel()
	snapshot, err := p.session.Workspace.Sync(ctx)
	if err != nil {
		return
	}
	p.mu.Lock()
	paths := slices.Collect(maps.Keys(p.dirty))
	p.mu.Unlock()
	for _, name := range names {
		if path, err := snapshot.Resolve(name); err == nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		_, _ = p.read(ctx, snapshot, path) // what it cannot give is read from the disk
	}
}

func (p *polled) read(ctx context.Context, snapshot *index.Snapshot, path string) (string, error) {
	s := p.session
	written := s.written(path)
	saved, err := draft.OnDisk(snapshot)(path)
	if err != nil || saved.Absent || saved.IsLink() || text.IsBinary([]byte(saved.Text)) {
		p.release(func(dirty string, _ document) bool { return dirty == path })
		return "", errors.New("it is no longer a text file")
	}
	buffer, err := rpc.Call(ctx, s.conn, wire.BufferRead, wire.PathParams{Path: path})
	if err != nil {
		return "", err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if text.LoadedFrom(buffer.Text, saved.Text) {
		p.clean[path] = buffer.Text
	}
	// An editor that has not yet reloaded a file still has the text that was clean.
	if was, seen := p.clean[path]; seen && was == buffer.Text {
		s.Workspace.ReleaseBuffer(p.ID(), path)
		delete(p.dirty, path)
	} else if d, dirty := p.dirty[path]; !dirty || d.text != buffer.Text {
		s.Workspace.EditBuffer(p.ID(), path, buffer.Text)
		p.dirty[path] = document{text: buffer.Text, written: written}
	}
	return buffer.Text, nil
}

// Apply implements agent.Editor. It can only replace the whole text, so it looks for typing just before.
func (p *polled) Apply(ctx context.Context, f draft.File) error {
	snapshot, err := p.session.Workspace.Sync(ctx)
	if err != nil {
		return err
	}
	if now, err := p.read(ctx, snapshot, f.Path); err != nil {
		return err
	} else if now != f.Base.Text {
		return agent.ErrTyped
	}
	if _, err := rpc.Call(ctx, p.session.conn, wire.BufferWrite, wire.BufferText{Path: f.Path, Text: f.Proposed().Text}); err != nil {
		return err
	}
	p.Poll(ctx, []string{f.Path})
	return nil
}
