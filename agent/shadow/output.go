package shadow

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"jarvis/index/text"
)

// An Output takes a command's text, of any length, in constant memory. It keeps
// the head and the tail of what is unread, and once that is cut, all of it in a file.
type Output struct {
	dir          string
	shown, saved int

	mu     sync.Mutex
	unread text.Excerpt
	early  strings.Builder // all so far, until there is a file
	file   *os.File
	total  int
	lines  int
	first  int // the line at which the unread part starts, from 0
}

// The saved outputs of a workspace, oldest first out.
const maxSavedOutputs = 20

// NewOutput returns an output that shows so many bytes at a time, and saves up to so many in a file in dir.
func NewOutput(dir string, shown, saved int) *Output {
	return &Output{dir: dir, shown: shown, saved: saved, unread: text.Excerpt{Limit: shown}}
}

// Add appends a piece.
func (o *Output) Add(piece string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.unread.Add(piece)
	kept := piece[:min(len(piece), max(o.saved-o.total, 0))]
	switch {
	case o.file != nil:
		_, _ = o.file.WriteString(kept) // a full disk costs only the paging
	case o.total <= o.shown:
		if o.early.WriteString(kept); o.total+len(piece) > o.shown {
			o.save()
		}
	}
	o.total, o.lines = o.total+len(piece), o.lines+strings.Count(piece, "\n")
}

func (o *Output) save() {
	_ = os.MkdirAll(o.dir, 0o700)
	if earlier, _ := os.ReadDir(o.dir); len(earlier) >= maxSavedOutputs {
		_ = os.Remove(filepath.Join(o.dir, slices.MinFunc(earlier, byTime).Name()))
	}
	if file, err := os.CreateTemp(o.dir, "*.log"); err == nil {
		_, _ = file.WriteString(o.early.String())
		o.file = file
	}
	o.early.Reset()
}

func byTime(a, b os.DirEntry) int {
	first, firstErr := a.Info()
	second, secondErr := b.Info()
	if firstErr != nil || secondErr != nil {
		return 0
	}
	return first.ModTime().Compare(second.ModTime())
}

// Read returns what has come since it was last called, cut in the middle if that is long.
func (o *Output) Read() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	remedy := "it could not be saved"
	if o.file != nil {
		remedy = fmt.Sprintf("read on with fs_read of %s from offset %d", o.file.Name(), o.first+strings.Count(o.unread.Head(), "\n")+1)
		if o.total > o.saved {
			remedy += fmt.Sprintf(", which has the first %d bytes ([limits].saved_output_bytes)", o.saved)
		}
	}
	read := o.unread.Text("to fit [limits].output_chars; " + remedy)
	o.unread, o.first = text.Excerpt{Limit: o.shown}, o.lines
	return read
}

// Close ends the output. Its file stays.
func (o *Output) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	_ = o.file.Close() // may be nil
}
