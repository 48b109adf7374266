package index

import "fmt"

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

// Status counts what the snapshot knows so far.
func (s *Snapshot) Status() Status {
	status := Status{Watches: s.watches, Pending: s.workspace.backlog.size()}
	var unparsed, unsearched, stalled, unreadable []string
	limits := s.workspace.limits
	for f := range s.files() {
		status.Files++
		if known := f.parsed.Load(); known != nil {
			if status.Symbols += known.SymbolCount(); known.stalled {
				stalled = append(stalled, f.path)
			}
		}
		if f.stamp.size > int64(limits.SearchedBytes) {
			unsearched = append(unsearched, f.path)
		} else if d := f.digest.Load(); d != nil && d.unread {
			unreadable = append(unreadable, f.path)
		} else if f.stamp.size > int64(limits.ParsedBytes) && f.language != nil {
			unparsed = append(unparsed, f.path)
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
		if len(paths) > 0 {
			status.Problems = append(status.Problems, fmt.Sprintf("%s: %s; %s", fault, Sample(paths), remedy))
		}
	}
	report(unparsed, fmt.Sprintf("not parsed, being over %d bytes", limits.ParsedBytes), "raise [limits].parsed_file_bytes and run `jarvis stop`")
	report(unsearched, fmt.Sprintf("not searched, being over %d bytes", limits.SearchedBytes), "raise [limits].searched_file_bytes and run `jarvis stop`")
	report(stalled, "not parsed, since the grammar stalls on it", "it is still searched")
	report(unreadable, "not readable", "change the permissions, or ignore it in .gitignore")
	return status
}

// Sample names the first of some paths, and counts the rest.
func Sample(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
}
