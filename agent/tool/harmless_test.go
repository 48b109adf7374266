package tool

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"jarvis/agent/draft"
	"jarvis/index"
	. "jarvis/index/testkit"
	"jarvis/index/text"
)

func TestAnEditThatIsHarmlessByItselfIsSoInItsFile(t *testing.T) {
	for path, unit := range map[string]string{
		"a.go":  "// F%d adds.\nfunc F%[1]d(a int) int {\n\tif a > 0 {\n\t\treturn a + 1\n\t}\n\treturn 0\n}\n\n",
		"a.py":  "class C%d:\n    def f(self, a):\n        if a:\n            return a + 1\n        return 0\n\n",
		"a.ts":  "export function f%d(a: number) {\n  if (a) {\n    return `a + 1`;\n  }\n  return 0;\n}\n",
		"a.php": "function f%d($a) {\n  if ($a) {\n    return $a + 1;\n  }\n  return 0;\n}\n",
	} {
		source := map[string]string{"a.go": "package a\n", "a.php": "<?php\n"}[path]
		for n := 0; len(source) < longFile; n++ {
			source += fmt.Sprintf(unit, n)
		}
		workspace, err := index.Open(Dir(t, "-- "+path+" --\n"+source), index.Options{StateDir: t.TempDir(), Limits: index.DefaultLimits})
		Check(t, err)
		before, err := workspace.Sync(t.Context())
		Check(t, err)
		random, spared := rand.New(rand.NewPCG(1, 2)), 0
		for range 60 {
			lines := text.Lines(source)
			at := random.IntN(len(lines))
			lines[at] = []string{"", lines[at] + lines[at], strings.Replace(lines[at], "0", "7", 1), strings.Replace(lines[at], "a", "b", 1), "/*" + lines[at], "}\n" + lines[at]}[random.IntN(6)]
			f := draft.Change(path, draft.Content{Text: source}, draft.Content{Text: strings.Join(lines, "")})
			if len(f.Hunks) == 0 || !isHarmless(before, f) {
				continue
			}
			spared++
			after := draft.Draft{f}.Over(before)
			changed, gone := after.ChangedSignatures(before, path)
			if len(after.Faults(path))+len(slices.Concat(changed, gone)) > 0 {
				t.Errorf("%s: %q at line %d passed for harmless", path, lines[at], at+1)
			}
		}
		Equal(t, spared > 0, path != "a.php")
		workspace.Close()
	}
}
