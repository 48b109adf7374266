// Package textcall recognises the calls that small models write as text.
//
// A text counts only when it can mean nothing else: the whole reply is calls
// in JSON, or it ends in tagged calls that start a line outside any code
// block. Each must name an offered tool.
package textcall

import (
	"regexp"
	"slices"
	"strings"

	"jarvis/agent/model"
)

// openings are how a reply that is nothing but calls may start, with spaces left out.
var openings = []string{`{"`, `[{"`, "```{", "```json", "```tool", "```xml<tool_call>", "```<tool_call>"}

// tags start calls that may follow prose.
var tags = []string{toolCallTag, "<" + dsml}

var (
	// A fence may follow the mark of a list or a quotation.
	fenceLine = regexp.MustCompile(`^(?:[\s>*+-]|\d+[.)])*` + "(```+|~~~+)")
	// indented matches a text whose first line that is not blank is in an indented code block.
	indented = regexp.MustCompile(`^(?:\s*\n)?(?: {4}| *\t)[ \t]*\S`)
)

// Some models run on in blank lines, and each piece costs a pass over all that is held.
const maxUndecided = 256

// A Filter passes a reply's text on, but holds back whatever may turn out to be calls.
type Filter struct {
	Tools []model.Tool
	Pass  func(string)

	held    strings.Builder // from the start of a line
	line    strings.Builder // the start of the current line, if it has been passed on
	begun   bool            // something has been passed on
	fence   string          // that opened the current code block, if any
	holding bool            // to the end of the reply
}

// Write takes the next piece of text.
func (f *Filter) Write(text string) {
	if len(f.Tools) == 0 {
		f.Pass(text)
		return
	}
	for piece := range strings.Lines(text) {
		f.held.WriteString(piece)
		if !f.holding && !f.mayBeCall() {
			f.release()
		}
	}
}

func (f *Filter) mayBeCall() bool {
	if f.line.Len() > 0 || f.fence != "" || indented.MatchString(f.held.String()) {
		return false
	}
	markers := tags
	if !f.begun {
		markers = slices.Concat(tags, openings)
	}
	held := strings.Join(strings.Fields(f.held.String()), "")
	f.holding = slices.ContainsFunc(markers, func(marker string) bool { return strings.HasPrefix(held, marker) })
	return f.holding || f.held.Len() < maxUndecided && slices.ContainsFunc(markers, func(marker string) bool { return strings.HasPrefix(marker, held) })
}

func (f *Filter) release() {
	for piece := range strings.Lines(f.held.String()) {
		if f.line.WriteString(piece); strings.HasSuffix(piece, "\n") {
			f.endLine()
		}
	}
	f.Pass(f.held.String())
	f.held.Reset()
	f.begun = true
}

// endLine follows the code blocks. Only a bare fence of the same kind, and no shorter, closes one.
func (f *Filter) endLine() {
	line := strings.TrimSpace(f.line.String())
	f.line.Reset()
	switch found := fenceLine.FindStringSubmatch(line); {
	case found == nil:
	case f.fence == "":
		f.fence = found[1]
	case line == found[1] && strings.HasPrefix(line, f.fence):
		f.fence = ""
	}
}

// Finish returns the calls in the text, or passes the rest of it on. A reply that has native calls has no others.
func (f *Filter) Finish(hasNative bool) (calls []model.Call) {
	if f.holding && !hasNative {
		calls = parse(f.held.String(), f.Tools)
	}
	if len(calls) == 0 {
		f.release()
	}
	return calls
}
