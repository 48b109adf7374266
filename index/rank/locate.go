// Package rank puts code in order of relevance, with no model: the files that
// a task needs, and the definitions that the rest of the code leans on.
package rank

import (
	"cmp"
	"slices"
	"strings"

	"jarvis/index/graph"
	"jarvis/index/text"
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

// The ways in which a file can match the words of a task.
const (
	byText    = iota // BM25 of the whole file
	byName           // words of the file's name
	byFolder         // words of the rest of its path
	byPassage        // BM25 of its best definition
	bySymbol         // words of one definition's name
	byPhrases        // words in the task's order, as when it quotes an error

	signalCount
)

type signals [signalCount]float64

// What a file gains by being the best at each signal. The test in cmd/bench measures a change.
var weights = signals{byText: 1, byName: 0.25, byFolder: 0.5, byPassage: 1, bySymbol: 0.5, byPhrases: 0.25}

const (
	namedWeight     = 4 // as much as all the signals, so that a file that is asked for comes first
	neighbourWeight = 0.25
)

const (
	maxInspected = 16       // files that are parsed and read, which keeps a cold index quick
	maxTask      = 64 << 10 // bytes; more is a pasted log
)

type candidate struct {
	Document
	signals signals
	prior   float64 // from 0 to 1
	named   float64 // how surely the task gives its path, from 0 to 1
	defines float64 // the weight of the task's names that it defines
	score   float64
	symbols []graph.Definition
}

// Locate returns at most limit files for a task, best first. The documents come in no order.
// It ranks all of them by their terms, and then the first few again by their text and definitions.
func Locate(source graph.Source, documents []Document, task string, limit int) []Hit {
	task = strings.TrimSpace(text.Prefix(task, maxTask))
	q := newQuery(task)
	candidates := q.survey(documents, mentioned(task, documents))
	score(candidates)
	candidates = best(candidates, max(limit, maxInspected))
	inspected := candidates[:min(len(candidates), maxInspected)]
	q.inspect(source, inspected)
	score(inspected)
	favourNeighbours(inspected)
	var hits []Hit
	for _, c := range slices.Concat(best(inspected, maxInspected), candidates[len(inspected):]) {
		if len(hits) < limit {
			hits = append(hits, Hit{c.Path, c.score, c.symbols})
		}
	}
	return hits
}

// score measures each signal against the best at it, so that the weights hold for tasks of any length. A second call lowers no score.
func score(candidates []candidate) {
	var top signals
	for i := range candidates {
		for s, value := range &candidates[i].signals {
			top[s] = max(top[s], candidates[i].prior*value)
		}
	}
	for i := range candidates {
		c := &candidates[i]
		c.score = namedWeight * c.named
		for s, value := range &c.signals {
			if value > 0 {
				c.score += weights[s] * c.prior * value / top[s]
			}
		}
		if top[byText] > 0 { // with no prior: to name a test is to ask for its file
			c.score += c.defines / top[byText]
		}
	}
}

// favourNeighbours raises the files in the folder of the best one, since a change tends to stay in one package.
func favourNeighbours(candidates []candidate) {
	for _, first := range best(candidates, 1) {
		for i := range candidates {
			if c := &candidates[i]; folder(c.Path) == folder(first.Path) {
				c.score += neighbourWeight * c.prior
			}
		}
	}
}

// best returns the first n candidates in order, without sorting the rest.
func best(candidates []candidate, n int) []candidate {
	order := func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.Path, b.Path))
	}
	var kept []candidate
	for i := range candidates {
		if len(kept) == n && candidates[i].score < kept[n-1].score {
			continue
		}
		at, _ := slices.BinarySearchFunc(kept, candidates[i], order)
		kept = slices.Insert(kept, at, candidates[i])
		kept = kept[:min(len(kept), n)]
	}
	return kept
}
