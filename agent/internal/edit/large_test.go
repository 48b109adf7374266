package edit_test

import (
	"fmt"
	"strings"
	"testing"

	"jarvis/agent/internal/edit"
	. "jarvis/index/testkit"
)

func numberedLines(format string, last, step int) string {
	var out strings.Builder
	for i := 1; i <= last; i += step {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

// Each of these takes minutes if the work grows with the square of the input.
func TestLargeFiles(t *testing.T) {
	const size, header = 100_000, "--- a/f\n+++ b/f\n"
	const gitHeader = "diff --git a/f b/f\nindex 1..2 100644\n" + header
	varied, repeated := numberedLines("\tv%d\n", size, 1), strings.Repeat("\tx\n", size)
	replace := func(content, old, next string, all bool) func() (string, error) {
		return func() (string, error) {
			result, err := edit.Replace(content, old, next, all)
			return result.Text, err
		}
	}
	patch := func(content, patch string) func() (string, error) {
		return func() (string, error) {
			after, _, err := apply(patch, files{"f": content})
			return after["f"], err
		}
	}
	for name, c := range map[string]struct {
		run           func() (string, error)
		want, refusal string
	}{
		"loose":              {run: replace(varied, "  v99999\n  v100000\n", "  v99999\n", false), want: numberedLines("\tv%d\n", size-1, 1)},
		"no match":           {run: replace(varied, "v70000\nchanged\nv70002", "", false), refusal: "70001\t\tv70001"},
		"repeated, all":      {run: replace(repeated, "x", "y", true), want: strings.Repeat("\ty\n", size)},
		"repeated, exact":    {run: replace(repeated, repeated[:len(repeated)/2], "", false), refusal: "and 49991 more"},
		"repeated, loose":    {run: replace(repeated, strings.Repeat("  x\n", 5000), "", false), refusal: "is like 95001 places"},
		"repeated, no match": {run: replace(repeated, strings.Repeat("\tx\n", 5000)+"y\n", "", false), refusal: "The nearest is"},
		"many hunks":         {run: patch(varied, header+numberedLines("@@\n-\tv%[1]d\n+\tv%[1]d\n", size, 500)), want: varied},
		"repeated, by number": {
			run:  patch(repeated, header+numberedLines("@@ -%d +1,0 @@\n-  x\n", size, 100)),
			want: repeated[:len(repeated)/100*99],
		},
		"repeated, from git": {
			run:  patch(repeated+"y\nz\n", gitHeader+"@@ -2,5002 +2,5001 @@\n"+strings.Repeat(" \tx\n", 5000)+"-y\n z\n"),
			want: repeated + "z\n",
		},
		"overwrite": {run: func() (string, error) { return edit.Overwrite(varied+repeated, "a\n"+varied+repeated[3:]), nil }, want: "a\n" + varied + repeated[3:]},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := c.run()
			if c.refusal != "" {
				Fails(t, err, c.refusal)
				return
			}
			Check(t, err)
			Equal(t, got == c.want, true)
		})
	}
}
