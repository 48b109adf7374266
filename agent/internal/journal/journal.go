// Package journal changes several files on disk, all or none, even across a crash.
//
// New content is first staged beside each file, so that landing it is a rename.
// One record, outside the workspace, describes the landing. Its name is its state:
//
//	staged     no file has changed; whoever finds it clears the staged content away
//	committed  every file is to change; whoever finds it completes that
//	aborted    some files may have changed; whoever finds it takes them back
//
// Completing and taking back are merges, since the user may have gone on after the crash.
package journal

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"jarvis/agent/draft"
)

// A Journal serves one workspace, and one landing at a time.
type Journal struct {
	Root     string // of the workspace
	Dir      string // holds the record
	MaxBytes int    // of a file
	// Fault, if set, is called before each operation that writes, and may fail it. It is for tests.
	Fault func(operation string) error
}

type state string

const (
	staged    state = "staged"
	committed state = "committed"
	aborted   state = "aborted"
)

// A Landing is a change that has a record.
type Landing struct {
	Record
	journal Journal
	state   state
}

// An upgrade may come between a crash and the next start, so every later release reads this version of a Record.
const version = 1

// A Record is what a landing does.
type Record struct {
	Version int             `json:"version"`
	Files   draft.Draft     `json:"files"`
	Prune   []string        `json:"prune,omitempty"`   // the folders to remove afterwards, if that leaves them empty
	Note    json.RawMessage `json:"note"`              // for whoever finds the record
	Folders []string        `json:"folders,omitempty"` // the ones that it makes, outermost first
	ID      string          `json:"id"`                // names its staged content
}

// NewFolders returns the folders that landing some files would make, outermost first.
func (j Journal) NewFolders(files draft.Draft) []string {
	return slices.DeleteFunc(Folders(files.Only(func(h draft.Hunk) bool { return h.Kind == draft.Create })), func(dir string) bool {
		_, err := os.Lstat(filepath.Join(j.Root, dir))
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// Folders returns the folders above some files, outermost first.
func Folders(files draft.Draft) []string {
	var folders []string
	for _, f := range files {
		for dir := path.Dir(f.Path); dir != "."; dir = path.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// Begin returns a landing that has done nothing yet.
func (j Journal) Begin(files draft.Draft, prune []string, note json.RawMessage) *Landing {
	return &Landing{journal: j, Record: Record{version, files, prune, note, j.NewFolders(files), strings.ToLower(rand.Text()[:8])}}
}

// Stage does all that may well fail, and changes no file. Once it succeeds, a crash completes the landing.
func (l *Landing) Stage() error {
	if len(l.Files) == 0 {
		return nil
	}
	return l.inRoot(func(d disk) error {
		if err := l.writeRecord(d); err != nil {
			return err
		}
		for _, dir := range l.Folders {
			if err := d.do("mkdir", dir, func() error { return d.root.Mkdir(dir, 0o777) }); err != nil {
				return err
			}
		}
		for i, f := range l.Files {
			if err := d.checkWritable(f); err != nil {
				return err
			}
			if err := d.stage(f, l.stagedName(i)); err != nil {
				return err
			}
		}
		return l.become(d, committed)
	})
}

// Land puts the staged content in place.
func (l *Landing) Land() error {
	if len(l.Files) == 0 {
		return nil
	}
	return l.inRoot(func(d disk) error {
		for i, f := range l.Files {
			// An editor may have taken seconds to answer since the files were staged.
			if err := d.checkWritable(f); err != nil {
				return err
			}
			if err := d.place(f, l.stagedName(i)); err != nil {
				return err
			}
		}
		d.syncFolders(l.Files)
		return nil
	})
}

// IsCommitted reports whether the landing would be completed after a crash.
func (l *Landing) IsCommitted() bool { return l.state == committed }

// Finish forgets a landing that is complete. If it fails, the record stays, and does no harm.
func (l *Landing) Finish() error { return l.inRoot(func(d disk) error { return l.clear(d, l.Prune) }) }

// Abort takes back whatever the landing has done. If it fails, it may be called again.
func (l *Landing) Abort() error {
	return l.inRoot(func(d disk) error {
		if l.state == committed {
			if err := l.become(d, aborted); err != nil {
				return err
			}
		}
		if l.state == aborted {
			if err := l.takeBack(d); err != nil {
				return err
			}
			if err := l.become(d, staged); err != nil {
				return err
			}
		}
		return l.clear(d, l.Folders)
	})
}

// clear removes the staged content, those of the folders that are empty, and then the record.
func (l *Landing) clear(d disk, folders []string) error {
	if l.state == "" {
		return nil
	}
	for i := range l.Files {
		if err := errors.Join(d.discard(l.stagedName(i)), d.discard(l.spareName(i))); err != nil {
			return err
		}
	}
	for _, dir := range slices.Backward(folders) {
		if info, err := d.root.Lstat(dir); err == nil && info.IsDir() {
			_ = d.do("rmdir", dir, func() error { return d.root.Remove(dir) }) // it need not be empty
		}
	}
	err := d.do("forget", "the journal", func() error { return ignoreMissing(os.Remove(l.journal.path(l.state))) })
	if err == nil {
		l.state = ""
	}
	return err
}

func (l *Landing) stagedName(i int) string {
	return path.Join(path.Dir(l.Files[i].Path), fmt.Sprintf(".jarvis-%s-%d", l.ID, i))
}

// spareName is for content that is staged after a failure. The first name must go on showing whether the file landed.
func (l *Landing) spareName(i int) string { return l.stagedName(i) + "b" }

func (j Journal) path(s state) string { return filepath.Join(j.Dir, "landing."+string(s)) }

func (l *Landing) writeRecord(d disk) error {
	encoded, err := json.Marshal(l.Record)
	if err != nil {
		return err
	}
	l.state = staged
	return d.do("write", "the journal", func() error {
		out, err := os.OpenFile(l.journal.path(staged), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		return writeAndClose(out, encoded)
	})
}

func (l *Landing) become(d disk, next state) error {
	return d.do("update", "the journal", func() error {
		if err := os.Rename(l.journal.path(l.state), l.journal.path(next)); err != nil {
			return err
		}
		l.state = next
		syncFolder(os.Open(l.journal.Dir))
		return nil
	})
}

func (l *Landing) inRoot(work func(disk) error) error {
	root, err := os.OpenRoot(l.journal.Root)
	if err != nil {
		return err
	}
	defer root.Close() //nolint:errcheck // a folder
	return work(disk{root, l.journal})
}
