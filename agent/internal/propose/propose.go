// Package propose gathers the changes of one edit or import. Later ones see
// earlier ones, and nothing reaches a draft unless all of them succeed.
package propose

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/guard"
	"jarvis/agent/internal/edit"
	"jarvis/index"
	"jarvis/index/text"
)

// A Proposal is new content for some files.
type Proposal struct {
	draft.Changes
	Before   draft.Reader
	Forgiven map[string][]string // by path, how the quoted text differed from the file's
	// Policy closes the sensitive files. It is nil for what the user imports.
	Policy *guard.Policy

	snapshot *index.Snapshot
}

// New begins a proposal on a snapshot that has the pending draft on top.
func New(snapshot *index.Snapshot, pending draft.Draft) *Proposal {
	return &Proposal{
		Changes:  draft.Changes{Contents: map[string]draft.Content{}, Renames: map[string]string{}},
		Before:   pending.Reader(draft.In(snapshot)),
		Forgiven: map[string][]string{},
		snapshot: snapshot,
	}
}

// A File is one that may be written, as the proposal has it so far.
type File struct {
	Path string
	draft.Content
}

// Open returns the file that a name leads to, through any links. It may be absent.
func (p *Proposal) Open(name string) (File, error) { return p.open(name, p.snapshot.Resolve) }

// OpenName is Open, except that a symbolic link stands for itself.
func (p *Proposal) OpenName(name string) (File, error) { return p.open(name, p.snapshot.ResolveName) }

func (p *Proposal) open(name string, resolve func(string) (string, error)) (File, error) {
	if strings.HasSuffix(name, "/") {
		return File{}, fmt.Errorf("%s names a folder; name a file in it, and the folder is made too", name)
	}
	path, err := resolve(name)
	if err == nil {
		err = guard.CheckWrite(path)
	}
	if err == nil && p.Policy != nil {
		err = p.Policy.CheckOpen(path)
	}
	if err != nil {
		return File{}, err
	}
	content, err := p.read(path)
	return File{path, content}, err
}

func (p *Proposal) read(path string) (draft.Content, error) {
	if content, ok := p.Contents[path]; ok {
		return content, nil
	}
	return p.Before(path)
}

// Missing explains that a file does not exist, with the likeliest remedy.
func Missing(snapshot *index.Snapshot, name string) error {
	namesakes := slices.DeleteFunc(snapshot.Paths(""), func(p string) bool { return !strings.EqualFold(path.Base(p), path.Base(name)) })
	if len(namesakes) == 0 {
		return fmt.Errorf("%s does not exist; check the path with fs_list", name)
	}
	return fmt.Errorf("%s does not exist; did you mean %s?", name, strings.Join(namesakes[:min(len(namesakes), 5)], " or "))
}

// CheckText refuses a file that has no lines to edit.
func (f File) CheckText() error {
	switch {
	case f.IsLink():
		return fmt.Errorf("%s is a symbolic link; change %s instead", f.Path, f.Text)
	case !f.IsText():
		return fmt.Errorf("%s is a binary file, and only text can be edited", f.Path)
	}
	return nil
}

// Put proposes a file's content.
func (p *Proposal) Put(f File, forgiven ...string) error {
	for dir := path.Dir(f.Path); dir != "." && !f.Absent; dir = path.Dir(dir) {
		if above, err := p.read(dir); err == nil && !above.Absent {
			return fmt.Errorf("%s cannot be made, since %s is a file; choose another path", f.Path, dir)
		}
	}
	switch {
	case f.Absent:
		f.Content = draft.Content{Absent: true}
	case !f.IsLink() && f.Encoding == text.Unmarked: // it is read back with its mark, if it starts with one
		f.Content = draft.Decode(f.Bytes(), f.Mode)
	}
	p.Contents[f.Path] = f.Content
	p.Forgiven[f.Path] = slices.Compact(slices.Sorted(slices.Values(append(p.Forgiven[f.Path], forgiven...))))
	return nil
}

// Replace is edit.Replace on a file.
func (p *Proposal) Replace(name, old, replacement string, all bool) error {
	f, err := p.Open(name)
	if err == nil && f.Absent {
		err = Missing(p.snapshot, f.Path)
	}
	if err = cmp.Or(err, f.CheckText()); err != nil {
		return err
	}
	result, err := edit.Replace(f.Text, old, replacement, all)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	f.Text = result.Text
	return p.Put(f, result.Forgiven...)
}
