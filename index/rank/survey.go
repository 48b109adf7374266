package rank

import (
	"encoding/binary"
	"math"
	"runtime"

	"jarvis/index/internal/spread"
)

// A match is an entry of a document's terms, with its word's place in the query.
type match struct {
	place int32
	entry uint8 // flags and count
}

// survey weighs the query's terms, and returns the documents that match it or are named, with the signals that terms can give.
func (q *query) survey(documents []Document, named map[int]float64) []candidate {
	matches, total := make([][]match, len(documents)), 0
	const batch = 1024
	spread.Each((len(documents)+batch-1)/batch, runtime.GOMAXPROCS(0), func(n int) {
		var found []match
		for i := n * batch; i < min((n+1)*batch, len(documents)); i++ {
			if cap(found)-len(found) < len(q.terms) { // growing one list would copy it again and again
				found = make([]match, 0, 4096+4*len(q.terms))
			}
			found = q.match(found[len(found):], documents[i].Terms)
			matches[i] = found
		}
	})
	for _, d := range documents {
		total += d.Terms.length()
	}
	q.weigh(matches)
	priors := q.priors()
	candidates := make([]candidate, 0, len(documents))
	for i, d := range documents {
		prior := priors[d.Terms.role()]
		c := candidate{Document: d, named: named[i], prior: prior + (1-prior)*named[i]}
		length := float64(d.Terms.length()) * float64(len(documents)) / float64(total+1)
		for _, m := range matches[i] {
			t := &q.terms[m.place]
			c.signals[byText] += t.weight * saturate(int(m.entry&countMask), 1.5+length/2)
			if m.entry&inName != 0 {
				c.signals[byName] += t.pathWeight
			} else if m.entry&inFolder != 0 {
				c.signals[byFolder] += t.pathWeight
			}
		}
		if c.signals != (signals{}) || c.named > 0 {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// match appends the terms that the query has. One pass costs less than a search for each word.
func (q *query) match(found []match, terms Terms) []match {
	for rest := terms[4:]; len(rest) >= 4; rest = rest[4:] {
		entry := binary.LittleEndian.Uint32(rest)
		if !q.filter[uint16(entry>>8)] {
			continue
		}
		if place := q.find(word(entry >> 8)); place >= 0 && q.terms[place].stress > 0 {
			found = append(found, match{int32(place), uint8(entry)})
		}
	}
	return found
}

func (q *query) weigh(matches [][]match) {
	having, inPath := make([]int, len(q.terms)), make([]int, len(q.terms))
	for _, found := range matches {
		for _, m := range found {
			if having[m.place]++; m.entry&(inName|inFolder) != 0 {
				inPath[m.place]++
			}
		}
	}
	rarity := func(n int) float64 { return math.Log(float64(len(matches)+1) / (float64(n) + 0.5)) }
	for place := range q.terms {
		t := &q.terms[place]
		t.weight, t.pathWeight = t.stress*rarity(having[place]), t.stress*rarity(inPath[place])
	}
}

// saturate is BM25's worth of a count, from 0 to 1. It takes more to reach a half in a longer text.
func saturate(count int, half float64) float64 { return float64(count) / (float64(count) + half) }

// priors returns how much a match counts in a file of each role. A first line that speaks of a role raises it.
func (q *query) priors() [roles]float64 {
	priors := [roles]float64{code: 1, example: 0.5, test: 0.3, prose: 0.4, data: 0.4, generated: 0.3, foreign: 0.2}
	priors[example] *= double(q.titled("example 示例"))
	priors[test] *= double(q.titled("test 测试"))
	priors[prose] *= double(q.titled("docs documentation readme 文档"))
	return priors
}
