package index

import (
	"fmt"

	"jarvis/index/syntax"
)

// Status says how far indexing has come.
type Status struct {
	Files    int
	Pending  int // files that are not learnt yet
	Symbols  int
	Watches  int
	Problems []string // what is left out or slow, each with its remedy
}

// Status counts what the snapshot knows so far.
func (s *Snapshot) Status() Status {
	status := Status{Watches: s.watches}
	var large, unreadable []string
	limit := s.workspace.limits.ParsedBytes
	for f := range s.files() {
		status.Files++
		if known := f.facts.Load(); known != nil {
			status.Symbols += len(known.symbols)
		} else if f.cover == nil {
			status.Pending++
		}
		if f.stamp.size > int64(limit) && syntax.For(f.path) != nil {
			large = append(large, f.path)
		}
	}
	s.disk.walk(func(dir *folder) bool {
		if dir.unreadable {
			unreadable = append(unreadable, dir.path+"/")
		}
		return true
	})
	if s.watchFault != nil {
		status.Problems = append(status.Problems, s.watchFault.Error())
	}
	if len(large) > 0 {
		status.Problems = append(status.Problems, fmt.Sprintf("not parsed, being over %d bytes: %s; raise [limits].parsed_file_bytes", limit, sample(large)))
	}
	if len(unreadable) > 0 {
		status.Problems = append(status.Problems, fmt.Sprintf("not readable: %s; change the permissions, or ignore it in .gitignore", sample(unreadable)))
	}
	return status
}

func sample(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
}
