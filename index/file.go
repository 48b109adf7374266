package index

import (
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"jarvis/index/syntax"
)

// A file is one version of one file. A change makes a new file, so what is
// learnt about it is worked out at most once and never goes stale.
type file struct {
	digest   atomic.Pointer[digest]
	parsed   atomic.Pointer[parsed]
	gist     atomic.Pointer[string] // of a manifest that most queries need
	language *syntax.Language       // nil if it has none
	path     string

	// A file on disk has a stamp, and its text is read when needed.
	stamp    stamp
	settled  atomic.Bool // any later write would change the stamp
	restless bool        // the version before it was written moments earlier

	// A buffer or a draft carries its text.
	cover  *Cover
	editor string // who holds the buffer

	learning sync.Mutex             // so that a query and the backlog do not both parse it
	examined atomic.Bool            // learning has read it, or is about to
	earlier  atomic.Pointer[lesson] // from another version, which may turn out to have the same text
}

func (w *Workspace) newFile(path string, previous *file) *file {
	f := &file{path: path, language: languageOf(path, func() string { return w.head(path, syntax.MaxShebang) })}
	if previous != nil {
		if learnt, complete := previous.lesson(); complete {
			f.earlier.Store(&learnt)
		} else {
			f.earlier.Store(previous.earlier.Load())
		}
	}
	return f
}

func newCover(path string, cover Cover, editor string) *file {
	return &file{path: path, language: languageOf(path, func() string { return cover.Text }), cover: &cover, editor: editor}
}

// languageOf goes by a file's extension or, if it has none, by its #! line.
func languageOf(path string, head func() string) *syntax.Language {
	if filepath.Ext(path) == "" {
		return syntax.OfScript(head())
	}
	return syntax.For(path)
}

func byPath(a, b *file) int { return strings.Compare(a.path, b.path) }

func (f *file) size() int {
	if f.cover != nil {
		return len(f.cover.Text)
	}
	return int(f.stamp.size)
}

// A stamp changes whenever a file is written, given a clock tick between writes.
type stamp struct {
	size, modified, changed int64
	inode                   uint64
}

func stampOf(stat *unix.Stat_t) stamp {
	return stamp{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), stat.Ino}
}

// Some file systems keep times to the nearest two seconds.
const clockTick = 2 * time.Second

// settledAt reports whether any write after now must change the stamp.
func (s stamp) settledAt(now time.Time) bool { return now.Sub(time.Unix(0, s.changed)) > clockTick }
