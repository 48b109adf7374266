package edit

import (
	"sort"
	"sync"

	"jarvis/index/text"
)

// A document is a file's text, ready to be searched.
type document struct {
	text         string // its last line is ended, whether or not the file's is
	finalNewline bool   // the file's is
	ending       string // of most lines
	lines        []line
	starts       []int // of each line, and then the end of the text

	strict, loose func() view
	mostlyTabs    func() bool
}

func newDocument(content string) *document {
	d := &document{ending: text.Ending(content)}
	d.text = terminated(content, d.ending)
	d.finalNewline = len(d.text) == len(content)
	whole := text.Lines(d.text)
	d.lines, d.starts = cutLines(whole), make([]int, len(whole)+1)
	for i := range whole {
		d.starts[i+1] = d.starts[i] + len(whole[i])
	}
	d.strict = sync.OnceValue(func() view { return strictView(d.text) })
	d.loose = sync.OnceValue(func() view { return looseView(d.text) })
	d.mostlyTabs = sync.OnceValue(func() bool {
		tabs, spaces := countIndents(d.lines)
		return tabs > spaces
	})
	return d
}

// lineAt returns the index of the line that holds offset. The end of the text is past the last line.
func (d *document) lineAt(offset int) int { return sort.SearchInts(d.starts, offset+1) - 1 }

// margin returns the offset at which a line's indent ends.
func (d *document) margin(index int) int { return d.starts[index] + len(d.lines[index].indent) }

// fragment returns the lines that m covers, which pair with those of its quote.
func (d *document) fragment(m match) []string {
	ending := d.ending
	if last := d.lineAt(m.end); last < len(d.lines) {
		ending = d.lines[last].ending
	}
	return fragmentLines(d.text[m.start:m.end], ending)
}

// endingFor returns the ending for the ith of the lines that replace removed.
func (d *document) endingFor(removed []line, i int) string {
	if i < len(removed) {
		return removed[i].ending
	}
	return d.ending
}
