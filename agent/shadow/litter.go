package shadow

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"jarvis/index"
	"jarvis/index/git"
)

// Litter is what commands write that is not for review. It serves the later commands
// of their conversation, but nobody knows what text it was made from. So it is swept up
// before anybody else comes. Build trees and caches stay, since they check their sources.

// A sorter divides what commands have touched into files for review and litter.
type sorter struct {
	*Shadow
	ignores       func(name string, isFolder bool) bool
	hasIgnoreFile bool
	review        []string
	others        []index.Entry
}

// sort returns the files that are for review, and notes the rest.
func (s *Shadow) sort(ctx context.Context, touched []index.Entry, now View, c *Capture) []string {
	ignoreFiles := map[string]index.Cover{}
	for _, e := range touched {
		if path.Base(e.Path) == ".gitignore" {
			content, _ := s.read(e.Path)
			ignoreFiles[e.Path] = index.Cover{Text: content.Text}
		}
	}
	seen := now.Draft.Over(now.Snapshot)
	o := sorter{Shadow: s, ignores: seen.With(ignoreFiles).Ignorer(), hasIgnoreFile: seen.Lists(".gitignore")}
	for _, e := range touched {
		o.take(e)
	}
	o.rescue(ctx)
	for _, e := range o.others {
		top := o.top(e.Path)
		if s.tree.note(e.Path); s.useOf(top) != buildTree && (s.useOf(top) != disposable || e.Path == ".git") {
			c.litter = append(c.litter, e.Path)
		}
		if !s.told[top] && s.useOf(top) != disposable {
			s.told[top], c.Ignored = true, append(c.Ignored, top)
		}
	}
	slices.Sort(c.Ignored)
	slices.Sort(o.review)
	return slices.Compact(o.review)
}

func (o *sorter) take(e index.Entry) {
	_, covered := o.held[e.Path]
	switch {
	case e.Ignored && e.Kind == index.Folder:
		if o.hasChanged(e.Path) || o.useOf(e.Path) == buildTree && !o.tree.isUntouched(e.Path) {
			o.others = append(o.others, e)
		}
	case e.Ignored && e.Kind == index.Gone && o.tree.stamp(e.Path) != stamp{}: // it is only ignored no longer
	case o.tree.isUntouched(e.Path), e.Kind == index.Folder && !covered && !o.disk.Lists(e.Path):
	case o.settings.Policy.IsSensitive(e.Path):
		o.others = append(o.others, e)
	case covered || !isOutput(e.Path, o.hasIgnoreFile) && (o.disk.Lists(e.Path) || !e.Ignored && !o.ignores(e.Path, false) && !o.isProgram(e)):
		o.review = append(o.review, e.Path)
	default:
		o.others = append(o.others, e)
	}
}

// rescue takes for review what only looks like output: a file that git tracks, a new one among those, or one that was moved.
func (o *sorter) rescue(ctx context.Context) {
	tops, gone := map[string][]string{}, map[string]bool{}
	for _, e := range o.others {
		if top := o.top(e.Path); o.useOf(top) == output && (o.ignored[top] == nil || !o.ignored[top].large) {
			tops[top] = nil
		}
	}
	if len(tops) == 0 || len(tops) > maxCapturedFiles {
		return
	}
	tracked, _ := git.Run(ctx, o.pool.Root, append([]string{"ls-files", "-z", "--"}, slices.Collect(maps.Keys(tops))...)...) // with no git, nothing is
	for name := range strings.SplitSeq(tracked, "\x00") {
		if name != "" && !o.settings.Policy.IsSensitive(name) {
			tops[o.top(name)] = append(tops[o.top(name)], name)
		}
	}
	for _, name := range o.review {
		gone[path.Base(name)] = gone[path.Base(name)] || o.tree.stamp(name) == stamp{}
	}
	for _, e := range o.others {
		gone[path.Base(e.Path)] = gone[path.Base(e.Path)] || e.Kind == index.Gone && len(tops[o.top(e.Path)]) > 0
	}
	o.others = slices.DeleteFunc(o.others, func(e index.Entry) bool {
		own := tops[o.top(e.Path)]
		switch {
		case o.settings.Policy.IsSensitive(e.Path):
			return false
		case e.Kind == index.Folder:
			o.review = append(o.review, slices.DeleteFunc(slices.Clone(own), o.isAsGiven)...)
			return false
		case slices.Contains(own, e.Path), !o.ignores(e.Path, false) && (len(own) > 0 || e.Kind != index.Gone && gone[path.Base(e.Path)]):
			o.review = append(o.review, e.Path)
			return true
		}
		return false
	})
}

// isAsGiven reports whether no command has touched a file in an ignored folder. One that the shadow was never given is not deleted.
func (o *sorter) isAsGiven(name string) bool {
	return o.tree.isUntouched(name) || !o.tree.knows(name) && !exists(filepath.Join(o.backing.writes(), name))
}

// top returns the outermost ignored folder around a path, or else the path.
func (o *sorter) top(name string) string {
	for end := range name {
		if name[end] == '/' && (o.ignores(name[:end], true) || isOutput(name[:end], o.hasIgnoreFile)) {
			return name[:end]
		}
	}
	return name
}

// isProgram reports whether a file is what a linker wrote, as `go build` leaves in any folder.
func (o *sorter) isProgram(e index.Entry) bool {
	if e.Kind != index.File {
		return false
	}
	in, err := o.tree.root.OpenFile(e.Path, readAtOnce, 0)
	if err != nil {
		return false
	}
	defer in.Close() //nolint:errcheck // only read
	magic := make([]byte, 4)
	_, _ = in.Read(magic)
	return slices.Contains([]string{"\x7fELF", "\xcf\xfa\xed\xfe"}, string(magic))
}

func (s *Shadow) useOf(name string) use {
	if folder := s.ignored[name]; folder != nil {
		return folder.use
	}
	return useOf(filepath.Join(s.backing.writes(), name))
}

// hasChanged looks an ignored folder of the shadow's over, and compares it with the last time. It leaves build trees and caches alone.
func (s *Shadow) hasChanged(name string) bool {
	use := s.useOf(name)
	if use == buildTree || use == disposable {
		return false
	}
	last := s.signatures[name]
	s.signatures[name] = lookOver(s.backing.writes(), name, use).signature
	return s.signatures[name] != last
}

// Discard takes back all that commands have written since the last Capture, but for what adds to earlier litter.
func (s *Shadow) Discard(ctx context.Context, now View) error {
	earlier, told := maps.Clone(s.litter), maps.Clone(s.told)
	c, err := s.Capture(context.WithoutCancel(ctx), now)
	for _, name := range c.litter {
		if !earlier[name] && !s.pool.hostsJobs(s) { // a job may need it
			delete(s.litter, name)
			s.sweepings = append(s.sweepings, name)
		}
	}
	s.told = told
	return err
}
