package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"jarvis/lsp/wire"
)

// block lays a block of Markdown out in lines. Code is neither wrapped nor indented, so that it can be copied.
func (t *Terminal) block(m wire.Markup, width int) (lines []string) {
	width = max(width, minColumns)
	switch m.Kind {
	case "heading":
		return Wrap(t.inline(m, func(words ...any) string { return t.Strong(t.Accent(words...)) }), width)
	case "rule":
		return []string{t.Faint(strings.Repeat("─", min(width, 40)))}
	case "code_block":
		return strings.Split(strings.TrimSuffix(t.inline(m, fmt.Sprint), "\n"), "\n")
	case "table":
		return t.table(m, width)
	case "quote":
		return Hang(t.Faint("│ "), t.Faint("│ "), t.blocks(m.Children, width-2))
	case "list":
		for i, item := range m.Children {
			marker := "- "
			if m.Start != nil {
				marker = fmt.Sprint(*m.Start+i, ". ")
			}
			lines = append(lines, Hang(t.Faint(marker), strings.Repeat(" ", len(marker)), t.blocks(item.Children, width-len(marker)))...)
		}
		return lines
	}
	return Wrap(t.inline(m, fmt.Sprint), width)
}

func (t *Terminal) blocks(blocks []wire.Markup, width int) (lines []string) {
	for i, m := range blocks {
		if i > 0 && m.Kind != "list" {
			lines = append(lines, "")
		}
		lines = append(lines, t.block(m, width)...)
	}
	if len(lines) == 0 {
		return []string{""}
	}
	return lines
}

// inline styles each word alone, so that no style is open where a line may break.
func (t *Terminal) inline(m wire.Markup, outer func(...any) string) string {
	style := outer
	if own := t.styleOf(m.Kind); own != nil {
		style = func(words ...any) string { return outer(own(words...)) }
	}
	var out strings.Builder
	if m.Kind == "break" {
		return "\n"
	}
	for line := range strings.Lines(Clean(m.Text)) {
		for word := range strings.SplitAfterSeq(line, " ") {
			bare := strings.TrimRight(word, " \n")
			if bare != "" {
				out.WriteString(style(bare))
			}
			out.WriteString(word[len(bare):])
		}
	}
	for _, child := range m.Children {
		out.WriteString(t.inline(child, style))
	}
	switch shown := out.String(); {
	case m.Kind == "link" && ansi.Strip(shown) != m.URL: // where it leads is never hidden
		return shown + " " + t.Faint("("+Clean(m.URL)+")")
	case m.Kind == "code" && !t.HasColour:
		return "`" + shown + "`"
	}
	return out.String()
}

func (t *Terminal) styleOf(kind string) func(...any) string {
	switch kind {
	case "strong", "header":
		return t.Strong
	case "emphasis":
		return t.slanted
	case "strike":
		return t.struck
	case "code", "link", "type":
		return t.Accent
	case "keyword":
		return t.keyword
	case "function":
		return t.name
	case "string":
		return t.Good
	case "number":
		return t.Warn
	case "comment":
		return t.Faint
	}
	return nil
}

// table narrows its widest columns until it fits. If they get too narrow, each row becomes a list.
func (t *Terminal) table(m wire.Markup, width int) (lines []string) {
	const gap = "  "
	var rows [][]string
	var widths []int
	for _, row := range m.Children {
		var cells []string
		for i, cell := range row.Children {
			if cells = append(cells, strings.ReplaceAll(t.inline(cell, fmt.Sprint), "\t", " ")); i == len(widths) {
				widths = append(widths, 1)
			}
			widths[i] = max(widths[i], min(ansi.StringWidth(cells[i]), width))
		}
		rows = append(rows, cells)
	}
	over := -width - len(gap)
	for _, w := range widths {
		over += w + len(gap)
	}
	for ; over > 0; over-- {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest]--; widths[widest] < minColumns {
			return records(rows, width)
		}
	}
	for r, cells := range rows {
		var columns [][]string
		height := 0
		for i, cell := range cells {
			columns = append(columns, Wrap(cell, widths[i]))
			height = max(height, len(columns[i]))
		}
		for y := range height {
			var line strings.Builder
			for i, column := range columns {
				line.WriteString(Align(strings.Join(column[min(y, len(column)):min(y+1, len(column))], ""), widths[i], m.Children[r].Children[i].Align) + gap)
			}
			lines = append(lines, strings.TrimRight(line.String(), " "))
		}
		if r == 0 {
			var rules []string
			for _, w := range widths {
				rules = append(rules, strings.Repeat("─", w))
			}
			lines = append(lines, t.Faint(strings.Join(rules, gap)))
		}
	}
	return lines
}

func records(rows [][]string, width int) (lines []string) {
	if len(rows) == 1 {
		return Wrap(strings.Join(rows[0], ", "), width)
	}
	for _, cells := range rows[1:] {
		var record []string
		for i, cell := range cells[:min(len(cells), len(rows[0]))] {
			record = append(record, Wrap(rows[0][i]+": "+cell, width-2)...)
		}
		lines = append(lines, Hang("- ", "  ", record)...)
	}
	return lines
}
