package rank

import (
	"sort"
	"strings"
)

// A passage of about this many bytes is of the usual length.
const passageSize = 1000

// A reading is where the words of a query are in one file.
type reading struct {
	query   *query
	size    int
	lines   []int // where each starts
	places  []int // in the query, of the word at each offset
	offsets []int
	phrases float64 // the weight of the words that follow each other both here and in the task
	counts  []int   // by place; all zero between calls
}

func (q *query) read(text string) *reading {
	r := &reading{query: q, size: len(text), lines: []int{0}, counts: make([]int, len(q.terms))}
	for line := range strings.Lines(text) {
		r.lines = append(r.lines, r.lines[len(r.lines)-1]+len(line))
	}
	previous, seen := -1, map[[2]int]bool{}
	eachToken([]byte(text), func(t token) {
		place := q.find(t.word)
		if place >= 0 && q.terms[place].weight > 0 {
			r.places, r.offsets = append(r.places, place), append(r.offsets, t.at)
		}
		if t.whole {
			return
		}
		if pair := [2]int{previous, place}; previous >= 0 && place >= 0 && q.pairs[pair] && !seen[pair] {
			seen[pair] = true
			r.phrases += min(q.terms[previous].weight, q.terms[place].weight)
		}
		previous = place
	})
	return r
}

// between scores the text from one offset to another as a document of its own.
func (r *reading) between(start, end int) (score float64) {
	first := sort.SearchInts(r.offsets, start)
	places := r.places[first : first+sort.SearchInts(r.offsets[first:], end)]
	for _, place := range places {
		r.counts[place]++
	}
	for _, place := range places {
		if count := r.counts[place]; count > 0 {
			score += r.query.terms[place].weight * saturate(count, 0.5+float64(end-start)/passageSize/2)
			r.counts[place] = 0
		}
	}
	return score
}

// inLines scores some lines. They may be past the end, if the file has changed since it was parsed.
func (r *reading) inLines(first, last int) float64 {
	end := len(r.lines) - 1
	return r.between(r.lines[min(max(first-1, 0), end)], r.lines[min(last, end)])
}

// bestWindow scores the best passage of a file that has no definitions to divide it.
func (r *reading) bestWindow() (best float64) {
	for start := 0; start < r.size; start += passageSize / 2 {
		best = max(best, r.between(start, start+passageSize))
	}
	return best
}
