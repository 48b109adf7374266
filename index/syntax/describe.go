package syntax

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"jarvis/index/text"
)

// Signatures and doc comments are read from the source when asked for. Stored, they would double the index.

const maxSignature = 200

var leadingAnnotations = regexp.MustCompile(`^(\s*(@[\w.]+(\((?s:.*?)\))?|\[.*\]|#\[.*\])[ \t]*\r?\n)+\s*`)

var (
	trailingComment = regexp.MustCompile(`\s(//|#) [^"']*$`)
	closeUp         = strings.NewReplacer("( ", "(", ", )", ")", " )", ")", "<\n ", "<", ", >", ">")
)

// Signature returns a symbol's text up to its body, on one line.
func Signature(source []byte, s Symbol) string {
	head := source[min(s.Start, len(source)):min(s.Body, s.Start+8*maxSignature, len(source))]
	if len(head) > 0 && strings.IndexByte("@[#", head[0]) >= 0 {
		head = leadingAnnotations.ReplaceAll(head, nil)
	}
	var words []string
	depth, named := 0, false
	for line := range strings.Lines(string(head)) {
		code := trailingComment.ReplaceAllString(line, "")
		words = append(words, strings.Fields(code)...)
		// A signature ends with the line that has its name and closes its brackets. Comments may follow.
		depth += strings.Count(code, "(") - strings.Count(code, ")")
		if trimmed := strings.TrimSpace(code); strings.HasSuffix(trimmed, "<") {
			depth++
			words[len(words)-1] += "\n" // unlike an operator, this takes no space after it
		} else if strings.HasPrefix(trimmed, ">") {
			depth--
		}
		if named = named || strings.Contains(line, s.Name); named && depth <= 0 {
			break
		}
	}
	signature := closeUp.Replace(strings.Join(words, " "))
	return text.Abridge(strings.TrimRight(signature, " :{;="), maxSignature)
}

var (
	docstring   = regexp.MustCompile(`^[rRuU]?(?:"""((?s:.*?))"""|'''((?s:.*?))'''|"(.*)")`)
	longComment = regexp.MustCompile(`^--\[\[((?:[^\]]|\][^\]])*)\]\][- \t\r]*\n$`) // Lua's
	commentMark = regexp.MustCompile(`^\s*(/\*+!?|\*+/$|\*|//[/!]?|#+|--+) ?|\s*\*+/$|</?summary>`)
)

// Doc returns the comment above a symbol, or its docstring, without the comment marks.
func (l *Language) Doc(source []byte, s Symbol) string {
	if s.Body > len(source) {
		return ""
	}
	var lines []string
	if l.docstrings {
		if quoted := docstring.FindSubmatch(source[s.Body:]); quoted != nil {
			for line := range bytes.Lines(bytes.Join(quoted[1:], nil)) {
				lines = append(lines, strings.TrimSpace(string(line)))
			}
			return strings.TrimSpace(strings.Join(lines, "\n"))
		}
	}
	above := source[:bytes.LastIndexByte(source[:s.Start], '\n')+1]
	if s.Kind == Field && bytes.IndexByte(source[len(above):s.Start], '(') >= 0 {
		return "" // a constructor's parameter, under the comment on its class
	}
	if l.comment == "--" {
		if block := longComment.FindSubmatch(above[max(bytes.LastIndex(above, []byte("--[[")), 0):]); block != nil {
			return strings.Trim(strings.ReplaceAll(string(block[1]), "\r", ""), "- \t\n")
		}
	}
	for inBlock := false; len(above) > 0; {
		start := bytes.LastIndexByte(above[:len(above)-1], '\n') + 1
		line := strings.TrimSpace(string(above[start:]))
		above = above[:start]
		inBlock = inBlock || l.comment == "//" && strings.HasSuffix(line, "*/") && (strings.HasPrefix(line, "/*") || !strings.Contains(line, "/*"))
		switch {
		case !inBlock && len(lines) == 0 && isAnnotation(line):
			continue
		case !inBlock && (!strings.HasPrefix(line, l.comment) || strings.HasPrefix(line, "#!")):
			above = nil
		default:
			lines = append(lines, commentMark.ReplaceAllString(line, ""))
			inBlock = inBlock && !strings.HasPrefix(line, "/*")
		}
	}
	slices.Reverse(lines)
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func isAnnotation(line string) bool {
	return strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#[") || strings.HasPrefix(line, "template")
}
