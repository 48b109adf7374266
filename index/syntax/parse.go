package syntax

import (
	"bytes"
	"cmp"
	"time"
)

// Parse returns the facts of a source. Syntax errors cost only what they cover.
// If the source is set aside, it returns NoFacts and the cause.
func (l *Language) Parse(source []byte) (facts *Facts, cause Cause) {
	if cause := l.SetAside(source); cause != 0 {
		return NoFacts, cause
	}
	q, short := l.compiled(), l.ready(source)
	j := job{language: l, source: short.source, key: l.keyOf("facts", source), patience: patienceFor(source), query: q.compiled}
	defer func() {
		// A scanner that has overrun a buffer may give a tree that makes no sense.
		if fault := recover(); fault != nil {
			known, _ := fault.(Cause)
			facts, cause = NoFacts, ledger.add(j.key, cmp.Or(known, Crashed))
		}
	}()
	file, flawless := newOutline(l, short.source), false
	cause = run(j, func(captures []capture, hasError bool) {
		file.collect(q, captures)
		flawless = !hasError
	})
	if cause != 0 {
		return NoFacts, cause
	}
	file.settleDefinitions()
	file.settleUses()
	for i := range file.definitions {
		d := &file.definitions[i]
		d.Start, d.Body = short.original(d.Start), short.original(cmp.Or(d.Body, int(d.extent.end)))
	}
	facts = Load(file.encode())
	facts.Flawless = flawless
	return facts, 0
}

// Ordinary files parse at megabytes a second. One that takes this long has stalled the grammar.
func patienceFor(source []byte) time.Duration {
	return 2*time.Second + time.Duration(len(source))*4*time.Second>>20
}

// ready returns source as the grammar reads it best, with its lines where they were.
func (l *Language) ready(source []byte) condensed {
	switch {
	case l.Name == "lua":
		// The grammar parses --- comments as annotations, and loses the code after those it does not know.
		return condensed{source: bytes.ReplaceAll(source, []byte("---"), []byte("-- "))}
	case l.comment != "//":
		return condensed{source: source}
	}
	short := condense(source)
	if l.Family == "c" {
		tameMacros(short.source) // a copy
	}
	return short
}
