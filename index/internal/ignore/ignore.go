// Package ignore decides which paths git would ignore, one folder at a time.
package ignore

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"jarvis/index/git"
	"jarvis/index/text"
)

// FileName is the name of a folder's own list of patterns.
const FileName = ".gitignore"

// Rules are the patterns in force in one folder. They are immutable, and take
// paths relative to the workspace.
type Rules struct {
	prefix  string // the workspace's path within its work tree: "" or "a/b/"
	sources []source
	matcher *gitignore.Matcher
}

type source struct {
	dir      string // relative to the work tree
	patterns string
}

// Outer finds the rules that reach a workspace from outside it: the user's
// and the repository's exclude files, and the folders above it.
type Outer struct {
	prefix string
	files  []outerFile
}

type outerFile struct{ path, dir string }

// FindOuter locates the files that Outer.Rules reads.
func FindOuter(ctx context.Context, root string) Outer {
	var outer Outer
	top, ok := git.WorkTree(root)
	if !ok {
		return outer
	}
	for _, file := range git.ExcludeFiles(ctx, top) {
		outer.files = append(outer.files, outerFile{file, ""})
	}
	for _, name := range strings.FieldsFunc(root[len(top):], func(r rune) bool { return r == '/' }) {
		outer.files = append(outer.files, outerFile{filepath.Join(top, outer.prefix, FileName), strings.TrimSuffix(outer.prefix, "/")})
		outer.prefix += name + "/"
	}
	return outer
}

// Rules reads the outer files. It returns previous itself if they have not changed.
func (o Outer) Rules(previous *Rules) *Rules {
	var sources []source
	for _, file := range o.files {
		if raw, err := os.ReadFile(file.path); err == nil {
			sources = append(sources, source{file.dir, string(text.Decode(raw))})
		}
	}
	if previous != nil && slices.Equal(sources, previous.sources) {
		return previous
	}
	rules := compile(o.prefix, sources)
	if o.prefix != "" && rules.matcher.Match(o.prefix) {
		// The user chose a folder that its repository ignores, and still wants to see its files.
		rules = compile(o.prefix, nil)
		if previous.Equal(rules) {
			return previous
		}
	}
	return rules
}

// With returns the rules for the folder dir, whose own ignore file holds patterns.
func (r *Rules) With(dir string, patterns []byte) *Rules {
	if len(patterns) == 0 {
		return r
	}
	own := source{strings.TrimSuffix(path.Join(r.prefix, dir), "/"), string(patterns)}
	return compile(r.prefix, append(slices.Clip(r.sources), own))
}

// Nested returns the rules for a repository inside the workspace, which the outer ones do not reach.
func (r *Rules) Nested() *Rules {
	return compile(r.prefix, nil)
}

// Equal reports whether both sets of rules were read from the same text.
func (r *Rules) Equal(other *Rules) bool {
	return r == other || r != nil && other != nil && slices.Equal(r.sources, other.sources)
}

// Ignores reports whether git would ignore the path.
func (r *Rules) Ignores(name string, isDir bool) bool {
	return isGit(name) || r.matcher.MatchPath(r.prefix+name, isDir)
}

func isGit(name string) bool {
	return strings.Contains(name, ".git") && strings.Contains("/"+name+"/", "/.git/")
}

// One matcher holds every level, so that a deeper file can take back what a higher one ignores.
func compile(prefix string, sources []source) *Rules {
	matcher := gitignore.New("")
	for _, s := range sources {
		matcher.AddPatterns([]byte("\n"+s.patterns), s.dir) // it is decoded, so the library must not drop another byte-order mark
	}
	return &Rules{prefix, sources, matcher}
}
