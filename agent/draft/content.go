package draft

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"jarvis/index"
	"jarvis/index/text"
)

// Content is all that Jarvis keeps of a file, or its absence. A symbolic link's text is its target.
type Content struct {
	Text   string
	Absent bool
	Form
}

// A Form is how a text is stored.
type Form struct {
	Encoding text.Encoding `json:"encoding,omitempty"`
	Mode     fs.FileMode   `json:"mode"` // the permissions, or else just fs.ModeSymlink; 0 for a buffer that was never saved
}

// Reading the mask means setting it, which is safe only before there are other goroutines.
var umask = func() fs.FileMode {
	mask := syscall.Umask(0)
	syscall.Umask(mask)
	return fs.FileMode(mask)
}()

// NewForm is the form of a new file.
func NewForm() Form { return Form{Mode: 0o666 &^ umask} }

// IsLink reports whether the form is a symbolic link's.
func (f Form) IsLink() bool { return f.Mode == fs.ModeSymlink }

// The modes that git knows.
const (
	gitPlain      = 0o100644
	gitExecutable = 0o100755
	gitLink       = 0o120000
)

// GitMode returns the mode as git writes it.
func (f Form) GitMode() int {
	switch {
	case f.IsLink():
		return gitLink
	case f.Mode&0o100 != 0:
		return gitExecutable
	}
	return gitPlain
}

// WithGitMode changes no more of the permissions than git would know of.
func (f Form) WithGitMode(mode int) Form {
	switch {
	case mode == f.GitMode():
	case mode == gitLink:
		f = Form{Mode: fs.ModeSymlink}
	case f.IsLink():
		f = NewForm().WithGitMode(mode)
	case mode&0o100 != 0:
		f.Mode |= 0o100 | f.Mode&0o044>>2
	default:
		f.Mode &^= 0o111
	}
	return f
}

// Decode returns the content of a file's bytes.
func Decode(raw []byte, mode fs.FileMode) Content {
	c := Content{Text: string(text.Decode(raw)), Form: Form{text.EncodingOf(raw), mode}}
	if c.Encoding != text.Unmarked && !bytes.Equal(c.Bytes(), raw) { // damaged, or binary by chance
		return Content{Text: string(raw), Form: Form{Mode: mode}}
	}
	return c
}

// Link returns the content of a symbolic link.
func Link(target string) Content { return Content{Text: target, Form: Form{Mode: fs.ModeSymlink}} }

// Bytes is the reverse of Decode.
func (c Content) Bytes() []byte { return c.Encoding.Encode(c.Text) }

// IsText reports whether the content has lines that can be edited and merged.
func (c Content) IsText() bool { return !c.IsLink() && strings.IndexByte(c.Text, 0) < 0 }

// Load returns the content of a file on disk, if it has at most limit bytes.
func Load(root *os.Root, path string, limit int) (Content, error) {
	info, err := root.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Content{Absent: true}, nil
	case err != nil:
		return Content{}, err
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := root.Readlink(path)
		return Link(target), err
	case info.IsDir():
		return Content{}, fmt.Errorf("%s is a folder, not a file", path)
	case !info.Mode().IsRegular():
		return Content{}, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > int64(limit):
		return Content{}, fmt.Errorf("%s: %w to change, at over %d bytes; raise [limits].searched_file_bytes and run `jarvis stop`", path, index.ErrTooLarge, limit)
	}
	raw, err := root.ReadFile(path)
	return Decode(raw, info.Mode()), err
}

// A Reader gives the present content of files.
type Reader func(path string) (Content, error)

// OnDisk reads a snapshot's workspace as it is saved.
func OnDisk(snapshot *index.Snapshot) Reader {
	return func(path string) (Content, error) {
		if path == "" {
			return Content{}, errors.New("the path names the workspace itself; name a file in it")
		}
		// A link made since the path was checked could lead it anywhere, even into .git.
		if resolved, err := snapshot.ResolveName(path); err != nil || resolved != path {
			return Content{}, fmt.Errorf("a folder above %s is now a symbolic link or a file", path)
		}
		root, err := os.OpenRoot(snapshot.Root())
		if err != nil {
			return Content{}, err
		}
		defer root.Close() //nolint:errcheck // only read
		return Load(root, path, snapshot.Limits().SearchedBytes)
	}
}

// In reads a snapshot. A buffer has the form of the file under it.
func In(snapshot *index.Snapshot) Reader {
	return func(path string) (Content, error) {
		saved, err := OnDisk(snapshot)(path)
		switch cover, covered := snapshot.Cover(path); {
		case !covered || err != nil:
			return saved, err
		case cover.Deleted:
			return Content{Absent: true}, nil
		default:
			return Content{Text: cover.Text, Form: saved.Form}, nil
		}
	}
}
