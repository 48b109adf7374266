package syntax_test

import (
	"strings"
	"sync"
	"testing"

	"jarvis/index/syntax"
	. "jarvis/index/testkit"
)

// Kotlin's scanner calls abort when strings nest this deep.
var abortingKotlin = "val a = " + strings.Repeat(`"${`, 1100)

func TestASourceThatBreaksAGrammarCostsOnlyItself(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		want   syntax.Cause
	}{
		"abort.kt":   {abortingKotlin, syntax.Crashed},
		"nested.cs":  {strings.Repeat("class "+strings.Repeat("A", 100)+"{", 500) + strings.Repeat("}", 500), syntax.Exhausted},
		"nested.rs":  {"use " + strings.Repeat("aaaaaaaa::{", 1000) + strings.Repeat("b,", 1000) + strings.Repeat("}", 1000) + ";", syntax.Exhausted},
		"classic.py": {"a = 1\rb = 2\r", syntax.BareReturns},
	} {
		t.Run(name, func(t *testing.T) {
			language := syntax.For(name)
			var beside sync.WaitGroup
			beside.Go(func() {
				facts, cause := syntax.For("a.go").Parse([]byte("package a\n" + strings.Repeat("func F() {}\n", 2000)))
				Equal(t, cause, 0)
				Equal(t, facts.SymbolCount(), 2000)
			})
			facts, cause := language.Parse([]byte(c.source))
			beside.Wait()
			Equal(t, cause, c.want)
			Equal(t, facts.SymbolCount(), 0)
			Equal(t, language.SetAside([]byte(c.source)), c.want)
			Equal(t, language.Faults([]byte(c.source)), nil)
			_, cause = language.Parse([]byte(c.source[:10]))
			Equal(t, cause, 0)
		})
	}
}

func TestFaultsAndColoursAreGuardedToo(t *testing.T) {
	source := []byte(abortingKotlin + " ") // which Parse has not met
	Equal(t, syntax.For("a.kt").Faults(source), nil)
	Equal(t, syntax.For("a.kt").Tokens(source), nil)
	// Each bracket that is left open makes recovery slower.
	Equal(t, syntax.For("a.sh").Tokens([]byte(strings.Repeat("$(", 1<<19))), nil)
	Equal(t, syntax.For("a.sh").Tokens([]byte("# a")), []syntax.Token{{Start: 0, End: 3, Class: "comment"}})
}

func TestLuaForgetsAStringThatWasLeftOpen(t *testing.T) {
	const source = "--[[ a ]]\nfunction f() end\n"
	want := describe(t, "a.lua", []byte(source))
	describe(t, "a.lua", []byte(`a = "open`))
	Equal(t, describe(t, "a.lua", []byte(source)), want)
}

func TestAScriptIsKnownByItsFirstLine(t *testing.T) {
	for line, want := range map[string]string{
		"#!/bin/sh -e": ".sh", "#! /usr/bin/env python3.12\r": ".py", "#!/usr/bin/env -S A=/b node --flag": ".js",
		"#!/usr/bin/perl": "", "#!/usr/bin/env": "", "python": "", "\n#!/bin/sh": "",
	} {
		if syntax.OfScript(line+"\nruby\n") != syntax.For(want) {
			t.Errorf("%q is not taken for %q", line, want)
		}
	}
}
