package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"jarvis/index/graph"
	"jarvis/index/rank"
)

// Impact returns what depends on a file or, if there is no such file, on a
// symbol of that name, and the tests that cover it, nearest first.
func (s *Snapshot) Impact(ctx context.Context, subject string) (graph.Impact, error) {
	from := source{s, ctx}
	if path, err := s.Resolve(subject); err == nil && from.Has(path) {
		return graph.New(from).ImpactOfFile(path), ctx.Err()
	}
	targets := from.definitions(subject)
	if len(targets) == 0 && ctx.Err() == nil {
		// An empty answer would read as "safe to change".
		return graph.Impact{}, fmt.Errorf("%s is neither a file of the workspace nor a name defined in it; give a path from the root, or a name such as Server.Close", subject)
	} else if len(targets) == 0 {
		return graph.Impact{}, ctx.Err()
	}
	return graph.New(from).ImpactOfSymbol(targets[0].Name, targets), ctx.Err()
}

// Picture returns the modules within a folder, and how they depend on each other. See graph.Graph.Picture.
func (s *Snapshot) Picture(ctx context.Context, within string, limit int, focus []string) (graph.Picture, error) {
	dir, err := s.Resolve(cmp.Or(within, "."))
	if err != nil {
		return graph.Picture{}, err
	}
	picture := graph.New(source{s, ctx}).Picture(dir, limit, focus, func(path string) bool {
		return s.workspace.digestOf(s.lookup(path)).terms.Generated()
	})
	if _, exists := s.folder(dir); !exists && len(picture.Modules) == 0 {
		return picture, fmt.Errorf("%s is not a folder of the workspace; give a path from the root", within)
	}
	return picture, ctx.Err()
}

// Locate returns at most limit files that a task likely needs, best first.
func (s *Snapshot) Locate(ctx context.Context, task string, limit int) ([]rank.Hit, error) {
	gather(ctx, s, s.where(func(f *file) bool { return f.digest.Load() == nil }), func(f *file) []struct{} {
		s.workspace.digestOf(f)
		return nil
	})
	defer s.workspace.backlog.hold()()
	documents := make([]rank.Document, 0, s.disk.count+len(s.covers))
	for f := range s.files() {
		if d := f.digest.Load(); d != nil && len(d.terms) > 0 {
			documents = append(documents, rank.Document{Path: f.path, Terms: d.terms})
		}
	}
	return rank.Locate(source{s, ctx}, documents, task, limit), ctx.Err()
}

// A Map is an outline of the workspace, cut to a size.
type Map struct {
	Files   []MapFile // the most important first
	Omitted int       // source files that did not fit
}

// A MapFile is a file's most used definitions, in order.
type MapFile struct {
	Path    string
	Score   float64
	Symbols []Symbol
}

// Map returns the definitions that the rest of the code leans on most, in about so many tokens.
func (s *Snapshot) Map(ctx context.Context, tokens int) (Map, error) {
	// A line of the map is a signature, and about this many bytes make a token.
	const bytesPerToken, bytesPerLine = 4, 10
	ranked, sources := rank.Important(source{s, ctx})
	ranked = ranked[:min(len(ranked), tokens*bytesPerToken/bytesPerLine)]
	definitions := make([]graph.Definition, len(ranked))
	for i, r := range ranked {
		definitions[i] = r.Definition
	}
	var m Map
	places, left := map[string]int{}, tokens*bytesPerToken
	for i, symbol := range s.symbols(definitions) {
		place, shown := places[symbol.Path]
		if left -= len(symbol.Signature) + bytesPerLine; !shown {
			left -= len(symbol.Path) + 1
		}
		if left < 0 {
			break
		}
		if !shown {
			place, places[symbol.Path] = len(m.Files), len(m.Files)
			m.Files = append(m.Files, MapFile{Path: symbol.Path})
		}
		m.Files[place].Score += ranked[i].Score
		m.Files[place].Symbols = append(m.Files[place].Symbols, symbol)
	}
	slices.SortStableFunc(m.Files, func(a, b MapFile) int { return cmp.Compare(b.Score, a.Score) })
	for _, f := range m.Files {
		slices.SortFunc(f.Symbols, func(a, b Symbol) int { return a.Line - b.Line })
	}
	m.Omitted = sources - len(m.Files)
	return m, ctx.Err()
}
