package prompt

import (
	"regexp"
	"strings"
	"sync"

	"jarvis/agent/internal/lazy"
	"jarvis/index/text"
)

// A Comment is an instruction written in code, such as "// jarvis: handle the empty list".
type Comment struct {
	Instruction string
	start, end  int // within its line, with the space before it
}

// The ways to open a comment, each with what closes it. Those that are also
// operators or quotes count only at the start of a line.
var commentForms = []struct{ open, close string }{
	{`\{/\*`, "*/}"}, {`/\*+`, "*/"}, {`<!--`, "-->"}, {`\(\*+`, "*)"}, {`\{-`, "-}"}, {`--\[\[`, "]]"},
	{`\{#`, "#}"}, {`<#`, "#>"}, {`<%#`, "%>"}, {`<%--`, "--%>"}, {`\{\{/\*`, "*/}}"}, {`\{\{!`, "}}"}, {`#=`, "=#"}, {`#\|`, "|#"}, {`@\*`, "*@"},
	{`"""`, `"""`}, {`'''`, `'''`},
	{`//[/!]*|#+|--+|;+|%+|!`, ""},
	{`^\s*(?:"\s|'\s|::|\.\.|@?rem\s|dnl\s)`, ""},
}

var commentPatterns = sync.OnceValue(func() []*regexp.Regexp {
	patterns := make([]*regexp.Regexp, len(commentForms))
	for i, form := range commentForms {
		end := `$`
		if form.close != "" {
			end = `(?:` + regexp.QuoteMeta(form.close) + `|$)`
		}
		patterns[i] = regexp.MustCompile(`(?i)\s*(?:` + form.open + `)(\s*jarvis\s*[:：]\s*)(.*?)\s*(` + end + `)`)
	}
	return patterns
})

// A middle or last line of a /* */ comment. Its closing is not part of the instruction, and stays.
var insideBlock = lazy.Pattern(`(?i)^\s*\*\s*jarvis\s*[:：]\s*(\S.*?)\s*(?:\*/|$)`)

// FindComment finds an instruction in one line of any language.
func FindComment(line string) (Comment, bool) {
	line = text.TrimEnding(line)
	if !strings.Contains(strings.ToUpper(line), "JARVIS") { // the patterns fold ſ to s, which lowering does not
		return Comment{}, false
	}
	if at := insideBlock().FindStringSubmatchIndex(line); at != nil {
		return Comment{line[at[2]:at[3]], 0, at[3]}, true
	}
	var best Comment
	for i, pattern := range commentPatterns() {
		at := pattern.FindStringSubmatchIndex(line)
		if at == nil || at[4] == at[5] || best.Instruction != "" && at[0] >= best.start {
			continue
		}
		label, instruction, closing := at[2], line[at[4]:at[5]], line[at[6]:at[7]]
		best = Comment{instruction, at[0], at[1]}
		if commentForms[i].close != "" && closing == "" { // the comment goes on below, so its opening must stay
			best.start = label
			break
		}
	}
	return best, best.Instruction != ""
}

// RemoveComment returns content without the comment that holds instruction. Of
// several, it removes the one nearest a line, counted from 1.
func RemoveComment(content, instruction string, near int) string {
	lines := text.Lines(content)
	chosen := -1
	for i, line := range lines {
		if c, ok := FindComment(line); ok && c.Instruction == instruction && (chosen < 0 || i+1-near < near-chosen-1) {
			chosen = i
		}
	}
	if chosen < 0 {
		return content
	}
	line := lines[chosen]
	c, _ := FindComment(line)
	switch rest := line[:c.start] + line[c.end:]; {
	case strings.TrimSpace(rest) == "":
		lines[chosen] = ""
	case c.start == 0:
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		lines[chosen] = indent + strings.TrimLeft(rest, " \t")
	default:
		lines[chosen] = rest
	}
	return strings.Join(lines, "")
}
