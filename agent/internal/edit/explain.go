package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jarvis/agent/internal/lazy"
	"jarvis/index/text"
)

// An error goes into the model's context, so what it shows is bounded.
const maxShownLines, maxShownWidth, maxListedLines = 24, 240, 10

var numbered = lazy.Pattern(`^\d+(\t|→|:| ?\||$)`)

// explain says why q has no match that ends after offset from, in words that follow the quote's name.
func (d *document) explain(q quote, from int) error {
	problem := "does not match the file"
	if from > 0 {
		problem += fmt.Sprintf(" from line %d on, where its @@ line is", d.lineAt(from)+1)
	}
	isNumbered := func(l line) bool { return numbered().MatchString(l.body) }
	isUnnumbered := func(l line) bool { return l.body != "" && !isNumbered(l) }
	if slices.ContainsFunc(q.lines, isNumbered) && !slices.ContainsFunc(q.lines, isUnnumbered) {
		problem += "; its lines start with line numbers, which are not part of the file, so leave them out"
	}
	done := newQuote(q.replacement, "")
	done.wholeLines = q.wholeLines
	if matches, _ := d.findLoose(done, from); len(matches) == 1 {
		problem += fmt.Sprintf("; the new text is at line %d, so the edit may be applied already", d.lineAt(matches[0].start)+1)
	}
	return d.withNearest(q, problem)
}

// withNearest adds to a problem the text that the next try should quote.
func (d *document) withNearest(q quote, problem string) error {
	nearest := d.nearest(q)
	if nearest == "" {
		return errors.New(problem + "; nothing there is like it, so check the path and read the file again")
	}
	return fmt.Errorf("%s; quote the current text, without the numbers. The nearest is:\n%s", problem, strings.TrimSuffix(nearest, "\n"))
}

// nearest shows the lines that are most like q, or "" if none is.
func (d *document) nearest(q quote) string {
	const surrounding = 2
	quoted, actual := text.Lines(looseView(terminated(q.text, "\n")).text), text.Lines(d.loose().text)
	start, ok := likeliestStart(quoted, actual)
	if !ok {
		return ""
	}
	// Of a long quote, the part to show is where it first goes wrong.
	same := 0
	for start >= 0 && same < len(quoted) && start+same < len(actual) && quoted[same] == actual[start+same] {
		same++
	}
	end := start + len(quoted) + surrounding
	first := max(0, start-surrounding, min(start+same-maxShownLines/2, end-maxShownLines))
	last := min(end, first+maxShownLines, len(actual))

	lines := text.Lines(d.text)
	for i := first; i < last; i++ {
		if bare := withoutEnding(lines[i]); len(bare) > maxShownWidth {
			lines[i] = text.Prefix(bare, maxShownWidth) + "…"
		}
	}
	return text.Number(lines, first+1, last)
}

// likeliestStart returns the line of actual at which quoted would start, which may be
// before the first. Each word or whole line that they share votes, a rare one for more.
func likeliestStart(quoted, actual []string) (start int, ok bool) {
	features := func(line string) []string {
		return append(strings.FieldsFunc(line, func(r rune) bool { return !isWord(r) }), line)
	}
	quotedAt, actualAt := map[string]int{}, map[string][]int{}
	var order []string
	for i, line := range quoted {
		for _, feature := range features(line) {
			if _, seen := quotedAt[feature]; !seen && feature != "\n" {
				quotedAt[feature], order = i, append(order, feature)
			}
		}
	}
	for i, line := range actual {
		for _, feature := range features(line) {
			if _, shared := quotedAt[feature]; shared {
				actualAt[feature] = append(actualAt[feature], i)
			}
		}
	}
	votes := make([]float64, len(quoted)+len(actual))
	for _, feature := range order {
		for _, i := range actualAt[feature] {
			votes[len(quoted)+i-quotedAt[feature]] += float64(len(feature)) / float64(len(actualAt[feature]))
		}
	}
	most := slices.Max(votes)
	return slices.Index(votes, most) - len(quoted), most > 0
}

// listLines says where several matches are, as in "lines 12, 30 and 48".
func (d *document) listLines(matches []match) string {
	var numbers []string
	for _, m := range matches {
		numbers = append(numbers, strconv.Itoa(d.lineAt(m.start)+1))
	}
	numbers = slices.Compact(numbers)
	if len(numbers) == 1 {
		return "line " + numbers[0] + " more than once"
	}
	if more := len(numbers) - maxListedLines; more > 0 {
		numbers = append(numbers[:maxListedLines], fmt.Sprintf("%d more", more))
	}
	last := len(numbers) - 1
	return "lines " + strings.Join(numbers[:last], ", ") + " and " + numbers[last]
}
