package index

import (
	"context"
	"maps"
	"path"
	"slices"

	"jarvis/index/graph"
	"jarvis/index/internal/search"
	"jarvis/index/syntax"
)

// A source is a snapshot as packages graph and rank read it, for the length of one
// query. If ctx ends, its lists come out short, and the query must return ctx's error.
type source struct {
	*Snapshot
	ctx context.Context
}

func (s source) parse(f *file) graph.File {
	return graph.File{Path: f.path, Language: f.language, Facts: s.workspace.factsOf(f)}
}

func (s source) File(path string) graph.File {
	if f := s.listed(path); f != nil && f.language != nil {
		return s.parse(f)
	}
	return graph.File{}
}

func (s source) Gist(path string, derive func() string) string {
	f := s.listed(path)
	if f != nil && f.gist.Load() != nil {
		return *f.gist.Load()
	}
	gist := derive()
	if f != nil && gist != "" {
		f.gist.Store(&gist)
	}
	return gist
}

func (s source) Has(path string) bool { return s.listed(path) != nil }

func (s source) Folder(dir string) ([]string, bool) {
	files, exists := s.folder(dir)
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.path
	}
	return paths, exists
}

func (s source) Named(base string) []string {
	paths := append(slices.Collect(maps.Keys(s.covers)), s.disk.named(base)...)
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(name string) bool {
		return s.covers[name] != nil && (path.Base(name) != base || !s.Has(name))
	})
}

// A sieve picks the source files that pass a test on their facts. For a file that is not
// parsed yet it first tries a test on the text, which is what keeps a cold start quick.
type sieve struct {
	facts func(*syntax.Facts) bool
	text  func(*file, []byte) bool
	// The filters of any file that passes have these: that of its names, and that of its text.
	nameBits, textBits []uint32
}

func (v sieve) mayPass(f *file) bool {
	if f.language == nil {
		return false
	}
	if known := f.parsed.Load(); known != nil {
		return v.facts(&known.Facts)
	}
	d := f.digest.Load()
	return d == nil || d.filter == nil || d.filter.Has(v.textBits)
}

// siftAll is sift over the whole workspace.
func (s source) siftAll(v sieve) []graph.File {
	return s.sift(s.narrowed(func(c *catalog) []int32 { return append(c.names.Select(v.nameBits), c.unparsed...) }, v.mayPass), v)
}

func (s source) sift(files []*file, v sieve) []graph.File {
	if !slices.ContainsFunc(files, func(f *file) bool { return f.parsed.Load() == nil }) {
		slices.SortFunc(files, byPath)
		passed := make([]graph.File, 0, len(files))
		for _, f := range files {
			if parsed := s.parse(f); v.facts(parsed.Facts) {
				passed = append(passed, parsed)
			}
		}
		return passed
	}
	return gather(s.ctx, s.Snapshot, files, func(f *file) []graph.File {
		worthParsing := f.parsed.Load() != nil || v.text == nil
		if !worthParsing {
			s.workspace.look(f, s.workspace.limits.ParsedBytes, func(content []byte) { worthParsing = v.text(f, content) })
		}
		if !worthParsing || !v.facts(s.workspace.factsOf(f)) {
			return nil
		}
		return []graph.File{s.parse(f)}
	})
}

func defining(name syntax.Name) sieve {
	return sieve{
		func(facts *syntax.Facts) bool { return facts.Defines(name) },
		func(f *file, content []byte) bool { return f.language.MayDefine(content, name.Text) },
		name.Defined, search.BitsOf(name.Text),
	}
}

func (s source) Defining(name syntax.Name) []graph.File { return s.siftAll(defining(name)) }

func (s source) DefiningIn(dir string, name syntax.Name) []graph.File {
	v := defining(name)
	all, _ := s.folder(dir)
	var files []*file
	for _, f := range all {
		if v.mayPass(f) {
			files = append(files, f)
		}
	}
	return s.sift(files, v)
}

func (s source) Mentioning(name syntax.Name) []graph.File {
	textBits := search.BitsOf(name.Text)
	if name.Text == "default" { // an import need not write it
		textBits = nil
	}
	return s.siftAll(sieve{
		func(facts *syntax.Facts) bool { return facts.Mentions(name) },
		func(f *file, content []byte) bool { return f.language.MayMention(content, name.Text) },
		name.Mentioned, textBits,
	})
}

func (s source) Sources() []graph.File { return s.siftAll(sieve{facts: anyFacts}) }

func anyFacts(*syntax.Facts) bool { return true }
