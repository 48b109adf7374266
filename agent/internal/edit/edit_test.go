package edit_test

import (
	"testing"

	"jarvis/agent/internal/edit"
	. "jarvis/index/testkit"
)

func TestReplace(t *testing.T) {
	got, err := edit.Replace("a\r\nb\r\nc\r\n", "a\nb", "a\nnew $1\nb", false)
	Check(t, err)
	Equal(t, got, "a\r\nnew $1\r\nb\r\nc\r\n")

	_, err = edit.Replace("x\ny\nx\n", "x", "z", false)
	Fails(t, err, "lines 1 and 3", "replace_all")
	got, err = edit.Replace("x\ny\nx\n", "x", "z", true)
	Check(t, err)
	Equal(t, got, "z\ny\nz\n")

	_, err = edit.Replace("}\n}\n}\n", "}\n}\n", "", false)
	Fails(t, err, "lines 1 and 2")

	_, err = edit.Replace("limit := 99\n", "limit := 10", "limit := 20", false)
	Fails(t, err, "not in the file")
}

func TestOnlyASCIIIsAddedToAnUnknownEncoding(t *testing.T) {
	Check(t, edit.CheckEncoding("x=1\n#\xe9\n", "x=2\n#\xe9\n"))
	Fails(t, edit.CheckEncoding("x=1\n#\xe9\n", "x='é'\n#\xe9\n"), "not UTF-8")
	Fails(t, edit.CheckEncoding("#\xe9\n", "#\uFFFD\n"), "not UTF-8")
}

// go-diff alone loses text, with no error, on several of these.
func TestPatch(t *testing.T) {
	const header = "--- a/f\n+++ b/f\n"
	for _, c := range []struct{ name, before, diff, after, refusal string }{
		{"tidy", "a\nb\nc\n", header + "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", "a\nB\nc\n", ""},
		{"wrong counts", "a\nb\nc\n", header + "@@ -40,1 +40,9 @@\n a\n-b\n+B\n", "a\nB\nc\n", ""},
		{"bare @@", "a\nb\nc\n", header + "@@\n-a\n+A\n@@\n-c\n+C\n", "A\nb\nC\n", ""},
		{"blank context", "a\n\nb\n", header + "@@\n a\n\n-b\n+B\n\n", "a\n\nB\n", ""},
		{"fence and prose", "a\n", "Here:\n```diff\n" + header + "@@\n-a\n+A\n```\nDone.\n", "A\n", ""},
		{"CRLF file", "a\r\nb\r\n", header + "@@\n a\n+new\n b\n", "a\r\nnew\r\nb\r\n", ""},
		{"no final newline", "a\nb", header + "@@\n a\n-b\n\\ No newline at end of file\n+B\n\\ No newline at end of file\n", "a\nB", ""},
		{"body like a header", "-- x\nk\nz\n", header + "@@ -1 +1 @@\n--- x\n+++ y\n@@ -3 +3 @@\n-z\n+Z\n", "++ y\nk\nZ\n", ""},
		{"the line number breaks a tie", "x\ny\nx\n", header + "@@ -3 +3 @@\n-x\n+X\n", "x\ny\nX\n", ""},
		{"insertion without context", "a\nb\n", header + "@@ -1,0 +2 @@\n+new\n", "a\nnew\nb\n", ""},
		{"a tie", "x\ny\nx\n", header + "@@\n-x\n+X\n", "", "matches lines 1 and 3"},
		{"no match", "a\n", header + "@@\n-b\n+B\n", "", "hunk 1 does not match"},
		{"context without its space", "a\nb\nc\n", header + "@@\n-a\n+A\nb\n-c\n+C\n", "", "line 6 of the diff"},
		{"no @@", "a\n", header + "-a\n+A\n", "", "outside any hunk"},
		{"prose", "a\n", "I would change a to b.", "", "names no file"},
		{"binary", "a\n", "diff --git a/f b/f\nGIT binary patch\nliteral 1\n", "", "binary patch"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var after string
			patches, err := edit.ParsePatch(c.diff)
			if err == nil {
				Equal(t, len(patches), 1)
				after, err = patches[0].Apply(c.before)
			}
			if c.refusal != "" {
				Fails(t, err, c.refusal)
			} else {
				Check(t, err)
			}
			Equal(t, after, c.after)
		})
	}
}

func TestPatchNamesItsFiles(t *testing.T) {
	patches, err := edit.ParsePatch(`diff --git a/old b/new
similarity index 100%
rename from old
rename to new
diff --git a/made b/made
new file mode 100644
--- /dev/null
+++ b/made
@@ -0,0 +1 @@
+x
--- plain.txt
+++ /dev/null
@@ -1 +0,0 @@
-y
`)
	Check(t, err)
	var names [][2]string
	for _, p := range patches {
		names = append(names, [2]string{p.From, p.To})
	}
	Equal(t, names, [][2]string{{"old", "new"}, {"", "made"}, {"plain.txt", ""}})
}
