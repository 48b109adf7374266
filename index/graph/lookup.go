package graph

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"jarvis/index/syntax"
)

// Facts are searched by passing over all of a file's symbols. Done for each
// reference of a generated file, that takes minutes, so past this many the answers are kept.
const manySymbols = 256

// around returns the indexes of the symbols that span a line, outermost first.
func (g *Graph) around(f File, line int) []int {
	if f.SymbolCount() < manySymbols {
		return f.Spanning(line, line)
	}
	const page = 128 // lines
	first := line - line%page
	nearby := memo(g, memoKey{"page of symbols", f.Path, strconv.Itoa(first)}, func() []int { return f.Spanning(first, first+page) })
	return filter(nearby, func(i int) bool { return f.Spans(i, line, line) })
}

// namesakes are a file's definitions of one name, sorted by container. They must not be changed.
type namesakes []Definition

func (g *Graph) namesakes(f File, name string) namesakes {
	find := func() namesakes {
		found := f.Definitions(syntax.NewName(name))
		slices.SortStableFunc(found, func(a, b Definition) int { return strings.Compare(a.Container, b.Container) })
		return found
	}
	if f.SymbolCount() < manySymbols {
		return find()
	}
	return memo(g, memoKey{"own definitions", f.Path, name}, find)
}

// in returns those directly in a container.
func (n namesakes) in(container string) []Definition {
	n = n[sort.Search(len(n), func(i int) bool { return n[i].Container >= container }):]
	return slices.Clip(n[:sort.Search(len(n), func(i int) bool { return n[i].Container > container })])
}

// nested reports whether any is in a container.
func (n namesakes) nested() bool { return len(n) > 0 && n[len(n)-1].Container != "" }
