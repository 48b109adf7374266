package guard

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Stand-ins for what only the running shell knows.
const (
	unknown  = "…"
	tempDir  = "/$TMPDIR"
	lastJob  = "%%"
	pipeFile = "/dev/fd/63"
)

// A shell is what the text so far tells of the shell's state.
type shell struct {
	dir       string
	vars      map[string]string
	functions map[string]bool
	allowance *int // the bytes that it and its forks may still expand
}

// With eval and variables, a short text can expand without end.
const expansionAllowance, costOfWord = 8 << 20, 16

func (s shell) isSpent() bool { return *s.allowance < 0 }

func newShell(p Policy) shell {
	vars := map[string]string{"HOME": cmp.Or(p.Home, unknown), "TMPDIR": tempDir, "!": lastJob}
	return shell{dir: p.Root, vars: vars, functions: map[string]bool{}, allowance: new(expansionAllowance)}
}

func (s shell) fork() shell {
	*s.allowance -= len(s.vars) + len(s.functions)
	return shell{s.dir, maps.Clone(s.vars), maps.Clone(s.functions), s.allowance}
}

// abs resolves a path by its text alone.
func (s shell) abs(file string) string {
	if path.IsAbs(file) {
		return path.Clean(file)
	}
	if strings.HasPrefix(file, unknown) || strings.HasPrefix(s.dir, unknown) {
		return unknown + "/" + path.Base(file) // the name may still be a sensitive one
	}
	return path.Join(s.dir, file)
}

// follow applies a builtin's effect on the state.
func (s *shell) follow(c command) {
	switch operands := c.operands(); {
	case c.name == "cd" && len(c.args) == 0:
		s.dir = s.vars["HOME"]
	case (c.name == "cd" || c.name == "pushd") && len(operands) == 1 && operands[0] != "-":
		s.dir = s.abs(operands[0])
	case c.is("cd pushd popd"):
		s.dir = unknown
	case c.is("read unset mapfile readarray"), c.name == "printf" && c.has("-v"):
		for _, name := range operands {
			s.vars[name] = unknown
		}
	}
}

// assign records variables. One that gets a second value is unknown, as either branch may have run.
func (s shell) assign(assigns []*syntax.Assign) {
	const longest = 4096 // values can double with each assignment
	for _, a := range assigns {
		if a.Name == nil || a.Naked {
			continue
		}
		value := s.expand(a.Value)
		if old, set := s.vars[a.Name.Value]; set && old != value || a.Append || a.Array != nil || len(value) > longest {
			value = unknown
		}
		s.vars[a.Name.Value] = value
	}
}

// fields expands a command's words, braces included.
func (s shell) fields(words []*syntax.Word) []string {
	const mostPerWord = 64 // {1..1000000} tells no more than its start
	var fields []string
	for _, word := range words {
		braced, limit := *word, len(fields)+mostPerWord
		syntax.SplitBraces(&braced)
		for each, err := range expand.BracesSeq(nil, &braced) {
			if err != nil || len(fields) == limit {
				fields = append(fields, unknown)
				break
			}
			if text := s.expand(each); isBareVariable(each) {
				fields = append(fields, strings.Fields(text)...)
			} else {
				fields = append(fields, text)
			}
		}
	}
	return fields
}

func isBareVariable(word *syntax.Word) bool {
	if len(word.Parts) != 1 {
		return false
	}
	_, ok := word.Parts[0].(*syntax.ParamExp)
	return ok
}

func isLiteral(word *syntax.Word) bool {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return false
		}
	}
	return true
}

// expand returns a word without its quotes, with what is known of ~, variables and substitutions filled in.
func (s shell) expand(word *syntax.Word) string {
	text := s.join(word, false)
	if text == "~" || strings.HasPrefix(text, "~/") {
		if _, bare := word.Parts[0].(*syntax.Lit); bare {
			return s.vars["HOME"] + text[1:]
		}
	}
	return text
}

func (s shell) join(word *syntax.Word, quoted bool) string {
	if word == nil {
		return ""
	}
	var text strings.Builder
	for _, part := range word.Parts {
		if s.isSpent() {
			return unknown
		}
		expanded := s.part(part, quoted)
		*s.allowance -= len(expanded) + costOfWord
		text.WriteString(expanded)
	}
	return text.String()
}

var (
	bareEscape   = regexp.MustCompile(`\\(.)`)
	quotedEscape = regexp.MustCompile("\\\\([$`\"\\\\])")
)

func (s shell) part(part syntax.WordPart, quoted bool) string {
	switch p := part.(type) {
	case *syntax.Lit:
		if quoted {
			return quotedEscape.ReplaceAllString(p.Value, "$1")
		}
		return bareEscape.ReplaceAllString(p.Value, "$1")
	case *syntax.SglQuoted:
		if text, err := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{p}}); err == nil {
			return text
		}
	case *syntax.DblQuoted:
		return s.join(&syntax.Word{Parts: p.Parts}, true)
	case *syntax.ParamExp:
		return s.variable(p)
	case *syntax.CmdSubst:
		return s.output(p.Stmts)
	case *syntax.ProcSubst:
		return pipeFile
	}
	return unknown
}

func (s shell) variable(p *syntax.ParamExp) string {
	keepsValue := []syntax.ParExpOperator{syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.ErrorUnset, syntax.ErrorUnsetOrNull}
	if p.Param == nil || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil ||
		p.Exp != nil && !slices.Contains(keepsValue, p.Exp.Op) {
		return unknown
	}
	if p.Param.Value == "PWD" {
		return s.dir
	}
	return cmp.Or(s.vars[p.Param.Value], unknown)
}

// output knows what the commands that name a folder print.
func (s shell) output(stmts []*syntax.Stmt) string {
	if len(stmts) != 1 {
		return unknown
	}
	call, ok := stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return unknown
	}
	switch call.Args[0].Lit() {
	case "pwd":
		return s.dir
	case "mktemp":
		if !slices.ContainsFunc(call.Args[1:], func(arg *syntax.Word) bool { return arg.Lit() != "-d" }) {
			return tempDir + "/tmp"
		}
	}
	return unknown
}
