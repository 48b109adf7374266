package store

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// A folder keeps one workspace in files of JSON:
//
//	state.jsonl              a header, then changes
//	conversations/ID.jsonl   events
//	steps/NUMBER.json        a step's files
//
// A write happens when its line of state.jsonl is whole. Its event and its step's files
// go to the disk before that, and count for nothing until then.
type folder struct {
	sole
	dir, workspace string

	mu sync.Mutex
	state
	file      lineFile
	compacted int64               // the size of file when it was last rewritten
	logs      map[string]lineFile // of the conversations that were read or written since the start
}

func openFolder(o Options, path string) (Store, error) {
	f := &folder{dir: filepath.Join(path, digest(o.Workspace)), workspace: o.Workspace, state: newState(), logs: map[string]lineFile{}}
	if err := f.locked(f.load); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (f *folder) locked(work func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return explain(filepath.Dir(f.dir), work(), diskRemedy)
}

func (f *folder) logDir() string  { return filepath.Join(f.dir, "conversations") }
func (f *folder) stepDir() string { return filepath.Join(f.dir, "steps") }

func (f *folder) logPath(conversation string) string {
	return filepath.Join(f.logDir(), url.PathEscape(conversation)+".jsonl")
}

func (f *folder) stepPath(number int64) string {
	return filepath.Join(f.stepDir(), fmt.Sprint(number, ".json"))
}

func (f *folder) load() (err error) {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return err
	}
	if f.sole, err = holdAlone(filepath.Join(f.dir, "lock"), f.workspace); err != nil {
		return err
	}
	if err := f.readState(); err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(f.logDir(), 0o700), os.MkdirAll(f.stepDir(), 0o700)); err != nil {
		return err
	}
	f.tidy()
	return nil
}

func (f *folder) readState() (err error) {
	var format int64
	f.file, err = readLines(filepath.Join(f.dir, "state.jsonl"), func(c change) bool {
		if format == 0 {
			format = c.Format
		}
		f.apply(c)
		return format == folderFormat
	})
	switch _, noLogs := os.Stat(f.logDir()); {
	case errors.Is(err, fs.ErrNotExist) && noLogs != nil:
		return f.compact()
	case errors.Is(err, fs.ErrNotExist):
		return damaged(f.file.path, errors.New("it is missing"))
	case format > folderFormat:
		return tooNew(format, folderFormat)
	case err == nil && format != folderFormat:
		return damaged(f.file.path, errors.New("its first line gives no format"))
	}
	return err
}

// commit makes a change, or fails and makes none.
func (f *folder) commit(c change) (err error) {
	if f.file, err = f.file.with(c); err != nil {
		return err
	}
	f.apply(c)
	if f.outgrown() || len(c.ForgetSteps) > 0 || c.Delete != "" {
		f.tidy()
	}
	return nil
}

// tidy frees the space of what no longer counts. What it fails to do waits for the next time.
func (f *folder) tidy() {
	entries, _ := os.ReadDir(f.stepDir())
	for _, entry := range entries {
		number, err := strconv.ParseInt(strings.TrimSuffix(entry.Name(), ".json"), 10, 64)
		if _, kept := f.steps[number]; err == nil && !kept {
			_ = os.Remove(f.stepPath(number))
		}
	}
	for id := range f.deleted {
		_ = os.Remove(f.logPath(id))
	}
	if len(f.deleted) > 0 || f.outgrown() {
		_ = f.compact()
	}
}

// outgrown waits for the state file to double, which keeps the average cost of a change constant.
func (f *folder) outgrown() bool { return f.file.end > 2*f.compacted+256<<10 }

// compact replaces the state file with a short one that says the same.
func (f *folder) compact() error {
	next, err := lineFile{path: f.file.path + ".new"}.with(append([]any{header{folderFormat, f.workspace}}, f.changes()...)...)
	if err == nil {
		err = os.Rename(next.path, f.file.path)
	}
	if err != nil {
		f.compacted = f.file.end // not again at once
		return err
	}
	next.path = f.file.path
	f.file, f.compacted = next, next.end
	clear(f.deleted)
	return nil
}
