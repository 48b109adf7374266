package guard

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// script judges bash text, including what precedes a syntax error, which bash would run.
func (j *judge) script(text string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		j.ask(AllowList, "it does not parse: "+err.Error(), "")
		j.beforeError(text)
		return
	}
	j.walk(file)
}

func (j *judge) beforeError(text string) {
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err == nil {
			j.walk(stmt)
		}
	}
}

func (j *judge) walk(node syntax.Node) { syntax.Walk(node, j.visit) }

// visit judges a node, and reports whether its children are still to be judged.
func (j *judge) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Stmt:
		j.statement(n)
		return false
	case *syntax.Subshell:
		j.subshell(n.Stmts...)
		return false
	case *syntax.CmdSubst:
		j.subshell(n.Stmts...)
		return false
	case *syntax.ProcSubst:
		j.subshell(n.Stmts...)
		return false
	case *syntax.BinaryCmd:
		if isPipe(n) {
			j.pipe(n)
			return false
		}
	case *syntax.FuncDecl:
		j.function(n)
		return false
	case *syntax.DeclClause:
		j.screen(newCommand([]string{n.Variant.Value}))
		j.shell.assign(n.Args)
	case *syntax.WordIter:
		j.shell.vars[n.Name.Value] = unknown
	}
	return true
}

func isPipe(n *syntax.BinaryCmd) bool { return n.Op == syntax.Pipe || n.Op == syntax.PipeAll }

// subshell judges statements whose `cd` and variables do not outlive them.
func (j *judge) subshell(stmts ...*syntax.Stmt) {
	if j.shell.isSpent() {
		return
	}
	outer := j.shell
	j.shell = outer.fork()
	for _, stmt := range stmts {
		j.statement(stmt)
	}
	j.shell = outer
}

func (j *judge) pipe(n *syntax.BinaryCmd) {
	outer, start := j.feeders, len(j.ran)
	j.subshell(n.X)
	j.feedFrom(start)
	j.subshell(n.Y)
	j.feeders = outer
}

// feedFrom notes that the programs met since start feed the current command.
func (j *judge) feedFrom(start int) { j.feeders = slices.Concat(j.feeders, j.ran[start:]) }

func (j *judge) statement(stmt *syntax.Stmt) {
	if j.shell.isSpent() {
		return
	}
	feeders, stdin, start := j.feeders, j.stdin, len(j.ran)
	defer func() { j.feeders, j.stdin = feeders, stdin }()
	if stmt.Background {
		outer := j.shell
		j.shell = outer.fork()
		defer func() { j.shell = outer }()
	}
	for _, redirect := range stmt.Redirs {
		j.walk(redirect)
		j.redirect(redirect)
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		j.walk(call) // substitutions run first
		j.feedFrom(start)
		j.call(call)
	} else if stmt.Cmd != nil {
		j.walk(stmt.Cmd)
	}
}

func (j *judge) call(call *syntax.CallExpr) {
	words := j.shell.fields(call.Args)
	if len(words) == 0 {
		j.shell.assign(call.Assigns)
		return
	}
	c := newCommand(words)
	c.granted = j.shell.functions[c.program] // its body has been judged
	if !isLiteral(call.Args[0]) {
		j.ask(AllowList, notLiteral, "")
	}
	j.run(c)
}

func (j *judge) redirect(r *syntax.Redirect) {
	target := j.shell.expand(r.Word)
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		j.stdin = j.shell.join(r.Hdoc, true)
		return
	case syntax.WordHdoc:
		j.stdin = target
		return
	case syntax.DplIn, syntax.DplOut:
		if strings.Trim(target, "0123456789-") == "" {
			return
		}
	}
	j.checkPaths([]string{target})
	if j.isDisk(target) && r.Op != syntax.RdrIn {
		j.refuse(BlockList, blocked("writing to "+target, overwritesDisk))
	} else if r.Op != syntax.RdrIn && !j.isScratch(target) {
		j.ask(AllowList, "it writes to "+target, "")
	}
}

func (j *judge) function(f *syntax.FuncDecl) {
	if f.Name != nil {
		if forksItself(f) {
			j.refuse(BlockList, "it is a fork bomb; use a loop with a bound")
		}
		j.shell.functions[f.Name.Value] = true
	}
	j.subshell(f.Body)
}

// forksItself reports whether a function starts itself in the background, or on both sides of a pipe.
func forksItself(f *syntax.FuncDecl) bool {
	recurs := func(stmt *syntax.Stmt) bool {
		call, ok := stmt.Cmd.(*syntax.CallExpr)
		return ok && len(call.Args) > 0 && call.Args[0].Lit() == f.Name.Value
	}
	for node := range syntax.Preorder(f.Body) {
		if stmt, ok := node.(*syntax.Stmt); ok && stmt.Background && recurs(stmt) {
			return true
		}
		if pipe, ok := node.(*syntax.BinaryCmd); ok && isPipe(pipe) && recurs(pipe.X) && recurs(pipe.Y) {
			return true
		}
	}
	return false
}
