package check

import (
	"path"
	"slices"
	"strings"

	"jarvis/index"
	"jarvis/index/graph"
	"jarvis/index/lineage"
)

// A tree is a snapshot's files, listed once for the many questions of one call.
type tree struct {
	snapshot *index.Snapshot
	paths    []string            // in order
	byName   map[string][]string // by last element
	texts    map[string]string
}

func newTree(snapshot *index.Snapshot) *tree {
	t := &tree{snapshot, snapshot.Paths(""), map[string][]string{}, map[string]string{}}
	for _, file := range t.paths {
		t.byName[path.Base(file)] = append(t.byName[path.Base(file)], file)
	}
	return t
}

// has reports whether there is a file or, given a final slash, a folder.
func (t *tree) has(name string) bool {
	if dir, isFolder := strings.CutSuffix(name, "/"); isFolder {
		return len(t.below(dir)) > 0
	}
	_, found := slices.BinarySearch(t.paths, name)
	return found
}

// below returns the files at any depth in a folder.
func (t *tree) below(dir string) []string {
	if dir == "." {
		return t.paths
	}
	first, _ := slices.BinarySearch(t.paths, dir+"/")
	end, _ := slices.BinarySearch(t.paths, dir+"0") // the byte after the slash
	return t.paths[first:end]
}

// named returns the files with any of the names, except foreign ones.
func (t *tree) named(names ...string) []string {
	var files []string
	for _, name := range names {
		files = append(files, filter(t.byName[name], isOwn)...)
	}
	return files
}

// read returns a file's text, or "" if there is none to be had.
func (t *tree) read(file string) string {
	text, known := t.texts[file]
	if !known && t.has(file) {
		text, _ = t.snapshot.Read(file)
		t.texts[file] = text
	}
	return text
}

// mentioning returns those of the files whose text has a match.
func (t *tree) mentioning(files []string, pattern lazyPattern) []string {
	return filter(files, func(file string) bool { return pattern().MatchString(t.read(file)) })
}

// projects returns every project, outermost first.
func (t *tree) projects() []project {
	var projects []project
	for _, e := range ecosystems {
		projects = append(projects, e.projects(t)...)
	}
	projects = append(projects, makefile{}.besides(t, projects)...)
	slices.SortStableFunc(projects, func(a, b project) int { return strings.Compare(a.dir, b.dir) })
	return projects
}

// isOwn reports whether a file is the workspace's own code, and neither a dependency nor input for tests.
func isOwn(file string) bool { return !graph.IsTestData(file) && !isInstalled(file) }

func isInstalled(file string) bool {
	return graph.InFolder(file, "vendor", "node_modules", "site-packages", ".venv", "venv", ".tox")
}

// under reports whether a path is dir or lies below it.
func under(file, dir string) bool { return dir == "." || lineage.Within(file, dir) }

func filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func sortedSet(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
