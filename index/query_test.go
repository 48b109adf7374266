package index_test

import (
	"fmt"
	"testing"

	"jarvis/index"
	. "jarvis/index/testkit"
)

const shop = `
-- net/url/url.go --
package url

// Parse is only mentioned here.
func Parse(s string) *URL { return nil }

func (u *URL) Parse(s string) *URL { return Parse("Parse") }

func ParseQuery() {}
-- app/cart.py --
class Cart:
    def Parse(self): pass

Cart().Parse()
-- app/view.ts --
import { Parse } from "./x";
-- app/x.ts --
export class Parse {}
-- .github/ci.yml --
run: Parse
`

func TestDefinitions(t *testing.T) {
	s := sync(t, open(t, Dir(t, shop)))
	for name, want := range map[string][]string{
		"Parse":           {"app/cart.py:2", "app/x.ts:1", "net/url/url.go:4", "net/url/url.go:6"},
		"URL.Parse":       {"net/url/url.go:6"},
		"url.Parse":       {"net/url/url.go:4"},
		"net/url.Parse":   {"net/url/url.go:4"},
		"cart.Cart.Parse": {"app/cart.py:2"},
		"RL.Parse":        nil,
		"":                nil,
	} {
		t.Run(name, func(t *testing.T) { Equal(t, definitions(t, s, name), want) })
	}
}

func TestReferencesLeaveOutDefinitionsCommentsAndStrings(t *testing.T) {
	references, err := sync(t, open(t, Dir(t, shop))).References(t.Context(), "Parse")
	Check(t, err)
	var places []string
	for _, r := range references {
		places = append(places, fmt.Sprintf("%s:%d", r.Path, r.Line))
	}
	Equal(t, places, []string{"app/cart.py:4", "app/view.ts:1", "net/url/url.go:6"})
}

func TestSymbolsRankTheClosestFirst(t *testing.T) {
	symbols, err := sync(t, open(t, Dir(t, "-- a.py --\nreparse = 1\nparse_all = 1\nother = 1\nparse = 1\n"))).Symbols(t.Context(), "parse", 0)
	Check(t, err)
	var names []string
	for _, symbol := range symbols {
		names = append(names, symbol.Name)
	}
	Equal(t, names, []string{"parse", "parse_all", "reparse"})
}

func TestGrep(t *testing.T) {
	dir := Dir(t, shop)
	Write(t, dir, "binary.dat", "Parse\x00")
	Write(t, dir, "windows.txt", "\xff\xfeP\x00a\x00r\x00s\x00e\x00\r\x00\n\x00")
	s := sync(t, open(t, dir))
	for _, c := range []struct {
		search index.Search
		want   []string
	}{
		{index.Search{Pattern: "^Parse$"}, []string{"windows.txt:1"}},
		{index.Search{Pattern: "parse()", Literal: true, IgnoreCase: true}, []string{"app/cart.py:4"}},
		{index.Search{Pattern: "Parse", Glob: "*.{ts,yml}"}, []string{"app/view.ts:1", "app/x.ts:1"}},
		{index.Search{Pattern: "Parse", Glob: "!*.py", Under: "app"}, []string{"app/view.ts:1", "app/x.ts:1"}},
		{index.Search{Pattern: "run:"}, nil},
		{index.Search{Pattern: "run:", Under: ".github"}, []string{".github/ci.yml:1"}},
		{index.Search{Pattern: "run:", Glob: ".github/**"}, []string{".github/ci.yml:1"}},
	} {
		matches, _, err := s.Grep(t.Context(), c.search)
		Check(t, err)
		var places []string
		for _, m := range matches {
			places = append(places, fmt.Sprintf("%s:%d", m.Path, m.Line))
		}
		Equal(t, places, c.want)
	}
	_, _, err := s.Grep(t.Context(), index.Search{Pattern: "Parse("})
	Fails(t, err, "missing closing )", "backslash")
}

func TestAScriptWithNoExtensionHasSymbols(t *testing.T) {
	dir := Dir(t, "-- bin/deploy --\n#!/usr/bin/env python3\ndef ship(): pass\n-- NOTES --\ndef ship(): pass\n")
	w := open(t, dir)
	w.EditBuffer("editor", "bin/new", "#!/bin/sh\n\nship() { :; }\n")
	Equal(t, definitions(t, complete(t, w), "ship"), []string{"bin/deploy:2", "bin/new:3"})
	Write(t, dir, "bin/deploy", "#!/usr/bin/env node\n\n\nfunction ship() {}\n")
	Equal(t, definitions(t, sync(t, w), "ship"), []string{"bin/deploy:4", "bin/new:3"})
}
