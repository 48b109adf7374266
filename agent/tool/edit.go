package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/guard"
	"jarvis/agent/internal/edit"
	"jarvis/agent/internal/propose"
	"jarvis/index/text"
)

type editArguments struct {
	Path       string `json:"path"`
	OldString  string `json:"old_string" jsonschema:"the current text, exactly, without line numbers"`
	NewString  string `json:"new_string"`
	ReplaceAll bool   `json:"replace_all,omitempty"`
}

var fsEdit = define("fs.edit", guard.Edits,
	"Replace text in a file. old_string must match one place, unless replace_all is set.",
	func(_ context.Context, env Env, a editArguments) (Result, error) {
		return change(env, len(a.NewString), func(p *propose.Proposal) error {
			return p.Replace(a.Path, a.OldString, a.NewString, a.ReplaceAll)
		})
	})

type writeArguments struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

var fsWrite = define("fs.write", guard.Edits,
	"Create a file, with any folders that it needs, or replace all of one that you have read. To change part of a file, use fs_edit.",
	func(_ context.Context, env Env, a writeArguments) (Result, error) {
		return change(env, len(a.Content), func(p *propose.Proposal) error {
			f, err := p.Open(a.Path)
			if err = cmp.Or(err, f.CheckText(), checkSeen(env.Seen[f.Path], f.Path, f.Text)); err != nil {
				return err
			}
			if f.Encoding != text.Unmarked {
				a.Content = strings.TrimPrefix(a.Content, "\ufeff")
			}
			if f.Absent {
				f.Form = draft.NewForm()
			}
			f.Text, f.Absent = edit.Overwrite(f.Text, a.Content), false
			return p.Put(f)
		})
	})

type patchArguments struct {
	Diff string `json:"diff"`
}

var fsPatch = define("fs.patch", guard.Edits,
	"Apply a unified diff to one or more files, all or nothing. Name each file with --- a/PATH and +++ b/PATH, or /dev/null to create or delete it. Hunks are found by their context, so line numbers need not be right. Git's headers for renames and modes work, and so does the *** Begin Patch form.",
	func(_ context.Context, env Env, a patchArguments) (Result, error) {
		return change(env, len(a.Diff), func(p *propose.Proposal) error {
			if err := p.Patch(a.Diff); err != nil {
				return fmt.Errorf("no file was changed: %w", err)
			}
			return nil
		})
	})

// change makes a proposal for a call that wrote size bytes, checks it, and says what it does to each file.
func change(env Env, size int, fill func(*propose.Proposal) error) (Result, error) {
	if limit := env.Limits.WriteBytes; size > limit {
		return Result{}, fmt.Errorf("%d bytes is more than one call may write ([limits].write_bytes is %d); split the change", size, limit)
	}
	p := propose.New(env.Snapshot, env.Draft)
	p.Policy = &env.Policy
	if err := fill(p); err != nil {
		return Result{}, err
	}
	files, err := draft.Draft{}.Propose(p.Changes, p.Before)
	if err != nil {
		return Result{}, err
	}
	made := draft.Draft{}.With(files...)
	if len(made) == 0 {
		return Result{}, errors.New("nothing changed: the files already have that content")
	}
	result := Result{Text: made.Summary(), Changes: p.Changes, Edit: made, Touched: made.Paths(), Seen: map[string]string{}}
	for _, f := range made {
		after := p.Contents[f.Path].Text
		if err := edit.CheckEncoding(f.Base.Text, after); err != nil {
			return Result{}, fmt.Errorf("%s: %w", f.Path, err)
		}
		source, _ := made.File(cmp.Or(p.Renames[f.Path], f.Path))
		if checkSeen(env.Seen[source.Path], source.Path, source.Base.Text) == nil {
			result.Seen[f.Path] = digest(after)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(p.Forgiven)) {
		if forgiven := p.Forgiven[path]; len(forgiven) > 0 {
			result.Text += fmt.Sprintf("The match in %s was loose: your text differs from the file's in %s. The file's own style was kept.\n", path, strings.Join(forgiven, " and "))
		}
	}
	return result, nil
}
