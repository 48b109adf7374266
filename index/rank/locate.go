// Package rank puts code in order of relevance, with no model: the files that
// a task needs, and the definitions that the rest of the code leans on.
package rank

import (
	"cmp"
	"math"
	"slices"

	"jarvis/index/graph"
)

// A Document is a text file that Locate can return.
type Document struct {
	Path  string
	Terms Terms
}

// A Hit is a file that a task likely needs.
type Hit struct {
	Path    string
	Score   float64
	Symbols []graph.Definition // its definitions that fit the task best, best first; at most three
}

// Locate returns at most limit files for a task, best first. The documents come in no order.
func Locate(_ graph.Source, documents []Document, task string, limit int) []Hit {
	var words []uint32
	eachWord([]byte(task), func(hash uint32) { words = append(words, hash) })
	total := 0
	hits := make([]Hit, len(documents))
	for i, d := range documents {
		total, hits[i].Path = total+d.Terms.length(), d.Path
	}
	slices.Sort(words)
	counts := make([]int, len(documents))
	for _, word := range slices.Compact(words) {
		having := 0
		for i, d := range documents {
			counts[i] = d.Terms.count(word)
			having += min(counts[i], 1)
		}
		rarity := math.Log(1 + (float64(len(documents)-having)+0.5)/(float64(having)+0.5))
		for i, d := range documents {
			n := float64(counts[i])
			hits[i].Score += rarity * n * 2.2 / (n + 1.2*(0.25+0.75*float64(d.Terms.length()*len(documents))/float64(total+1)))
		}
	}
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.Score == 0 })
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Path, b.Path)) })
	return hits[:min(len(hits), limit)]
}
