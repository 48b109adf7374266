package draft

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"syscall"

	"jarvis/index/text"
)

// Staged holds files whose new content is on disk beside them, so that all
// that is left to land them is a rename each.
type Staged struct {
	root    *os.Root
	files   []stagedFile
	folders []string // made for new files
}

type stagedFile struct {
	File
	temporary string // "" for a deletion
}

// Stage prepares to apply all hunks of the files to the workspace at root.
// The caller must Close the result, whether or not it commits.
func Stage(root string, files Draft) (*Staged, error) {
	handle, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	s := &Staged{root: handle}
	for _, f := range files {
		if err := s.stage(f); err != nil {
			s.Close()
			return nil, fmt.Errorf("cannot write %s: %w", f.Path, err)
		}
	}
	return s, nil
}

func (s *Staged) stage(f File) error {
	original, err := s.readBase(f)
	if err != nil {
		return err
	}
	info, err := s.root.Stat(f.Path)
	if err == nil && info.Mode()&0o200 == 0 {
		return errors.New("it is read-only; make it writable and accept again")
	}
	proposed := f.Proposed()
	if proposed.Absent {
		s.files = append(s.files, stagedFile{File: f})
		return nil
	}
	raw, err := text.Encode(proposed.Text, original)
	if err != nil {
		return err
	}
	if err := s.makeFolder(path.Dir(f.Path)); err != nil {
		return err
	}
	temporary := path.Join(path.Dir(f.Path), ".jarvis-"+newID())
	mode := fs.FileMode(0o666)
	if f.Executable {
		mode = 0o777
	}
	out, err := s.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	s.files = append(s.files, stagedFile{f, temporary})
	if info != nil {
		owner := info.Sys().(*syscall.Stat_t)
		_ = out.Chown(int(owner.Uid), int(owner.Gid)) // only root may give a file away
		err = out.Chmod(info.Mode())
	}
	_, writeErr := out.Write(raw)
	return errors.Join(err, writeErr, out.Sync(), out.Close())
}

// readBase returns the file's bytes, provided that they are still the base of its hunks.
func (s *Staged) readBase(f File) ([]byte, error) {
	raw, err := s.root.ReadFile(f.Path)
	absent := errors.Is(err, fs.ErrNotExist)
	if err != nil && !absent {
		return nil, err
	}
	if (Content{string(text.Decode(raw)), absent}) != f.Base {
		return nil, errors.New("it changed on disk during the landing; accept again")
	}
	return raw, nil
}

func (s *Staged) makeFolder(dir string) error {
	if _, err := s.root.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.makeFolder(path.Dir(dir)); err != nil {
		return err
	}
	s.folders = append(s.folders, dir)
	return s.root.Mkdir(dir, 0o777)
}

// Commit puts the new content in place.
func (s *Staged) Commit() error {
	// An editor may have taken seconds to answer since the files were staged.
	for _, f := range s.files {
		if _, err := s.readBase(f.File); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.Path, err)
		}
	}
	for len(s.files) > 0 {
		f := s.files[0]
		var err error
		if f.temporary == "" {
			err = s.root.Remove(f.Path)
		} else {
			err = s.root.Rename(f.temporary, f.Path)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", f.Path, err)
		}
		s.files = s.files[1:]
	}
	s.folders = nil
	return nil
}

// Close removes whatever was staged and not committed.
func (s *Staged) Close() {
	for _, f := range s.files {
		if f.temporary != "" {
			_ = s.root.Remove(f.temporary)
		}
	}
	for _, dir := range slices.Backward(s.folders) {
		_ = s.root.Remove(dir)
	}
	_ = s.root.Close()
}
