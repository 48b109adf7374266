package tool

import (
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/index"
	"jarvis/index/text"
)

// A shorter file is parsed whole in about the time that the shortcut takes.
const longFile = 16 << 10

// isHarmless spares the parsing of all of a long file. It reports whether the outermost definitions
// that an edit touches parse well by themselves, before and after, with the same signatures.
func isHarmless(before *index.Snapshot, f draft.File) bool {
	if len(f.Base.Text) < longFile || slices.ContainsFunc(f.Hunks, func(h draft.Hunk) bool { return h.Kind != draft.Edit || h.Conflict }) {
		return false
	}
	outline, _ := before.Outline(f.Path)
	from, to := f.Hunks[0].Start+1, max(f.Hunks[len(f.Hunks)-1].End, f.Hunks[len(f.Hunks)-1].Start+1)
	touched := slices.DeleteFunc(slices.Clone(outline), func(s index.Symbol) bool { return s.LastLine < from || to < s.FirstLine })
	if len(touched) == 0 {
		return false
	}
	first, last := touched[0].FirstLine, touched[0].LastLine
	for _, s := range touched {
		first, last = min(first, s.FirstLine), max(last, s.LastLine)
	}
	old, next := text.Lines(f.Base.Text), text.Lines(f.Proposed().Text)
	if from < first || last < to || last > len(old) || last-first > len(old)/4 {
		return false
	}
	alone := func(lines []string) *index.Snapshot {
		return before.With(map[string]index.Cover{f.Path: {Text: strings.Join(lines, "")}})
	}
	was, now := alone(old[first-1:last]), alone(next[first-1:last+len(next)-len(old)])
	// Out of its place, the text must still mean the same. In PHP, for one, it would read as HTML.
	inPlace := slices.DeleteFunc(outline, func(s index.Symbol) bool { return s.Line < first || last < s.Line })
	for _, part := range []*index.Snapshot{was, now} {
		symbols, _ := part.Outline(f.Path)
		if len(part.Faults(f.Path)) > 0 || !slices.EqualFunc(symbols, inPlace, func(a, b index.Symbol) bool { return a.Qualified() == b.Qualified() && a.Kind == b.Kind }) {
			return false
		}
	}
	changed, _ := now.ChangedSignatures(was, f.Path)
	return len(changed) == 0
}
