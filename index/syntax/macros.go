package syntax

import (
	"bytes"
	"regexp"
	"slices"
)

// Comments, literals and pasted words come first, so that they pass whole. The groups are an access and an identifier.
// What is left open reaches to the end, or each later opening would be followed there again.
var macroToken = regexp.MustCompile(`//.*|/\*(?s:.*?)(?:\*/|$)|"(?s:\\.|[^"\\])*"?|'(?:\\.|[^'\\]){0,10}'|\d[\w.]*|\w*(?:\s*##\s*\w+)+|(\.|->)?([A-Za-z_]\w*)`)

var keywords = []string{
	"break", "case", "char", "const", "continue", "do", "double", "else", "enum", "extern", "float", "for", "goto", "if", "int",
	"long", "return", "short", "sizeof", "static", "struct", "switch", "typedef", "union", "unsigned", "void", "while",
}

// collectWords takes the identifiers of a macro's body, which the grammar does not read.
func (o *outline) collectWords(body capture) {
	text := o.source[body.start:body.end]
	row, counted := body.row, 0
	for _, at := range macroToken.FindAllSubmatchIndex(text, -1) {
		start, end := at[4], at[5]
		if start < 0 || slices.Contains(keywords, string(text[start:end])) {
			continue
		}
		row, counted = row+uint32(bytes.Count(text[counted:start], []byte("\n"))), start
		word := span{body.start + uint32(start), body.start + uint32(end)}
		o.uses = append(o.uses, use{span: word, row: row})
		if at[2] >= 0 {
			o.accesses = append(o.accesses, access{at: word.start, form: Member})
		}
	}
}

var (
	exportedClass = regexp.MustCompile(`^(?:class|struct) +([A-Z][A-Z\d_]+) +(\w+)\s*(final\b|[:{]|$)`)
	// With a type of the language's own the grammar copes, and the macro stays a reference.
	exportedFunction = regexp.MustCompile(`^([A-Z\d_]*(?:API|EXPORT|EXTERN)[A-Z\d_]*) +(\w+)[ *]+\w+\(`)
	loneMacro        = regexp.MustCompile(`^[A-Z][A-Z\d]*_[A-Z\d_]+$`)
	// Unlike the last constant of an enum or a list, a member follows one of these.
	beforeMember = regexp.MustCompile(`(;|^(typedef )?(class|struct|union)\b[^=(]*\{)\s*(/[/*].*)?$`)
)

// tameMacros rewrites, in place, the common uses of macros that would cost
// the grammar a definition. Lines keep their lengths.
func tameMacros(source []byte) {
	var previous []byte
	for line := range bytes.Lines(source) {
		code := bytes.TrimSpace(line)
		switch {
		case bytes.HasSuffix(code, []byte(`\`)):
			// The grammar ends a macro's body at a comment.
			if start, end := bytes.Index(code, []byte("/*")), bytes.Index(code, []byte("*/")); 0 <= start && start < end && bytes.IndexByte(code[:start], '"') < 0 {
				blank(code[start : end+2])
			}
		case len(code) == 0 || code[0] == '/' || code[0] == '*':
			continue
		case bytes.HasPrefix(code, []byte("class ")), bytes.HasPrefix(code, []byte("struct ")):
			blankExportMacro(code)
		case line[0]-'A' < 26:
			if parts := exportedFunction.FindSubmatch(code); parts != nil && !slices.Contains(keywords, string(parts[2])) {
				blank(parts[1])
			}
		case code[0]-'A' < 26 && loneMacro.Match(code) && beforeMember.Match(previous):
			// It stands for members, as Q_OBJECT does. Its indentation makes room for a semicolon.
			code = line[:copy(line, string(code)+";")]
			blank(bytes.TrimRight(line[len(code):], "\r\n"))
		}
		previous = code
	}
}

// blankExportMacro overwrites API in `class API Widget {`, which would read as a function.
func blankExportMacro(line []byte) {
	parts := exportedClass.FindSubmatch(line)
	// In `class URL final` the capitals are the name, and `struct RECT r` may be a parameter.
	if parts != nil && string(parts[2]) != "final" && (line[0] == 'c' || len(parts[3]) > 0) {
		blank(parts[1])
	}
}

func blank(text []byte) { copy(text, bytes.Repeat([]byte(" "), len(text))) }
