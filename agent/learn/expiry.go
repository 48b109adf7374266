package learn

import (
	"context"
	"path"
	"slices"

	"jarvis/index"
	"jarvis/index/text"
)

// The states of a memory. They are worked out for each look, so another branch or clone costs it nothing.
const (
	Current   = "current"
	Doubtful  = "doubtful"
	Expired   = "expired"
	Withdrawn = "withdrawn"
)

// locate returns the state of some anchors' code, and the anchors where that code is now. taken reports the places that are some memory's own.
func locate(ctx context.Context, snapshot *index.Snapshot, anchors []Anchor, taken func(place) bool) (string, []Anchor) {
	anchors = slices.Clone(anchors)
	found, same := 0, 0
	for i, a := range anchors {
		f, exists := readFile(snapshot, a.Path)
		var likeness float64
		if exists {
			likeness, exists = a.in(f)
		}
		if !exists {
			var now place
			if now, likeness, exists = a.elsewhere(ctx, snapshot, taken); exists {
				anchors[i].Path, anchors[i].Symbol, anchors[i].Followed = now.path, now.symbol, true
				f, _ = readFile(snapshot, now.path)
			}
		}
		if a.Before != 0 && f.checksum(anchors[i].Symbol) == a.Before { // undone in the editor, or by git
			continue
		}
		found, same = found+one(exists), same+one(likeness >= unchanged)
	}
	switch {
	case len(anchors) > 0 && found == 0:
		return Expired, anchors
	case len(anchors) > 0 && 2*same <= len(anchors):
		return Doubtful, anchors
	}
	return Current, anchors
}

func (a Anchor) in(f file) (likeness float64, exists bool) {
	if a.Symbol == "" {
		return a.Sketch.within(f.runs()), true
	}
	for _, s := range f.symbols {
		if s.Qualified() == a.Symbol {
			likeness, exists = max(likeness, a.Sketch.within(f.runsOf(s))), true
		}
	}
	return likeness, exists
}

const maxCandidates = 100

// elsewhere looks for a symbol under another name in its file, or under its name in another; and for a file, in its folder or under its name.
func (a Anchor) elsewhere(ctx context.Context, snapshot *index.Snapshot, taken func(place) bool) (best place, likeness float64, found bool) {
	try := func(at place, hashes []uint32, least float64) {
		if share := a.Sketch.within(hashes); len(a.Sketch) > 0 && share >= least && share > likeness && !taken(at) {
			best, likeness, found = at, share, true
		}
	}
	if a.Symbol == "" {
		candidates := slices.DeleteFunc(snapshot.Paths(""), func(name string) bool {
			return path.Base(name) != path.Base(a.Path) && (path.Dir(name) != path.Dir(a.Path) || path.Ext(name) != path.Ext(a.Path))
		})
		for _, name := range candidates[:min(len(candidates), maxCandidates)] {
			content, _ := snapshot.Read(name) // what cannot be read is unlike
			try(place{name, ""}, runs(content, ""), renamed)
		}
		return best, likeness, found
	}
	own, _ := readFile(snapshot, a.Path)
	for _, s := range own.symbols {
		if !slices.Contains(a.Twins, s.Qualified()) {
			try(place{a.Path, s.Qualified()}, own.runsOf(s), renamed)
		}
	}
	moved, _ := snapshot.Definitions(ctx, a.Symbol) // if it fails, the memory is passed over this once
	for _, s := range moved[:min(len(moved), maxCandidates)] {
		content, _ := snapshot.Read(s.Path)
		try(place{s.Path, s.Qualified()}, file{lines: text.Lines(content)}.runsOf(s), unchanged)
	}
	return best, likeness, found
}
