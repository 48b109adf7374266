package search_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"jarvis/index/internal/search"
	. "jarvis/index/testkit"
)

// lines returns the numbers of the matching lines, as the index finds them: filter first.
func lines(t *testing.T, pattern string, ignoreCase bool, content string) []int {
	t.Helper()
	p, err := search.Compile(pattern, false, ignoreCase)
	Check(t, err)
	var numbers []int
	if p.MayMatch(search.NewFilter([]byte(content))) {
		for number := range p.Lines([]byte(content)) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// Where Go's own syntax means something else than ripgrep's.
func TestUnicode(t *testing.T) {
	const content = "café au lait\n加算 ٣\nx\xe9y\n\u212aelvin ÉTÉ\ndos\r\na\u00a0b]"
	for pattern, want := range map[string][]int{
		`caf\w `: {1}, `caf\b`: nil, `\bcafé\b`: {1}, `^\w\w \d$`: {2}, `^[^\W\d]+ \d`: {2}, `x.y`: nil, `^x`: {3},
		`(?i)kelvin`: {4}, `(?i)n été`: {4}, `dos$`: {5}, `a\sb[]]$`: {6}, `\Q\w\E`: nil, `\\w`: nil,
	} {
		t.Run(pattern, func(t *testing.T) { Equal(t, lines(t, pattern, false, content), want) })
	}
}

func TestALineBreakInThePatternIsRefused(t *testing.T) {
	_, err := search.Compile(`a\nb`, false, false)
	Fails(t, err, "line break")
}

func randomPattern(r *rand.Rand, depth int) string {
	atoms := []string{"a", "b", "B", "ab", "abab", "babbaab", " ", "é", "É", "加", "k", ".", "[ab]", "[^a]", "^", "$", `\pL`, `\(`}
	var pattern strings.Builder
	for range 1 + r.IntN(4) {
		if depth > 0 && r.IntN(4) == 0 {
			pattern.WriteString("(" + randomPattern(r, depth-1) + []string{"", "|" + randomPattern(r, depth-1)}[r.IntN(2)] + ")")
		} else {
			pattern.WriteString("(?:" + atoms[r.IntN(len(atoms))] + ")")
		}
		pattern.WriteString([]string{"", "", "", "", "*", "+", "?", "{2}", "{0,2}"}[r.IntN(9)])
	}
	return pattern.String()
}

func TestSearchEqualsAPlainScan(t *testing.T) {
	pieces := []string{"a", "b", "ab", "ba", "A", "B", " ", "é", "É", "加", "\u212a", "(", "\n", "\r\n", "babbaab"}
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 0))
		var content strings.Builder
		for range r.IntN(60) {
			content.WriteString(pieces[r.IntN(len(pieces))])
		}
		pattern, ignoreCase := randomPattern(r, 2), r.IntN(3) == 0
		plain := regexp.MustCompile(map[bool]string{true: "(?i)"}[ignoreCase] + pattern)
		var want []int
		number := 0
		for line := range strings.Lines(content.String()) {
			if number++; plain.MatchString(strings.TrimRight(line, "\r\n")) {
				want = append(want, number)
			}
		}
		if Equal(t, lines(t, pattern, ignoreCase, content.String()), want); t.Failed() {
			t.Fatalf("seed %d: %s in %q", seed, plain, &content)
		}
	}
}

func TestAPatternWithMoreStatesThanAreKept(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	long := make([]byte, 20_000)
	for i := range long {
		long[i] = "ab"[r.IntN(2)]
	}
	content := string(long) + "b" + strings.Repeat("a", 14) + "\n" + string(long) + "a" + strings.Repeat("b", 14)
	Equal(t, lines(t, `a[ab]{14}$`, false, content), []int{2})
}
