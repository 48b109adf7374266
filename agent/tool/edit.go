package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/guard"
	"jarvis/agent/internal/edit"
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
		p := propose(env)
		path, before, err := p.existing(a.Path)
		if err != nil {
			return Result{}, err
		}
		after, err := edit.Replace(before, a.OldString, a.NewString, a.ReplaceAll)
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", path, err)
		}
		p.changes[path] = draft.Content{Text: after}
		return p.finish(len(a.NewString))
	})

type writeArguments struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

var fsWrite = define("fs.write", guard.Edits,
	"Create a file, with any folders that it needs, or replace all of one that you have read. To change part of a file, use fs.edit.",
	func(_ context.Context, env Env, a writeArguments) (Result, error) {
		p := propose(env)
		path, before, err := p.open(a.Path)
		if err != nil {
			return Result{}, err
		}
		switch seen := env.Seen[path]; {
		case before.Text == "" || seen == digest(before.Text):
		case seen == "":
			return Result{}, fmt.Errorf("%s exists, and you have not read it; read it first, or use fs.edit", path)
		default:
			return Result{}, fmt.Errorf("%s has changed since you read it, and writing it would lose that change; read it again, or use fs.edit", path)
		}
		p.changes[path] = draft.Content{Text: edit.Overwrite(before.Text, a.Content)}
		return p.finish(len(a.Content))
	})

type patchArguments struct {
	Diff string `json:"diff"`
}

var fsPatch = define("fs.patch", guard.Edits,
	"Apply a unified diff to one or more files, all or nothing. Name each file with --- a/PATH and +++ b/PATH, or /dev/null to create or delete it. Hunks are found by their context, so line numbers need not be right.",
	func(_ context.Context, env Env, a patchArguments) (Result, error) {
		p := propose(env)
		if err := p.checkSize(len(a.Diff)); err != nil {
			return Result{}, err
		}
		patches, err := edit.ParsePatch(a.Diff)
		for i := 0; err == nil && i < len(patches); i++ {
			err = p.patch(patches[i])
		}
		if err != nil {
			return Result{}, fmt.Errorf("no file was changed: %w", err)
		}
		return p.finish(len(a.Diff))
	})

// A proposal gathers one call's changes. Later ones see earlier ones.
type proposal struct {
	env        Env
	changes    map[string]draft.Content
	executable map[string]bool
}

func propose(env Env) proposal { return proposal{env, map[string]draft.Content{}, map[string]bool{}} }

// open returns the resolved path and the content of a file that may be written.
func (p proposal) open(name string) (string, draft.Content, error) {
	path, err := p.env.Snapshot.Resolve(name)
	if err == nil {
		err = guard.CheckWrite(path)
	}
	if strings.HasSuffix(name, "/") {
		err = fmt.Errorf("%s names a folder; name a file in it, and the folder is made too", name)
	}
	if err != nil {
		return "", draft.Content{}, err
	}
	if content, ok := p.changes[path]; ok {
		return path, content, nil
	}
	content, err := draft.Read(p.env.Snapshot, path)
	if text.IsBinary([]byte(content.Text)) {
		err = fmt.Errorf("%s is a binary file, and only text can be edited", path)
	}
	return path, content, err
}

func (p proposal) existing(name string) (path, content string, err error) {
	path, found, err := p.open(name)
	if err == nil && found.Absent {
		err = suggestPath(p.env.Snapshot, path, fs.ErrNotExist)
	}
	return path, found.Text, err
}

func (p proposal) patch(patch edit.Patch) error {
	var from, before string
	var err error
	if patch.From != "" {
		if from, before, err = p.existing(patch.From); err != nil {
			return err
		}
		if patch.To != patch.From && p.mode(patch.From)&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symbolic link, and a patch would delete its target instead; use shell.exec", patch.From)
		}
		p.changes[from] = draft.Content{Absent: true}
	}
	after, err := patch.Apply(before)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", cmp.Or(from, patch.To), err)
	case patch.To == "" && len(patch.Hunks) > 0 && after != "":
		return fmt.Errorf("%s has lines that the deletion does not list; read it again, or send only the two header lines", from)
	case patch.To == "":
		return nil
	}
	to, target, err := p.open(patch.To)
	if err == nil && !target.Absent {
		err = fmt.Errorf("%s already exists; patch its current lines instead", to)
	}
	p.changes[to] = draft.Content{Text: after}
	if to != from && (patch.Executable || from != "" && p.mode(from)&0o100 != 0) {
		p.executable[to] = true
	}
	return err
}

// mode returns the mode of a name on disk, without following a link, or 0.
func (p proposal) mode(name string) fs.FileMode {
	if !filepath.IsAbs(name) {
		name = filepath.Join(p.env.Snapshot.Root(), name)
	}
	if info, err := os.Lstat(name); err == nil {
		return info.Mode()
	}
	return 0
}

func (p proposal) checkSize(size int) error {
	if limit := p.env.Limits.WriteBytes; size > limit {
		return fmt.Errorf("%d bytes is more than one call may write ([limits].write_bytes is %d); split the change", size, limit)
	}
	return nil
}

// finish checks the changes, and says what each does.
func (p proposal) finish(size int) (Result, error) {
	if err := p.checkSize(size); err != nil {
		return Result{}, err
	}
	result := Result{Changes: p.changes, Touched: slices.Sorted(maps.Keys(p.changes)), Seen: map[string]string{}}
	result.Executable = slices.Collect(maps.Keys(p.executable))
	for _, path := range result.Touched {
		before, err := draft.Read(p.env.Snapshot, path)
		if err == nil {
			err = edit.CheckEncoding(before.Text, p.changes[path].Text)
		}
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", path, err)
		}
		if before.Text == "" || p.env.Seen[path] == digest(before.Text) {
			result.Seen[path] = digest(p.changes[path].Text)
		}
		if before != p.changes[path] {
			result.Text += draft.File{Path: path, Base: before}.Propose(p.changes[path]).Summary() + "\n"
		}
	}
	if result.Text == "" {
		return Result{}, errors.New("nothing changed: the files already have that content")
	}
	return result, nil
}
