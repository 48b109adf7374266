package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// settleDefinitions merges the matches on each name, gives each definition its
// container, and turns the variables inside functions into locals.
func (o *outline) settleDefinitions() {
	slices.SortFunc(o.scopes, compareSpans)
	slices.SortFunc(o.skipped, compareSpans)
	scopes, skipped := nesting{spans: o.scopes}, nesting{spans: o.skipped}

	merged := o.merged()
	kept := merged[:0]
	var open []definition
	fields := map[[2]string]bool{}
	for _, d := range merged {
		if d.Name = o.text(d.name); d.Name == "_" || d.Name == "" || skipped.innermost(d.name.start, span{}) != (span{}) {
			continue // it may be bound by an import
		}
		for len(open) > 0 && (!open[len(open)-1].extent.holds(d.name.start) || open[len(open)-1].extent == d.extent) {
			open = open[:len(open)-1]
		}
		var parent definition
		for _, outer := range open {
			// In `typedef struct s {…} t` and `struct s {…} v`, s belongs to neither t nor v.
			if !d.Kind.IsType() || outer.Kind != Type && outer.Kind != Variable && outer.Kind != Field {
				parent = outer
			}
		}
		// A function's own scope holds its name, but does not make it local.
		scope := scopes.innermost(d.extent.start, d.extent)
		inType := parent.Kind >= Extension
		inFunction := scope != span{} && (!inType || scope.start > parent.extent.start)
		switch {
		case d.throughSelf:
			if d.Container = ownerOf(open); d.Container == "" || fields[[2]string{d.Container, d.Name}] {
				continue
			}
		case inFunction && (d.Kind == Variable || d.Kind == Constant):
			o.locals = append(o.locals, local{name: d.name, typed: d.typed, value: d.value})
			continue
		default:
			d.place(parent, inType && !inFunction)
			d.Local = inFunction || parent.Local
			open = append(open, d)
		}
		o.spend(d.Container)
		if d.Kind != Extension {
			kept = append(kept, d)
			if d.Container != "" {
				fields[[2]string{d.Container, d.Name}] = true
			}
		}
	}
	o.definitions = kept
}

// place puts a definition in its parent, which is empty at the top of a file.
func (d *definition) place(parent definition, inType bool) {
	if d.Kind == Extension || d.Kind == Module || d.Kind.IsType() {
		// The name may be a path, as in `impl a::B<T>` or `namespace a::b`.
		if strings.ContainsAny(d.Name, ":.<[\\") {
			d.Name = dotted(d.Name)
		}
		if dot := strings.LastIndexByte(d.Name, '.'); dot >= 0 {
			d.Container, d.Name = d.Name[:dot], d.Name[dot+1:]
		}
	}
	if d.Kind == Function && (inType || d.Container != "") {
		d.Kind = Method
	} else if d.Kind == Variable && inType {
		d.Kind = Field
	}
	if outer := parent.Qualified(); outer != "" && (d.Container == "" || parent.Kind == Module) {
		d.Container = strings.TrimSuffix(outer+"."+d.Container, ".")
	}
}

// ownerOf returns the type whose method is open, or "".
func ownerOf(open []definition) string {
	for _, d := range slices.Backward(open) {
		if d.Kind == Method {
			return d.Container
		}
	}
	return ""
}

// merged returns one definition for each name, in order. The earliest pattern decides the kind, and the others fill in.
func (o *outline) merged() []definition {
	all := o.definitions
	order := make([]int32, len(all)) // definitions are too large to sort in place
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(all[a].name.start, all[b].name.start), cmp.Compare(all[a].pattern, all[b].pattern), cmp.Compare(a, b))
	})
	merged := make([]definition, 0, len(all))
	for _, i := range order {
		d := all[i]
		if len(merged) == 0 || merged[len(merged)-1].name.start != d.name.start {
			merged = append(merged, d)
			continue
		}
		first := &merged[len(merged)-1]
		if d.hasKind && !first.hasKind {
			*first, d = d, *first
		}
		first.typed, first.value = cmp.Or(first.typed, d.typed), cmp.Or(first.value, d.value)
		first.Body, first.Container = cmp.Or(first.Body, d.Body), cmp.Or(first.Container, d.Container)
		first.bases = append(first.bases, d.bases...)
	}
	merged = slices.DeleteFunc(merged, func(d definition) bool { return !d.hasKind })
	outerFirst := func(a, b definition) int { return compareSpans(a.extent, b.extent) }
	if !slices.IsSortedFunc(merged, outerFirst) { // as where a name follows its body
		slices.SortStableFunc(merged, outerFirst)
	}
	return merged
}

// compareSpans sorts by start, outer before inner.
func compareSpans(a, b span) int {
	return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end))
}

// A nesting finds the spans around offsets that are asked for in rising order.
type nesting struct {
	spans []span // sorted by start, outer before inner
	open  []span
}

// innermost returns the smallest span that holds offset and does not lie within except.
func (n *nesting) innermost(offset uint32, except span) span {
	for len(n.spans) > 0 && n.spans[0].start <= offset {
		n.close(n.spans[0].start)
		n.open, n.spans = append(n.open, n.spans[0]), n.spans[1:]
	}
	n.close(offset)
	for _, s := range slices.Backward(n.open) {
		if s.holds(offset) && (s.start < except.start || s.end > except.end) {
			return s
		}
	}
	return span{}
}

func (n *nesting) close(offset uint32) {
	for len(n.open) > 0 && n.open[len(n.open)-1].end <= offset {
		n.open = n.open[:len(n.open)-1]
	}
}
