package propose

import (
	"cmp"
	"fmt"

	"jarvis/agent/draft"
	"jarvis/agent/internal/edit"
	"jarvis/index/text"
)

// Patch applies every file's part of a patch.
func (p *Proposal) Patch(diff string) error {
	patches, err := edit.ParsePatch(diff)
	for i := 0; err == nil && i < len(patches); i++ {
		err = p.apply(patches[i])
	}
	return err
}

func (p *Proposal) apply(patch edit.Patch) error {
	source, err := p.source(patch)
	if err != nil {
		return err
	}
	content := source.Content
	if patch.HasMark() && content.Encoding == text.UTF8 {
		content.Text, content.Encoding = string(content.Bytes()), text.Unmarked
	}
	result, err := patch.Apply(content.Text)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", cmp.Or(source.Path, patch.To), err)
	case patch.To == "" && len(patch.Hunks) > 0 && result.Text != "":
		return fmt.Errorf("%s has lines that the deletion does not list; read it again, or send only the two header lines", source.Path)
	}
	if content.Text = result.Text; patch.Mode != 0 {
		content.Form = content.WithGitMode(patch.Mode)
	}
	if patch.To == patch.From {
		return p.Put(File{source.Path, content}, result.Forgiven...)
	}
	if patch.From != "" && !patch.Copy {
		p.Contents[source.Path] = draft.Content{Absent: true}
	}
	if patch.To == "" {
		return nil
	}
	target, err := p.OpenName(patch.To)
	if err == nil && !target.Absent {
		err = fmt.Errorf("%s already exists; patch its current lines instead", target.Path)
	}
	if err != nil {
		return err
	}
	if patch.From != "" && !patch.Copy {
		p.Renames[target.Path] = cmp.Or(p.Renames[source.Path], source.Path)
	}
	return p.Put(File{target.Path, content}, result.Forgiven...)
}

// source returns the file that a patch starts from. An edit goes through a link; a deletion or a rename does not.
func (p *Proposal) source(patch edit.Patch) (File, error) {
	if patch.From == "" {
		return File{Content: draft.Content{Form: draft.NewForm()}}, nil
	}
	open := p.OpenName
	if patch.To == patch.From && !patch.IsLink() {
		open = p.Open
	}
	f, err := open(patch.From)
	if err != nil {
		return f, err
	}
	// Git copies a file as it was before the patch.
	if original, err := p.Before(f.Path); patch.Copy && err == nil && !original.Absent {
		f.Content = original
	}
	switch {
	case f.Absent:
		return f, Missing(p.snapshot, f.Path)
	case patch.IsLink() && !f.IsLink():
		return f, fmt.Errorf("the patch takes %s for a symbolic link, but it is a file; patch its lines instead", f.Path)
	case len(patch.Hunks) > 0 && !patch.IsLink():
		return f, f.CheckText()
	}
	return f, nil
}
