package rank

import (
	"math"
	"strings"
)

// A query is a task's words, each once.
type query struct {
	terms  []term
	places map[word]int
	filter [1 << 16]bool   // by a word's low bits; it spares the map nearly every miss
	pairs  map[[2]int]bool // the places of words that follow each other
}

type term struct {
	count  int
	title  bool    // it is in the first line
	coded  bool    // it is written like a name in code
	stress float64 // how much the task makes of it; 0 for a stop word
	// These are its stress times its rarity, among all words and among those of paths.
	weight, pathWeight float64
}

// These are rare in code, so their rarity alone would make them count.
var stopWords = func() map[word]bool {
	words := map[word]bool{}
	eachToken([]byte(`about actually after all already also am an and any are as at be because been before being both but by
		can cannot could did didn do does doesn don each even for from had has have here how however if in instead into is isn
		it its just like ll may me might more most much must my no now of on only or other our please re same seems should
		since so some still such than that the their them then there these they this those though to too us ve very want was
		way we were what when where whether which while who why will with without would you your not`), func(t token) { words[t.word] = true })
	return words
}()

func newQuery(task string) *query {
	q := &query{places: map[word]int{}, pairs: map[[2]int]bool{}}
	title, _, _ := strings.Cut(task, "\n")
	text, previous := []byte(task), -1
	eachToken(text, func(t token) {
		place := q.add(t.word)
		added := &q.terms[place]
		added.count++
		added.title = added.title || t.at < len(title)
		added.coded = added.coded || t.whole || looksCoded(text, t.at)
		if !t.whole {
			q.pairs[[2]int{previous, place}], previous = previous >= 0, place
		}
	})
	for w, place := range q.places {
		if t := &q.terms[place]; !stopWords[w] {
			t.stress = (1 + math.Log(float64(t.count))/2) * double(t.title) * double(t.coded)
		}
	}
	return q
}

func double(twice bool) float64 {
	if twice {
		return 2
	}
	return 1
}

// looksCoded reports whether the word at an offset is in backquotes, beside a dot, called, or has a capital in mid-sentence.
func looksCoded(text []byte, start int) bool {
	at := func(i int) byte {
		if i < 0 || i >= len(text) {
			return 0
		}
		return text[i]
	}
	end := skip(text, start, identifier)
	switch before, after := at(start-1), at(end); {
	case end == start:
		return false
	case before == '`', before == '.', after == '`', after == '(', after == '.' && classes[at(end+1)]&identifier != 0:
		return true
	case classes[before] == wide || classes[after] == wide: // amid Chinese, an English word is a name
		return true
	default:
		return classes[text[start]] == upper && before == ' ' && classes[at(start-2)] == lower
	}
}

func (q *query) add(w word) int {
	if q.find(w) < 0 {
		q.places[w], q.filter[uint16(w)] = len(q.terms), true
		q.terms = append(q.terms, term{})
	}
	return q.places[w]
}

// find returns a word's place among the terms, or -1.
func (q *query) find(w word) int {
	if q.filter[uint16(w)] {
		if place, ok := q.places[w]; ok {
			return place
		}
	}
	return -1
}

// titled reports whether the first line has any of some words.
func (q *query) titled(words string) (found bool) {
	eachToken([]byte(words), func(t token) {
		place := q.find(t.word)
		found = found || place >= 0 && q.terms[place].title
	})
	return found
}

// Words returns the stems of a text as Locate knows them, without the stop words.
func Words(text string) (words []uint32) {
	eachToken([]byte(text), func(t token) {
		if !stopWords[t.word] {
			words = append(words, uint32(t.word))
		}
	})
	return words
}
