package search

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// An automaton runs a program over lines at one table lookup a byte. Package
// regexp is over ten times slower where a pattern has no literal to look for.
//
// A state is the set of instructions that wait for the next character, and is
// built when it is first reached. Its id is its row's offset in the table.
type automaton struct {
	program  *syntax.Prog
	usesWord bool
	table    []int32 // by state and ASCII byte: the next state, or a negative value
	states   []state
	ids      map[string]int32
	wide     map[[2]int32]int32 // the same for other characters
	visited  []bool
}

type state struct {
	waiting []int32 // instructions
	before  context
}

// A context is what came before a state.
type context byte

const (
	lineStart context = iota
	afterWord
	afterOther
)

const (
	start   = 0
	unknown = -1
	matched = -2

	endOfLine rune = -1
	invalid   rune = -2

	row       = 256
	maxStates = 2000 // 2 MiB; past that the table is built afresh
	maxWide   = 50_000
)

func newAutomaton(program *syntax.Prog) *automaton {
	a := &automaton{program: program, visited: make([]bool, len(program.Inst))}
	a.usesWord = slices.ContainsFunc(program.Inst, func(i syntax.Inst) bool {
		return i.Op == syntax.InstEmptyWidth && syntax.EmptyOp(i.Arg)&(syntax.EmptyWordBoundary|syntax.EmptyNoWordBoundary) != 0
	})
	a.reset()
	return a
}

func (a *automaton) reset() {
	a.table, a.states, a.ids, a.wide = a.table[:0], a.states[:0], map[string]int32{}, map[[2]int32]int32{}
	a.intern(state{before: lineStart})
}

// find returns an offset in the first line of content that matches, or -1.
func (a *automaton) find(content []byte) int {
	current, table := int32(start), a.table
	for i := 0; i < len(content); i++ {
		next := table[int(current)+int(content[i])]
		if next < 0 {
			size := 1
			if next == unknown {
				next, size = a.slowStep(current, content[i:])
				table = a.table
			}
			if next == matched {
				return i
			}
			i += size - 1
		}
		current = next
	}
	if last := len(content) - 1; last >= 0 && content[last] != '\n' && a.step(a.states[current/row], endOfLine) == matched {
		return last
	}
	return -1
}

// slowStep takes the first character of rest where the table does not have it, and returns its size.
func (a *automaton) slowStep(current int32, rest []byte) (next int32, size int) {
	if len(a.states) >= maxStates || len(a.wide) >= maxWide {
		kept := a.states[current/row]
		a.reset()
		current = a.intern(kept)
	}
	r, size := utf8.DecodeRune(rest)
	switch {
	case r == '\n':
		r = endOfLine
	case r == '\r' && len(rest) > 1 && rest[1] == '\n':
		r, size = endOfLine, 2
	case r == utf8.RuneError && size == 1:
		r = invalid
	}
	if rest[0] < utf8.RuneSelf && rest[0] != '\r' {
		next = a.step(a.states[current/row], r)
		a.table[int(current)+int(rest[0])] = next
		return next, size
	}
	next, known := a.wide[[2]int32{current, r}]
	if !known {
		next = a.step(a.states[current/row], r)
		a.wide[[2]int32{current, r}] = next
	}
	return next, size
}

// step returns the state after a character, or matched if a match ends before it.
func (a *automaton) step(from state, r rune) int32 {
	next := state{before: afterOther}
	if a.usesWord && isWord(r) {
		next.before = afterWord
	}
	holds := syntax.EmptyNoWordBoundary
	if (from.before == afterWord) != (next.before == afterWord) {
		holds = syntax.EmptyWordBoundary
	}
	if from.before == lineStart {
		holds |= syntax.EmptyBeginLine | syntax.EmptyBeginText
	}
	if r == endOfLine {
		holds |= syntax.EmptyEndLine | syntax.EmptyEndText
	}

	clear(a.visited)
	for pending := append(slices.Clone(from.waiting), int32(a.program.Start)); len(pending) > 0; {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; a.visited[pc] {
			continue
		}
		a.visited[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, int32(inst.Out), int32(inst.Arg))
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, int32(inst.Out))
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				pending = append(pending, int32(inst.Out))
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if r >= 0 && inst.MatchRune(r) {
				next.waiting = append(next.waiting, int32(inst.Out))
			}
		}
	}
	if r == endOfLine {
		return start
	}
	slices.Sort(next.waiting)
	next.waiting = slices.Compact(next.waiting)
	return a.intern(next)
}

func (a *automaton) intern(s state) int32 {
	key := []byte{byte(s.before)}
	for _, pc := range s.waiting {
		key = append(key, byte(pc), byte(pc>>8), byte(pc>>16), byte(pc>>24))
	}
	id, known := a.ids[string(key)]
	if !known {
		id = int32(len(a.table))
		a.ids[string(key)], a.states = id, append(a.states, s)
		for range row {
			a.table = append(a.table, unknown)
		}
	}
	return id
}
