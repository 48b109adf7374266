package render

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"jarvis/index/text"
)

// Nesting takes no more of a narrow window than leaves this.
const minColumns = 8

// MaxPreview is how many bytes of a text stand for it in one line.
const MaxPreview = 100

// Preview makes a text one short, clean line.
func Preview(long string) string { return Clean(text.Abridge(long, MaxPreview)) }

// Align pads a cell to a width. The side is right, center, or else left.
func Align(cell string, width int, side string) string {
	spare := max(width-ansi.StringWidth(cell), 0)
	left := map[string]int{"right": spare, "center": spare / 2}[side]
	return strings.Repeat(" ", left) + cell + strings.Repeat(" ", spare-left)
}

// Wrap breaks styled text into lines of at most a width.
func Wrap(styled string, width int) []string {
	return strings.Split(ansi.Wrap(strings.ReplaceAll(styled, "\t", "    "), width, ""), "\n")
}

// Hang puts one prefix before the first line, and another before the rest.
func Hang(first, rest string, lines []string) []string {
	for i, line := range lines {
		if line == "" {
			first = strings.TrimRight(first, " ")
		}
		lines[i], first = first+line, rest
	}
	return lines
}
