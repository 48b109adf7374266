package check

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A step is one program's call, and the folder that it runs in.
type step struct {
	dir   string
	words []string // with any variables that it sets
}

var cosmeticVariable = lazily(`^(CI|NO_COLOR|FORCE_COLOR|RUST_BACKTRACE|PYTHONDONTWRITEBYTECODE)$`)

// steps reads shell text that passes only if each of its steps does: literal
// calls joined by &&. It returns none for anything else.
func steps(command, root string) []step {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	var found []step
	dir := "."
	for _, words := range calls(file.Stmts[0]) {
		switch {
		case len(words) == 0:
			return nil
		case len(words) != 2 || words[0] != "cd":
			found = append(found, step{dir, words})
		case !path.IsAbs(words[1]):
			dir = path.Join(dir, words[1])
		case root != "" && under(path.Clean(words[1]), root):
			dir = path.Join(".", strings.TrimPrefix(path.Clean(words[1]), root))
		default:
			return nil
		}
	}
	return found
}

// calls returns the words of each call in a chain, and no words for a part that is anything else.
func calls(statement *syntax.Stmt) [][]string {
	joinsOutput := func(r *syntax.Redirect) bool { return r.Op == syntax.DplOut && r.Word.Lit() == "1" }
	if statement.Negated || statement.Background || len(filter(statement.Redirs, joinsOutput)) < len(statement.Redirs) {
		return [][]string{nil}
	}
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		if command.Op == syntax.AndStmt {
			return slices.Concat(calls(command.X), calls(command.Y))
		}
	case *syntax.CallExpr:
		return [][]string{literalWords(command)}
	}
	return [][]string{nil}
}

func literalWords(call *syntax.CallExpr) []string {
	literal := true
	syntax.Walk(call, func(node syntax.Node) bool {
		switch node.(type) {
		case nil, *syntax.CallExpr, *syntax.Assign, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			literal = false
		}
		return literal
	})
	if !literal {
		return nil
	}
	var words []string
	for _, assign := range call.Assigns {
		if value, _ := expand.Literal(&expand.Config{}, assign.Value); !cosmeticVariable().MatchString(assign.Name.Value) {
			words = append(words, assign.Name.Value+"="+value)
		}
	}
	arguments, err := expand.Fields(&expand.Config{}, call.Args...)
	if err != nil {
		return nil
	}
	return append(words, arguments...)
}
