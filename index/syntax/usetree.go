package syntax

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var useToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|[\pL\pN_#$]+|[{},*\n]`) })

// expandUseTree flattens the argument of Rust's use, such as a::{b, c::*, d as e}.
// It nests to any depth, which a query cannot follow.
func (o *outline) expandUseTree(tree string, line int) []Import {
	var imports []Import
	var path []string
	open := []int{0} // for each open brace, how much of path it keeps
	current, renaming := Import{}, false
	finish := func() {
		if last := len(path) - 1; current.All {
			current.Module = o.spend(strings.Join(path, "::"))
			imports = append(imports, current)
		} else if last >= open[len(open)-1] {
			named := path
			if path[last] == "self" && last > 0 {
				named, last = path[:last], last-1
			}
			current.Module, current.Name = o.spend(strings.Join(named[:last], "::")), named[last]
			imports = append(imports, current)
		}
		path, current, renaming = slices.Clip(path[:open[len(open)-1]]), Import{}, false
	}
	for _, token := range useToken().FindAllString(tree, -1) {
		switch {
		case token[0] == '/' || token == "\n":
			line += strings.Count(token, "\n")
		case token == "{":
			open = append(open, len(path))
		case token == ",":
			finish()
		case token == "}":
			finish()
			open = open[:max(len(open)-1, 1)]
			path = path[:open[len(open)-1]]
		case token == "*":
			current.All, current.Line = true, line
		case token == "as":
			renaming = true
		case renaming:
			current.As = token
		default:
			path, current.Line = append(path, token), line
		}
	}
	finish()
	return imports
}
