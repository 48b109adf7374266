package shadow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/index"
	"jarvis/index/text"
)

// A Capture is what commands have written.
type Capture struct {
	draft.Changes          // merged with what the user has done meanwhile
	Ignored       []string // the output that stays in the shadow, the first time that it does
	Dropped       []string // a sentence for each change that could not be kept
}

// A draft is held in memory, and reviewed by a person.
const maxCapturedFiles, maxCapturedBytes = 5000, 64 << 20

// Capture returns what has changed in the tree since it was last called, on top of the present view.
// A change that is not in the next view shown is taken back.
func (s *Shadow) Capture(ctx context.Context, now View) (Capture, error) {
	c := Capture{Changes: draft.Changes{Contents: map[string]draft.Content{}, Renames: map[string]string{}}}
	if s.disk == nil || !s.shown {
		return c, nil
	}
	touched, err := s.backing.touched(ctx, s.disk)
	if err != nil {
		return c, err
	}
	saved, size := map[string]bool{}, 0
	for _, e := range now.Snapshot.Changes(s.disk) {
		saved[e.Path] = true
	}
	for _, name := range s.sort(touched, now, &c) {
		before, covered := s.held[name]
		s.held[name] = draft.Content{Absent: true, Text: "unknown"} // equals no view's
		if s.tree.note(name); len(c.Contents) > maxCapturedFiles || size > maxCapturedBytes {
			continue
		}
		after, err := s.read(name)
		if err != nil {
			c.Dropped = append(c.Dropped, err.Error())
			continue
		}
		s.held[name] = after
		current, err := now.read(name)
		if !covered {
			before, _ = draft.OnDisk(now.Snapshot)(name)
		}
		if after.IsText() && after != before {
			after.Text = s.backing.outward(after.Text)
		}
		switch merged := draft.Change(name, before, after).Rebase(current); {
		case err != nil && after.Absent: // a folder, whose files are listed too
		case err != nil:
			c.Dropped = append(c.Dropped, err.Error())
		case after == current || after == before:
		case saved[name] && !covered || slices.ContainsFunc(merged.Hunks, draft.IsConflict): // its earlier text is not known
			c.Dropped = append(c.Dropped, name+": the user changed it while the command ran; run it again")
		default:
			c.Contents[name], size = merged.Proposed(), size+len(after.Text)
		}
	}
	if len(c.Contents) > maxCapturedFiles || size > maxCapturedBytes {
		clear(c.Contents)
		c.Dropped = []string{fmt.Sprintf("all of them, being over %d files or %d MiB; add the output to .gitignore, or run it in_place", maxCapturedFiles, maxCapturedBytes>>20)}
	}
	c.pairRenames(now)
	return c, nil
}

// read returns a file of the tree. Where a folder stands, there is none.
func (s *Shadow) read(name string) (draft.Content, error) {
	if info, err := s.tree.root.Lstat(name); err != nil || kindOf(info.Mode()) == index.Gone || info.IsDir() {
		return draft.Content{Absent: true}, nil
	}
	content, err := draft.Load(s.tree.root, name, s.disk.Limits().SearchedBytes)
	if content.IsLink() {
		content.Text = s.backing.outward(content.Text)
	}
	if errors.Is(err, index.ErrTooLarge) {
		err = fmt.Errorf("%s: it is over [limits].searched_file_bytes", name)
	}
	return content, err
}

// sort returns the files among some entries that are for review, and notes the others as ignored.
func (s *Shadow) sort(touched []index.Entry, now View, c *Capture) (files []string) {
	ignoreFiles := map[string]index.Cover{}
	for _, e := range touched {
		if path.Base(e.Path) == ".gitignore" {
			content, _ := s.read(e.Path)
			ignoreFiles[e.Path] = index.Cover{Text: content.Text}
		}
	}
	seen := now.Draft.Over(now.Snapshot)
	ignores, hasIgnoreFile := seen.With(ignoreFiles).Ignorer(), seen.Lists(".gitignore")
	stays := map[string]bool{}
	for _, e := range touched {
		_, covered := s.held[e.Path]
		known := covered || s.disk.Lists(e.Path) && !isOutput(e.Path, true)
		switch {
		case s.tree.isUntouched(e.Path), e.Kind == index.Folder && !e.Ignored && !known:
		case !s.settings.Policy.IsSensitive(e.Path) && (known || !e.Ignored && !ignores(e.Path, false) && !isOutput(e.Path, hasIgnoreFile) && !s.isProgram(e)):
			files = append(files, e.Path)
		default:
			if s.tree.note(e.Path); e.Kind != index.Gone {
				stays[topOutput(e.Path, ignores, hasIgnoreFile)] = true
			}
		}
	}
	c.Ignored = slices.DeleteFunc(slices.Sorted(maps.Keys(stays)), func(name string) bool { return s.told[name] || slices.Contains(disposables, path.Base(name)) })
	maps.Copy(s.told, stays)
	slices.Sort(files)
	return slices.Compact(files)
}

// topOutput returns the outermost ignored folder around a path, or else the path.
func topOutput(name string, ignores func(string, bool) bool, hasIgnoreFile bool) string {
	for end := range name {
		if name[end] == '/' && (ignores(name[:end], true) || isOutput(name[:end], hasIgnoreFile)) {
			return name[:end]
		}
	}
	return name
}

// isProgram reports whether a file is what a linker wrote, as `go build` leaves in any folder.
func (s *Shadow) isProgram(e index.Entry) bool {
	if e.Kind != index.File {
		return false
	}
	in, err := s.tree.root.OpenFile(e.Path, readAtOnce, 0)
	if err != nil {
		return false
	}
	defer in.Close() //nolint:errcheck // only read
	magic := make([]byte, 4)
	_, _ = in.Read(magic)
	return slices.Contains([]string{"\x7fELF", "\xcf\xfa\xed\xfe"}, string(magic))
}

// pairRenames takes a deleted file and a new one with the same text for one that was moved.
func (c Capture) pairRenames(now View) {
	names, deleted := slices.Sorted(maps.Keys(c.Contents)), map[string]string{}
	for _, name := range names {
		if was, _ := now.read(name); c.Contents[name].Absent && strings.TrimSpace(was.Text) != "" {
			deleted[was.Text] = name
		}
	}
	for _, name := range names {
		if from, ok := deleted[c.Contents[name].Text]; ok {
			if was, _ := now.read(name); was.Absent {
				c.Renames[name] = from
				delete(deleted, c.Contents[name].Text)
			}
		}
	}
}

// Summary says, for the model, what did not reach the draft.
func (c Capture) Summary() string {
	var out strings.Builder
	if len(c.Ignored) > 0 {
		fmt.Fprintf(&out, "It wrote ignored files, which stay in the shadow for your later commands and do not reach the workspace, in: %s\n", text.Abridge(strings.Join(c.Ignored, ", "), 300))
	}
	if len(c.Dropped) > 0 {
		fmt.Fprintf(&out, "Changes that were not kept: %s\n", text.Prefix(strings.Join(c.Dropped, "; "), 2000))
	}
	return out.String()
}
