package lsp

import (
	"context"
	"maps"
	"os"
	"strconv"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"jarvis/lsp/wire"
)

// These pass between a daemon and `jarvis lsp`, which carries an editor from one daemon to the next.
const (
	// MethodClean says that a version of a document has no unsaved typing, whatever the disk has by now. It goes both ways.
	MethodClean = "$/jarvis/clean"
	// MethodDirty says that the daemon has found typing in a document, from before it was opened.
	MethodDirty = "$/jarvis/dirty"
	// MethodReplayed says that the daemon has been told all, and that the next one will be too.
	MethodReplayed = "$/jarvis/replayed"
)

// reportClean tells of typing that the disk has come to equal with no save, which only the index can see.
func (s *session) reportClean() {
	for {
		s.mu.Lock()
		typed := maps.Clone(s.typed)
		s.mu.Unlock()
		snapshot, err := s.Workspace.Sync(s.life)
		if err != nil {
			return
		}
		for path, d := range typed {
			if snapshot.Editor(path) == "" && s.forgetTyped(path, d) {
				s.notify(MethodClean, d.identifier())
			}
		}
		select {
		case <-snapshot.Superseded():
			time.Sleep(redrawPause)
		case <-s.life.Done():
			return
		}
	}
}

func (s *session) forgetTyped(path string, d *document) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.typed[path] != d {
		return false
	}
	delete(s.typed, path)
	return true
}

// noteClean keeps a buffer that is only behind the disk from being taken for typing.
func (s *session) noteClean(params protocol.VersionedTextDocumentIdentifier) {
	if path, d := s.opened(params.URI); d != nil {
		never := time.Unix(0, 1) // no file's time; the zero time is a missing one's
		s.setDocument(path, &document{d.uri, d.version, d.text, never, d.opened})
	}
}

func (s *session) noteReplayed(wire.None) {
	if s.replayed.CompareAndSwap(false, true) {
		s.Roll.add(1)
		s.spawn("following saves", s.reportClean)
	}
}

// An editor that has not come back by then is taken to have closed.
const returnTime = 2 * time.Second

// A Roll counts, in a file, the editors that would follow a daemon to the next.
// There the other clients wait for them, or a command could land a hunk beneath unsaved typing.
type Roll struct {
	file     string
	expected int
	complete context.Context
	arrived  context.CancelFunc
	called   sync.Once

	mu      sync.Mutex
	present int
}

// OpenRoll reads the last daemon's count. A file that cannot be read or written only means that nobody is waited for.
func OpenRoll(file string) *Roll {
	r := &Roll{file: file}
	count, _ := os.ReadFile(file)
	r.expected, _ = strconv.Atoi(string(count))
	r.complete, r.arrived = context.WithTimeout(context.Background(), returnTime)
	r.add(0)
	return r
}

func (r *Roll) add(n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.present += n; r.present >= r.expected {
		r.arrived()
	}
	if r.complete.Err() != nil { // until then the old count stands, in case this daemon dies too
		_ = os.WriteFile(r.file, []byte(strconv.Itoa(r.present)), 0o600)
	}
}

// awaitEditors holds a request back while editors are on their way. Those by which they come are let through.
func (s *session) awaitEditors(method string) {
	if !s.replayed.Load() && method != string(wire.DaemonHello) && method != protocol.MethodInitialize {
		<-s.Roll.complete.Done()
		s.Roll.called.Do(func() { s.Roll.add(0) }) // strikes off those that never came
	}
}
