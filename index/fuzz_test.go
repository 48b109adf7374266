package index_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"jarvis/index"
	. "jarvis/index/testkit"
)

func openForFuzzing(f *testing.F, archive string) *index.Workspace {
	dir := Dir(f, archive)
	Git(f, dir, "init", "-q")
	w, err := index.Open(dir, index.Options{StateDir: f.TempDir(), Limits: index.DefaultLimits})
	Check(f, err)
	f.Cleanup(w.Close)
	return w
}

var (
	oddPattern = regexp.MustCompile(`(?m)\\/|\[.*/.*\]|[^/*\n]\*{2,}/|\\\r?$`)
	charRange  = regexp.MustCompile(`(.)-\\?(.)`)
)

// readOtherwiseByGit knows where the library differs: a slash that is escaped or in
// brackets, ** right after a name, a final backslash, and a range that runs backwards.
func readOtherwiseByGit(patterns string) bool {
	return oddPattern.MatchString(patterns) ||
		slices.ContainsFunc(charRange.FindAllStringSubmatch(patterns, -1), func(ends []string) bool { return ends[1] > ends[2] })
}

func FuzzIgnoreFiles(f *testing.F) {
	f.Add("*.c\n!/a.c\nb/\n", "![a-b].c\n")
	f.Add("\ufeff**/b \r\n\r\n# c\r\n\\#c\r\n", "/*\n!b")
	f.Add("a/**\n!a/*/\n?\\ ?\n", "b/**/[[:alpha:]].c")
	w := openForFuzzing(f, "-- a.c --\n-- #c --\n-- a b --\n-- b/a --\n-- a/a.c --\n-- a/B --\n-- a/b/a.c --\n-- a/b/c/b --\n")
	f.Fuzz(func(t *testing.T, top, nested string) {
		// Git stops at a NUL, and reads no UTF-16, whose marks count here as U+FFFD.
		if strings.ContainsAny(top+nested, "\x00\ufffd") || readOtherwiseByGit(top+"\n"+nested) {
			return
		}
		Write(t, w.Root(), ".gitignore", top)
		Write(t, w.Root(), "a/.gitignore", nested)
		want := strings.FieldsFunc(Git(t, w.Root(), "ls-files", "--others", "--exclude-standard"), func(r rune) bool { return r == '\n' })
		Equal(t, sync(t, w).Paths(""), want)
	})
}

func FuzzManifests(f *testing.F) {
	names := []string{"package.json", "tsconfig.json", "Cargo.toml", "go.mod"}
	f.Add(uint8(0), `{"name": "p", "exports": {"./a": ["./a.ts"]}, "main": "a", "dependencies": {"q": "1"}}`)
	f.Add(uint8(1), `{"extends": ["./tsconfig"], "references": [{"path": "."}], "compilerOptions": {"baseUrl": ".", "paths": {"p/*": ["*"]}}} // c`)
	f.Add(uint8(2), "[package]\nname = 'p'\n[lib]\npath = 'a.rs'\n[[bin]]\npath = 'b.rs'\n")
	f.Add(uint8(3), "module \"p\" // c\n")
	w := openForFuzzing(f, `
-- a.ts --
export function F() {}
-- b.ts --
import { F } from "./a"; F()
import { F as G } from "p/a"; import { F as H } from "p"; G(); H()
-- a.rs --
pub fn F() {}
-- tests/b.rs --
use p::F;
-- a/a.go --
package a; func F() {}
-- b.go --
package b; import "p/a"; var _ = a.F
`)
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		name := names[int(which)%len(names)]
		s := sync(t, w).With(map[string]index.Cover{name: {Text: content}})
		impact, err := s.Impact(t.Context(), "F")
		Check(t, err)
		Equal(t, slices.Contains(impact.Files, "b.ts"), true) // a relative import needs no manifest
		if filepath.Ext(name) == ".json" && json.Valid([]byte(content)) {
			Equal(t, problems(s), "")
		}
	})
}

