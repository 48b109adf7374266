package syntax

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
)

// A reference is a Reference whose name is a place in outline.spellings.
type reference struct {
	name      uint32
	row       uint32
	object    int32
	form      Form
	wholeType bool
}

// A binding is a local that is in sight until an offset.
type binding struct {
	until uint32
	link  int32
}

// settleUses goes through the identifiers once, in order. One that names a local
// takes that local's type; any other becomes a reference.
func (o *outline) settleUses() {
	byStart := func(a, b use) int { return cmp.Compare(a.start, b.start) }
	if !slices.IsSortedFunc(o.uses, byStart) {
		slices.SortFunc(o.uses, byStart)
	}
	o.uses = slices.CompactFunc(o.uses, func(a, b use) bool { return a.start == b.start })
	slices.SortStableFunc(o.accesses, func(a, b access) int { return cmp.Compare(a.at, b.at) })
	o.attachKeys()
	locals, defining := o.scopedLocals()
	accesses, skipped := o.accesses, nesting{spans: o.skipped}

	inSight := map[uint32][]binding{} // by name, innermost last
	for i := range o.uses {
		u := &o.uses[i]
		u.link = None
		for ; len(locals) > 0 && locals[0].from <= u.start; locals = locals[1:] {
			name := o.intern(o.source[locals[0].name.start:locals[0].name.end])
			inSight[name] = append(inSight[name], binding{locals[0].scope.end, o.typeOf(locals[0].typed, locals[0].value)})
		}
		for len(defining) > 0 && defining[0] < u.start {
			defining = defining[1:]
		}
		for len(accesses) > 0 && accesses[0].at < u.start {
			accesses = accesses[1:]
		}
		if u.start == u.end || u.end-u.start == 1 && o.source[u.start] == '_' || len(defining) > 0 && defining[0] == u.start || skipped.innermost(u.start, span{}) != (span{}) {
			continue
		}

		r := reference{name: o.intern(o.source[u.start:u.end]), row: u.row, object: None}
		if len(accesses) > 0 && accesses[0].at == u.start {
			r.form, r.object = accesses[0].form, o.typeOf(span{}, accesses[0].object)
		} else if bindings := inSight[r.name]; len(bindings) > 0 {
			for len(bindings) > 0 && bindings[len(bindings)-1].until <= u.start {
				bindings = bindings[:len(bindings)-1]
			}
			if inSight[r.name] = bindings; len(bindings) > 0 {
				u.link = bindings[len(bindings)-1].link
				continue
			}
		}
		u.link = int32(len(o.references))
		o.references = append(o.references, r)
	}
}

// attachKeys gives each key the type of the literal around it.
func (o *outline) attachKeys() {
	slices.SortFunc(o.literals, func(a, b literal) int { return cmp.Compare(a.extent.start, b.extent.start) })
	types := make(map[span]span, len(o.literals))
	var extents nesting
	for _, l := range o.literals {
		types[l.extent], extents.spans = l.typed, append(extents.spans, l.extent)
	}
	for i, a := range o.accesses {
		if a.form == Key {
			o.accesses[i].object = types[extents.innermost(a.at, span{})]
		}
	}
}

// scopedLocals returns the locals in the order in which they come into sight,
// and the offsets of all names that define something, in order.
func (o *outline) scopedLocals() (locals []local, defining []uint32) {
	slices.SortStableFunc(o.locals, func(a, b local) int { return cmp.Compare(a.name.start, b.name.start) })
	scopes := nesting{spans: o.scopes}
	for _, l := range o.locals {
		if last := len(locals) - 1; last >= 0 && locals[last].name == l.name {
			merged := &locals[last]
			merged.typed, merged.value = cmp.Or(merged.typed, l.typed), cmp.Or(merged.value, l.value)
			continue
		}
		defining = append(defining, l.name.start)
		if l.scope = scopes.innermost(l.name.start, span{}); l.scope != (span{}) && !slices.Contains(o.language.Self, o.text(l.name)) {
			locals = append(locals, l)
		}
	}
	for i, l := range locals {
		// In `x := f(x)`, the second x is still the outer one.
		locals[i].from = max(l.name.end, l.typed.end, l.value.end)
		if o.language.hoists {
			locals = append(locals, local{name: l.name, scope: l.scope, from: l.scope.start})
		}
	}
	slices.SortStableFunc(locals, func(a, b local) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.scope.end, a.scope.end))
	})
	for _, d := range o.definitions {
		// An embedded field's name is also a use of its type.
		if !d.typed.holds(d.name.start) {
			defining = append(defining, d.name.start)
		}
	}
	slices.Sort(defining)
	return locals, defining
}

// typeOf returns the reference that gives the type of something that is declared as typed, or else holds value.
func (o *outline) typeOf(typed, value span) int32 {
	if head := o.head(typed); head != nil && head.link != None {
		if head.end == typed.end {
			o.references[head.link].wholeType = true
		}
		return head.link
	}
	if head := o.head(value); head != nil {
		return head.link
	}
	return None
}

// Past this many bytes into an expression, its head has gone by.
const headReach = 600

// head returns the identifier that decides the type of an expression or a type:
// the last one outside brackets. That is f in a.f(x), T in &T{…}, x.(T) and
// map[K]T, and xs in xs[i]. It works alike in every language.
func (o *outline) head(s span) *use {
	if s == (span{}) {
		return nil
	}
	var head *use
	depth, wanted, at := 0, 0, s.start
	first := sort.Search(len(o.uses), func(i int) bool { return o.uses[i].start >= s.start })
	for i := first; i < len(o.uses) && o.uses[i].end <= s.end && o.uses[i].start-s.start < headReach; i++ {
		u := &o.uses[i]
		if u.start < at {
			continue
		}
		before := depth
		gap := o.source[at:u.start]
		depth += o.bracketsIn(span{at, u.start})
		at = u.end
		switch {
		case depth <= wanted:
			head, wanted = u, max(depth, 0)
		case head == nil && o.source[s.start] == '(': // (*p), or a cast
			head, wanted = u, depth
		case depth == wanted+1 && bytes.HasSuffix(bytes.TrimRight(gap, "*[]"), []byte(".(")), // x.(T)
			depth == before+1 && head == &o.uses[max(i-1, 0)] && slices.Contains(o.language.wrappers, o.text(head.span)): // new(T), Optional[T]
			head, wanted = u, depth
			if next := o.source[min(u.end, s.end-1)]; next != '.' && next != ':' && next != '<' && next != '[' {
				return head
			}
		}
	}
	return head
}

// bracketsIn returns how many brackets a stretch between identifiers leaves open.
func (o *outline) bracketsIn(s span) int {
	depth := 0
	var quote byte
	for i := s.start; i < s.end; i++ {
		switch c := o.source[i]; {
		case quote != 0:
			switch c {
			case '\\':
				i++
			case quote:
				quote = 0
			}
		case c == '"' || c == '`' || c == '\'':
			quote = c
		case c == '(' || c == '[' || c == '{' || c == '<' && i == s.start && o.language.angles:
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == '>' && o.language.angles && i > 0 && o.source[i-1] != ' ' && o.source[i-1] != '-' && o.source[i-1] != '=':
			depth--
		}
	}
	return depth
}

func (o *outline) intern(name []byte) uint32 {
	id, ok := o.names[string(name)]
	if !ok {
		id = uint32(len(o.spellings))
		o.spellings = append(o.spellings, string(name))
		o.names[o.spellings[id]] = id
	}
	return id
}
