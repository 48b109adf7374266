package rank

import (
	"cmp"
	"runtime"
	"slices"

	"jarvis/index/graph"
	"jarvis/index/internal/spread"
	"jarvis/index/syntax"
)

const (
	maxSymbols = 3
	maxRead    = 512 << 10 // bytes of one file, so that a few huge ones cannot stall a query
)

// inspect parses and reads the candidates, for the signals that terms cannot give.
func (q *query) inspect(source graph.Source, candidates []candidate) {
	defined, definers := make([][]int, len(candidates)), make([]int, len(q.terms))
	readings := make([]*reading, len(candidates))
	spread.Each(len(candidates), runtime.GOMAXPROCS(0), func(i int) {
		text, _ := source.Read(candidates[i].Path) // one that has just gone matches nothing
		readings[i] = q.read(text[:min(len(text), maxRead)])
	})
	for i, r := range readings {
		c := &candidates[i]
		c.signals[byPhrases] = r.phrases
		if f := source.File(c.Path); f.Facts != nil && f.SymbolCount() > 0 {
			defined[i] = q.inspectSymbols(c, f, r)
		} else {
			c.signals[byPassage] = r.bestWindow()
			c.signals[bySymbol] = c.signals[byPassage] / 2 // or code that is not parsed would lose to all that is
		}
		for _, place := range defined[i] {
			definers[place]++
		}
	}
	for i := range candidates {
		for _, place := range defined[i] {
			candidates[i].defines += q.terms[place].weight / float64(definers[place])
		}
	}
}

// inspectSymbols scores each definition of a file, and returns the places of the task's names that it defines.
func (q *query) inspectSymbols(c *candidate, f graph.File, r *reading) (defined []int) {
	var fitting []Ranked
	for index, s := range f.Symbols() {
		if s.Local && s.Kind != syntax.Function && s.Kind != syntax.Method || s.Kind == syntax.Extension {
			continue
		}
		name, place := q.scoreName(s.Name)
		passage := r.inLines(s.FirstLine, s.LastLine)
		c.signals[bySymbol], c.signals[byPassage] = max(c.signals[bySymbol], name), max(c.signals[byPassage], passage)
		if place >= 0 && q.terms[place].coded && !slices.Contains(defined, place) {
			defined = append(defined, place)
		}
		if name+passage > 0 {
			fitting = append(fitting, Ranked{Definition: graph.Definition{File: f, Index: index, Symbol: s}, Score: name + passage})
			slices.SortStableFunc(fitting, func(a, b Ranked) int { return cmp.Compare(b.Score, a.Score) })
			fitting = fitting[:min(len(fitting), maxSymbols)]
		}
	}
	for _, s := range fitting {
		c.symbols = append(c.symbols, s.Definition)
	}
	return defined
}

// scoreName returns the weight of a name's words, and the place of the whole name in the query, or -1.
func (q *query) scoreName(name string) (score float64, place int) {
	place = -1
	eachToken([]byte(name), func(t token) {
		if place = q.find(t.word); place >= 0 {
			score += q.terms[place].weight
		}
	})
	return score, place
}
