package learn

import (
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"jarvis/index/rank"
)

// These say that a text is a request, and nothing of what for.
var filler = sync.OnceValue(func() []uint32 {
	return rank.Words("add fix make please change update use new code file also just want need let now 请帮 帮我 一个 一下 我们 这个 那个 可以 需要")
})

// wordsOf returns the stems that say what a text is about, each as often as it occurs.
func wordsOf(said string) (words []uint32) {
	// The index pairs all letters beyond ASCII. That suits scripts with no spaces, and makes any two texts in the others alike.
	spaced := func(r rune) bool {
		return r > unicode.MaxASCII && unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Arabic, unicode.Hebrew)
	}
	const stemLength = 5
	for field := range strings.FieldsFuncSeq(said, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '_' }) {
		if !strings.ContainsFunc(field, spaced) {
			words = append(words, rank.Words(field)...)
		} else if letters := []rune(strings.ToLower(field)); len(letters) > 2 {
			words = append(words, crc32.ChecksumIEEE([]byte(string(letters[:min(len(letters), stemLength)]))))
		}
	}
	return slices.DeleteFunc(words, func(word uint32) bool { return slices.Contains(filler(), word) })
}

// IsSameRule reports whether two rules have nearly all of their words in common, since a model seldom words one twice alike.
func IsSameRule(a, b string) bool {
	first, second := distinctWords(a), distinctWords(b)
	all := distinctWords(a + " " + b)
	shared := len(first) + len(second) - len(all)
	return a == b || 3*shared > 2*len(all)
}

func distinctWords(said string) []uint32 {
	return slices.Compact(slices.Sorted(slices.Values(wordsOf(said))))
}

// A term is a word of one task.
type term struct {
	number int32
	weight float32
}

// A lexicon numbers words, and weighs each by how few tasks have it. The zero value is ready.
type lexicon struct {
	numbers map[uint32]int32
	counts  []int32 // by number, of tasks
	tasks   int
}

// terms weighs a word by how often the task has it, and twice in its first line, which mostly sums it up.
func (x *lexicon) terms(task string) (terms []term) {
	if x.numbers == nil {
		x.numbers = map[uint32]int32{}
	}
	first, _, _ := strings.Cut(task, "\n")
	counts, leading := map[uint32]int{}, wordsOf(first)
	for _, word := range wordsOf(task) {
		counts[word]++
	}
	for word, count := range counts {
		number, known := x.numbers[word]
		if !known {
			number = int32(len(x.counts))
			x.numbers[word], x.counts = number, append(x.counts, 0)
		}
		terms = append(terms, term{number, float32(1+math.Log(float64(count))) * float32(1+one(slices.Contains(leading, word)))})
	}
	return terms
}

// count adds a task's terms, or with -1 takes them away.
func (x *lexicon) count(terms []term, by int32) {
	x.tasks += int(by)
	for _, t := range terms {
		x.counts[t.number] += by
	}
}

// Among a few tasks, the words that like ones share would seem common. So there are taken to be this many more.
const unseenTasks = 200

// comparer returns the cosine of a task with others. One word in common is chance.
func (x *lexicon) comparer(task []term) func(other []term) float64 {
	rarity, own := make([]float32, len(x.counts)), make([]float32, len(x.counts))
	for number, count := range x.counts {
		rarity[number] = float32(math.Log(float64(x.tasks+unseenTasks) / float64(count+1)))
	}
	var length float32
	for _, t := range task {
		own[t.number] = t.weight * rarity[t.number]
		length += own[t.number] * own[t.number]
	}
	return func(other []term) float64 {
		var product, otherLength float32
		shared := 0
		for _, t := range other {
			weight := t.weight * rarity[t.number]
			product, otherLength, shared = product+weight*own[t.number], otherLength+weight*weight, shared+one(own[t.number] > 0)
		}
		if shared < 2 {
			return 0
		}
		return float64(product) / math.Sqrt(float64(length*otherLength))
	}
}
