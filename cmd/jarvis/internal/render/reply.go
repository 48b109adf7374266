package render

import (
	"reflect"
	"slices"
	"strings"

	"jarvis/lsp/markup"
	"jarvis/lsp/wire"
)

// A Reply lays Markdown out as it arrives. It prints a line only once no later text can change it.
type Reply struct {
	out     *Terminal
	source  string // from the start of some block on
	blocks  int    // of those in source, how many are printed whole
	lines   int    // of the next, how many are printed
	width   int    // which that block keeps, or its lines could not be counted
	settled int    // the length of source when that was worked out
}

// NewReply returns an empty one.
func NewReply(out *Terminal) *Reply { return &Reply{out: out} }

// Add takes the next piece of its Markdown.
func (r *Reply) Add(piece string) { r.source += piece }

// Begun reports whether it has any text.
func (r *Reply) Begun() bool { return r.source != "" }

// Advance prints what has settled, and returns the lines that may yet change.
func (r *Reply) Advance(width int) (open []string) {
	// Half a line can look like another kind of block than it will be.
	if whole := strings.LastIndexByte(r.source, '\n') + 1; whole > r.settled {
		blocks := markup.Parse(r.source[:whole]).Children
		r.settled = whole
		r.print(blocks, width, false)
		r.forget(blocks)
	}
	blocks := markup.Parse(r.source).Children
	for i, m := range blocks[min(r.blocks, len(blocks)):] {
		if i == 0 && r.lines > 0 {
			lines := r.layout(m, r.width)
			open = lines[min(r.lines, len(lines)):]
		} else {
			open = append(open, r.layout(m, width)...)
		}
	}
	return open
}

// Finish prints the rest, and is ready for another reply.
func (r *Reply) Finish(width int) {
	r.print(markup.Parse(r.source).Children, width, true)
	*r = Reply{out: r.out}
}

func (r *Reply) layout(m wire.Markup, width int) []string {
	return append([]string{""}, r.out.block(m, width)...)
}

func (r *Reply) print(blocks []wire.Markup, width int, ended bool) {
	for ; r.blocks < len(blocks); r.blocks, r.lines = r.blocks+1, 0 {
		m, open := blocks[r.blocks], !ended && r.blocks >= firstOpen(blocks)
		if r.lines == 0 {
			r.width = width
		}
		if open {
			var some bool
			if m, some = settledPart(m); !some {
				return
			}
		}
		for lines := r.layout(m, r.width); r.lines < len(lines); r.lines++ {
			r.out.Printf("%s\n", lines[r.lines])
		}
		if open {
			return
		}
	}
}

// forget drops the source of the printed blocks, so that a long reply is not parsed again for each word.
func (r *Reply) forget(blocks []wire.Markup) {
	if r.blocks == 0 || r.blocks > len(blocks) {
		return
	}
	cut := strings.LastIndex(strings.TrimRight(r.source[:r.settled], "\n"), "\n\n")
	if cut <= 0 || !reflect.DeepEqual(markup.Parse(r.source[cut:r.settled]).Children, blocks[r.blocks:]) {
		return
	}
	// An open fence and a closed one look alike, until another line comes.
	goingOn := func(from int) []wire.Markup { return markup.Parse(r.source[from:r.settled] + "more\n").Children }
	if whole := goingOn(0); len(whole) >= r.blocks && reflect.DeepEqual(goingOn(cut), whole[r.blocks:]) {
		r.source, r.settled, r.blocks = r.source[cut:], r.settled-cut, 0
	}
}

// firstOpen returns the index of the first block that may yet change. A table may have been cut from the paragraph before it.
func firstOpen(blocks []wire.Markup) int {
	last := len(blocks) - 1
	if last > 0 && blocks[last].Kind == "table" && blocks[last-1].Kind == "paragraph" {
		return last - 1
	}
	return last
}

// settledPart returns a block without its open end. A paragraph may yet become a table, and a table grow wider.
func settledPart(m wire.Markup) (wire.Markup, bool) {
	switch last := firstOpen(m.Children); m.Kind {
	case "heading", "rule":
		return m, true
	case "code_block":
		return m, last >= 0 || m.Text != ""
	case "list", "item", "quote":
		if last < 0 {
			return m, false
		}
		end, settled := settledPart(m.Children[last])
		if m.Children = slices.Clone(m.Children[:last]); settled {
			m.Children = append(m.Children, end)
		}
		return m, len(m.Children) > 0
	}
	return m, false
}
