package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"jarvis/agent/draft"
)

// Find returns the landing that a crash left behind, or nil.
func (j Journal) Find() (*Landing, error) {
	for _, s := range []state{committed, aborted, staged} {
		encoded, err := os.ReadFile(j.path(s))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		l := &Landing{journal: j, state: s}
		if s == staged && !json.Valid(encoded) { // it was cut short, so nothing was staged under it yet
			return l, nil
		}
		if err := l.decode(encoded); err != nil {
			return nil, fmt.Errorf("%s %w", j.path(s), err)
		}
		return l, nil
	}
	return nil, nil
}

func (r *Record) decode(encoded []byte) error {
	var head struct{ Version int }
	if json.Unmarshal(encoded, &head) == nil && head.Version > version {
		return fmt.Errorf("is a newer Jarvis's (version %d; this one knows %d); upgrade Jarvis", head.Version, version)
	}
	err := json.Unmarshal(encoded, r)
	if err == nil && slices.ContainsFunc(r.Files, func(f draft.File) bool { return len(f.Hunks) == 0 }) {
		err = errors.New("a file has no hunks")
	}
	if err != nil {
		return fmt.Errorf("is damaged (%w); check your files, then delete it", err)
	}
	return nil
}

// Resume completes a landing that was found. It reports false, and changes nothing, if the
// landing was not committed or the user has since changed its lines. It must then be aborted.
func (l *Landing) Resume() (complete bool, err error) {
	if l.state != committed {
		return false, nil
	}
	err = l.inRoot(func(d disk) error {
		left := l.where(func(i int) bool { return !l.hasLanded(d, i) }).Rebase(d.read)
		if complete = len(left.Conflicts()) == 0; !complete {
			return nil
		}
		return l.rewrite(d, left)
	})
	return complete, err
}

func (l *Landing) takeBack(d disk) error {
	return l.rewrite(d, l.where(func(i int) bool { return l.hasLanded(d, i) }).Reverse(d.read).Clean())
}

func (l *Landing) where(test func(int) bool) draft.Draft {
	var files draft.Draft
	for i, f := range l.Files {
		if test(i) {
			files = append(files, f)
		}
	}
	return files
}

func (l *Landing) hasLanded(d disk, i int) bool {
	f := l.Files[i]
	current, err := d.read(f.Path)
	return err == nil && current != f.Base && (needsStaging(f) && !d.exists(l.stagedName(i)) || len(f.Rebase(current).Hunks) == 0)
}

// rewrite applies the hunks of some of the landing's files, one file after another.
func (l *Landing) rewrite(d disk, files draft.Draft) error {
	for _, f := range files {
		spare := l.spareName(slices.IndexFunc(l.Files, func(own draft.File) bool { return own.Path == f.Path }))
		if err := errors.Join(d.root.MkdirAll(path.Dir(f.Path), 0o777), d.discard(spare)); err != nil {
			return err
		}
		if err := d.stage(f, spare); err != nil {
			return err
		}
		if err := d.place(f, spare); err != nil {
			return err
		}
	}
	d.syncFolders(files)
	return nil
}
