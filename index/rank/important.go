package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"jarvis/index/graph"
	"jarvis/index/syntax"
)

// A Ranked definition has a score that is comparable only with the others of its list.
type Ranked struct {
	graph.Definition
	Score float64
}

// Important ranks definitions by the files that use them, and returns the number
// of files that it considered. Tests and examples have a small vote, and are not ranked.
func Important(source graph.Source) (ranked []Ranked, files int) {
	g, all := graph.New(source), source.Sources()
	votes := map[graph.ID]float64{}
	for _, f := range all {
		if graph.IsTestData(f.Path) || isVendored(f.Path) {
			continue
		}
		used := g.Uses(f)
		for _, d := range used {
			// A file that uses everything says little about any one thing, and a neighbour less than a stranger.
			vote := 1 / math.Sqrt(float64(len(used)))
			if graph.SupportsTests(f.Path) || isExample(f.Path) {
				vote /= 5
			} else if folder(d.File.Path) == folder(f.Path) {
				vote /= 2
			}
			votes[d.ID()] += vote
		}
	}
	for _, f := range all {
		if !graph.SupportsTests(f.Path) && !isVendored(f.Path) && !isExample(f.Path) {
			ranked, files = append(ranked, rankWithin(f, votes)...), files+1
		}
	}
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Compare(b.Score, a.Score) })
	// A name that is defined for each platform, or overloaded, is worth one line.
	seen := map[string]bool{}
	return slices.DeleteFunc(ranked, func(r Ranked) bool {
		key := r.Qualified()
		if r.File.Language.Family != "c" { // where one name is one thing everywhere
			key += " " + folder(r.File.Path)
		}
		repeated := seen[key]
		seen[key] = true
		return repeated
	}), files
}

func rankWithin(f graph.File, votes map[graph.ID]float64) []Ranked {
	// What nothing uses, such as main, still ranks when there is room.
	const floor = 0.01
	var ranked []Ranked
	for _, d := range f.Where(func(s syntax.Symbol) bool { return !s.Local && s.Kind != syntax.Field && s.Kind != syntax.Module }) {
		weight := 1.0
		switch {
		case d.Kind.IsType():
			weight = 2
		case d.Kind != syntax.Function && d.Kind != syntax.Method:
			weight = 0.25
		}
		if vote := votes[d.ID()]; vote > 0 || d.Container == "" {
			ranked = append(ranked, Ranked{d, weight * (floor + vote)})
		}
	}
	// Each further line of one file is worth less, so that the map covers many.
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Compare(b.Score, a.Score) })
	for i := range ranked {
		ranked[i].Score /= math.Sqrt(float64(i + 1))
	}
	return ranked
}

func folder(path string) string { return path[:strings.LastIndexByte(path, '/')+1] }

func isVendored(path string) bool {
	return graph.InFolder(path, "vendor", "third_party", "node_modules", "deps")
}