// Whatever is typed as a name, a glob or a task, each answer is a place that exists.
func FuzzQueries(f *testing.F) {
	for _, seed := range []string{"url::URL.Parse()", `File "app\cart.py", 修复Parse`, "!./app/*.{ts,py}", ".github/ci.yml", "operator."} {
		f.Add(seed)
	}
	w := openForFuzzing(f, shop)
	f.Fuzz(func(t *testing.T, typed string) {
		s := sync(t, w)
		symbols, err := s.Definitions(t.Context(), typed)
		Check(t, err)
		similar, err := s.Symbols(t.Context(), typed, 0)
		Check(t, err)
		for _, symbol := range symbols {
			Contains(t, typed, symbol.Name)
			Equal(t, slices.Contains(similar, symbol), true)
		}
		references, err := s.References(t.Context(), typed)
		Check(t, err)
		for _, r := range references {
			Contains(t, r.Text, r.Name)
		}
		hits, err := s.Locate(t.Context(), typed, 3)
		Check(t, err)
		for i, hit := range hits {
			Equal(t, s.Lists(hit.Path) && i < 3 && hit.Score >= 0 && hit.Score <= hits[max(i-1, 0)].Score, true)
		}
		selects, err := index.Glob(typed, "app")
		if rejects, _ := index.Glob("!"+typed, "app"); err == nil && typed != "" && typed[0] != '!' {
			Equal(t, selects("app/x.ts"), !rejects("app/x.ts"))
		}
	})
}

// A restart gives the same answers, with its cache whole or damaged.
func FuzzCache(f *testing.F) {
	f.Add("class A(B):\n  def f(self): g()\n", uint16(0), byte(0))
	f.Add("a = 1\rb = 2\r", uint16(0), byte(0))
	f.Add("\x00", uint16(40), byte(1))
	f.Fuzz(func(t *testing.T, source string, at uint16, flip byte) {
		dir, cache := Dir(t, "-- b.txt --\ndef name\n"), filepath.Join(t.TempDir(), "cache")
		Write(t, dir, "a.py", source)
		answers := func() string {
			w, err := index.Open(dir, index.Options{StateDir: t.TempDir(), Limits: index.DefaultLimits, CacheFile: cache})
			Check(t, err)
			defer w.Close()
			s := complete(t, w)
			outline, err := s.Outline("a.py")
			return fmt.Sprint(outline, err, facts(t, s), problems(s), s.Fingerprint())
		}
		want := answers()
		stored := []byte(Read(t, "", cache))
		stored[int(at)%len(stored)] ^= flip
		Write(t, "", cache, string(stored))
		Equal(t, answers(), want)
	})
}

// Whatever a source imports or declares, the queries that follow it end, and name places that exist.
func FuzzImports(f *testing.F) {
	seeds := [][2]string{
		{"x.py", "from ..a import *\nimport a.b as F\nclass G(G, F): pass\nG().F"},
		{"x.ts", "export * from './x'; import F, {G as H} from '../p/a'; export default H; export {F}"},
		{"src/x.rs", "mod x; pub use super::{self as a, x::*, F}; impl F for a::F { fn F() { Self::F } }"},
		{"x.go", "package a; import (. \"p\"; F \"p/v2\"); type G struct{ G }; var _ = G{}.F"},
		{"x.java", "package a; import static a.F.*; import a.F.F; class G extends G { F f = F.F; }"},
		{"x.kt", "package a\nimport a.F as G\nfun G.F() = F()"},
		{"x.h", "#include \"../x.h\"\n#include <a.h>\n#define G F->F\ntypedef struct G { F F; } G;"},
	}
	for which, seed := range seeds {
		f.Add(uint8(which), seed[1])
	}
	w := openForFuzzing(f, `
-- a.py --
from x import *
def F(): G
-- a.ts --
import * as x from "./x"; export function F() { x.G }
-- Cargo.toml --
package.name = "p"
-- src/lib.rs --
mod x; pub use x::*; pub struct F(G);
-- go.mod --
module p
-- a.go --
package a; type F G
-- a.java --
package a; class F extends G {}
-- a.h --
#include "x.h"
struct F : G {};
`)
	f.Fuzz(func(t *testing.T, which uint8, source string) {
		name := seeds[int(which)%len(seeds)][0]
		s := sync(t, w).With(map[string]index.Cover{name: {Text: source}})
		for _, symbol := range []string{"F", "G"} {
			references, err := s.References(t.Context(), symbol)
			Check(t, err)
			for _, r := range references {
				if r.Name != "default" { // which an import need not write
					Contains(t, r.Text, r.Name)
				}
				_, err := s.DefinitionsAt(t.Context(), r.Path, r.Line, r.Name)
				Check(t, err)
			}
		}
		impact, err := s.Impact(t.Context(), name)
		Check(t, err)
		for _, path := range impact.Files {
			Equal(t, s.Lists(path) && path != name, true)
		}
		_, err = s.Picture(t.Context(), "", 3, []string{name})
		Check(t, err)
		_, err = s.Map(t.Context(), 100)
		Check(t, err)
	})
}
