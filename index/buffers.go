package index

import (
	"maps"
	"slices"
	"sync"
)

// buffers holds the editors' texts that may differ from the disk.
type buffers struct {
	wake chan struct{}

	mu      sync.Mutex
	byPath  map[string][]*file // one per editor, the one edited last at the end
	touched map[string]bool    // paths changed since the writer last looked
}

// EditBuffer says that an editor has changed its copy of a file to text. The
// buffer covers the disk until it is released, or is seen to equal the disk.
// The call never waits for the index.
func (w *Workspace) EditBuffer(editor, path, text string) {
	w.buffers.set(editor, path, newCover(path, Cover{Text: text}, editor))
}

// ReleaseBuffer says that an editor has saved or closed a file.
func (w *Workspace) ReleaseBuffer(editor, path string) {
	w.buffers.set(editor, path, nil)
}

func (b *buffers) set(editor, path string, buffer *file) {
	b.mu.Lock()
	if b.byPath == nil {
		b.byPath, b.touched = map[string][]*file{}, map[string]bool{}
	}
	held := slices.DeleteFunc(b.byPath[path], func(f *file) bool { return f.editor == editor })
	if buffer != nil {
		held = append(held, buffer)
	}
	b.byPath[path], b.touched[path] = held, true
	b.mu.Unlock()
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// covers returns the dirty buffers by path, and whether they differ from old.
func (b *buffers) covers(w *Workspace, old map[string]*file, written map[string]bool, sweep bool) (map[string]*file, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	covers := make(map[string]*file, len(b.byPath))
	for path, held := range b.byPath {
		if len(held) > 0 && (sweep || written[path] || b.touched[path]) {
			// A buffer that has once equalled the disk is clean. Forgetting it keeps
			// an editor that does not reload from covering a later checkout.
			if disk, err := w.readDisk(path, w.limits.SearchedBytes); err == nil {
				held = slices.DeleteFunc(held, func(f *file) bool { return f.cover.Text == string(disk) })
			}
		}
		if len(held) == 0 {
			delete(b.byPath, path)
			continue
		}
		b.byPath[path], covers[path] = held, held[len(held)-1]
	}
	clear(b.touched)
	return covers, !maps.Equal(covers, old)
}
