package index

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"jarvis/index/graph"
	"jarvis/index/syntax"
)

// Status says how far indexing has come.
type Status struct {
	Files      int
	Pending    int // files that wait to be learnt
	Symbols    int
	Watches    int
	Problems   []string // what is left out or slow, each with its remedy
	WatchFault string   // the one of those that is about watching
}

// Progress returns the number of files on disk, and of those that wait to be learnt. It is quick.
func (s *Snapshot) Progress() (files, pending int) { return s.disk.count, s.workspace.backlog.size() }

// Status counts what the snapshot knows so far. It parses no source.
func (s *Snapshot) Status() Status {
	status := Status{Watches: s.watches, Pending: s.workspace.backlog.size()}
	var unparsed, unsearched, unreadable, binary, aside []string
	limits := s.workspace.limits
	for f := range s.files() {
		status.Files++
		if known := f.parsed.Load(); known != nil {
			status.Symbols += known.SymbolCount()
		}
		switch d := f.digest.Load(); {
		case f.size() > limits.SearchedBytes:
			if s.workspace.startsAsText(f) {
				unsearched = append(unsearched, f.path)
			}
		case d != nil && d.unread:
			unreadable = append(unreadable, f.path)
		case f.isBinarySource():
			binary = append(binary, f.path)
		case f.size() > limits.ParsedBytes && f.language != nil:
			unparsed = append(unparsed, f.path)
		case f.aside() != 0:
			aside = append(aside, setAside(f.path, f.aside()))
		}
	}
	s.disk.walk(func(dir *folder) bool {
		if dir.unreadable {
			unreadable = append(unreadable, dir.path+"/")
		}
		return true
	})
	if s.watchFault != nil {
		status.WatchFault = s.watchFault.Error()
		status.Problems = append(status.Problems, status.WatchFault)
	}
	report := func(paths []string, fault, remedy string) {
		if slices.Sort(paths); len(paths) > 0 {
			status.Problems = append(status.Problems, fmt.Sprintf("%s: %s; %s", fault, Sample(paths), remedy))
		}
	}
	report(unparsed, fmt.Sprintf("not parsed, being over %d bytes", limits.ParsedBytes), "raise [limits].parsed_file_bytes and run `jarvis stop`")
	report(unsearched, fmt.Sprintf("not searched, being over %d bytes", limits.SearchedBytes), "raise [limits].searched_file_bytes and run `jarvis stop`")
	report(unreadable, "not readable", "change the permissions, or ignore it in .gitignore")
	report(binary, "not parsed or searched, having a NUL byte", nulRemedy)
	status.Problems = slices.Concat(status.Problems, firstFew(aside, "are set aside"),
		firstFew(graph.New(source{s, context.Background()}).BrokenManifests(), "cannot be read as manifests"))
	return status
}

// SetAside describes the files that With has put on top of below, and that are known to be set aside.
func (s *Snapshot) SetAside(below *Snapshot) (problems []string) {
	for _, path := range slices.Sorted(maps.Keys(s.covers)) {
		if f := s.covers[path]; f != below.covers[path] && f.aside() != 0 {
			problems = append(problems, setAside(path, f.aside()))
		}
	}
	return problems
}

// Unparsed returns the source files that have a name in their text, but are set aside or too large to parse, in order.
// Ask after a query for the name, which is what finds the first kind out.
func (s *Snapshot) Unparsed(qualified string) (paths []string) {
	_, name := splitName(qualified)
	limits := s.workspace.limits
	for _, f := range s.where(func(f *file) bool { return f.language != nil && (f.size() > limits.ParsedBytes || f.aside() != 0) }) {
		s.workspace.look(f, limits.SearchedBytes, func(content []byte) {
			if f.language.MayMention(content, name) {
				paths = append(paths, f.path)
			}
		})
	}
	slices.Sort(paths)
	return paths
}

const nulRemedy = "write it as an escape, or save the file as UTF-8"

// isBinarySource reports whether a file is named like source, and is known to be binary.
func (f *file) isBinarySource() bool {
	d := f.digest.Load()
	return f.language != nil && d != nil && !d.unread && d.filter == nil
}

// aside says why a file is set aside. A cover's text may have been tried in another snapshot, or by another daemon.
func (f *file) aside() syntax.Cause {
	if known := f.parsed.Load(); known != nil {
		return known.aside
	} else if f.cover != nil && f.language != nil {
		return f.language.SetAside([]byte(f.cover.Text))
	}
	return 0
}

func setAside(path string, cause syntax.Cause) string {
	return fmt.Sprintf("%s is set aside, since %s; it can be read and searched, but has no symbols until it changes", path, cause)
}

// firstFew keeps a list of problems from filling the screen.
func firstFew(problems []string, fault string) []string {
	const shown = 10
	if slices.Sort(problems); len(problems) > shown+1 {
		return append(problems[:shown], fmt.Sprintf("%d more files %s; ignore those that do not matter in .gitignore", len(problems)-shown, fault))
	}
	return problems
}

// Sample names the first of some paths, and counts the rest.
func Sample(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
}
