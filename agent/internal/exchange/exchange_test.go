package exchange_test

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"jarvis/agent/draft"
	"jarvis/agent/internal/exchange"
	"jarvis/agent/internal/savedtest"
	"jarvis/index"
	. "jarvis/index/testkit"
)

func workspace(t testing.TB) *index.Snapshot {
	w, err := index.Open(Dir(t, "-- f --\na\nb\nc\n-- sub/g --\n"), index.Options{StateDir: t.TempDir(), Limits: index.DefaultLimits})
	Check(t, err)
	t.Cleanup(w.Close)
	snapshot, err := w.Sync(t.Context())
	Check(t, err)
	return snapshot
}

// Each makes b into é, as the first release writes it.
var documents = map[string]string{
	"patch":     "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n a\n-b\n+é\n c\n",
	"git patch": "diff --git a/f b/f\nindex de98044..1b0ae5c 100644\n--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n a\n-b\n+é\n c\n",
	"envelope":  "*** Begin Patch\n*** Update File: f\n@@\n a\n-b\n+é\n*** End Patch\n",
	"changes":   "{\n\"format\": \"jarvis-changes\",\n\"version\": 1,\n" + `"files": [{"path": "f", "before": {"text": "a\nb\nc\n"}, "after": {"text": "a\né\nc\n"}}]` + "\n}\n",
	"snapshot":  "{\n\"format\": \"jarvis-snapshot\",\n\"version\": 1,\n" + `"files": [{"path": "f", "text": "a\né\nc\n"}]` + "\n}\n",
}

func TestADocumentReadsTheSameHoweverItWasSaved(t *testing.T) {
	snapshot := workspace(t)
	for kind, clean := range documents {
		for form, saved := range savedtest.Forms(clean) {
			t.Run(kind+" "+form, func(t *testing.T) {
				d, notes, err := exchange.Read(snapshot, []byte(saved))
				Check(t, err)
				Equal(t, d.Plain(), documents["patch"])
				Equal(t, notes, nil)
			})
		}
	}
}

func TestAChangeSetInAFenceIsNotTakenForABrokenPatch(t *testing.T) {
	_, _, err := exchange.Read(workspace(t), []byte("```json\n"+documents["changes"]+"```\n"))
	Fails(t, err, "other text around its JSON")
}

func TestALaterDocumentIsReadOrRefused(t *testing.T) {
	snapshot := workspace(t)
	d, _, err := exchange.Read(snapshot, []byte(strings.Replace(documents["changes"], `"path"`, `"added": [1], "path"`, 1)))
	Check(t, err)
	Equal(t, d.Plain(), documents["patch"])
	_, _, err = exchange.Read(snapshot, []byte(`{"format": "jarvis-changes", "version": 2, "files": "of another shape"}`))
	Fails(t, err, "a newer Jarvis wrote it", "upgrade")
}

func TestANameThatJSONWouldSpoilIsRefused(t *testing.T) {
	_, err := exchange.Changes(draft.Draft{draft.Change("caf\xe9", draft.Content{Absent: true}, draft.Content{Text: "new\n"})})
	Fails(t, err, `"caf\xe9" is not UTF-8`, "export a patch")
}

// What is read stays in the workspace, and comes back the same from a change set.
func FuzzRead(f *testing.F) {
	for _, document := range documents {
		f.Add([]byte(document))
	}
	f.Add([]byte(`{"format":"jarvis-changes","version":1,"files":[{"path":"f","before":{"text":"a\nb\nc\n"},"after":null},{"path":"h","from":"f","after":{"base64":"AP8=","executable":true}},{"path":"l","after":{"link":"f"}}]}`))
	snapshot := workspace(f)
	f.Fuzz(func(t *testing.T, document []byte) {
		d, _, err := exchange.Read(snapshot, document)
		if err != nil || !utf8.ValidString(strings.Join(d.Paths(), " ")) {
			return
		}
		for _, path := range d.Paths() {
			if !filepath.IsLocal(path) || strings.HasPrefix(strings.ToLower(path)+"/", ".git/") {
				t.Fatalf("it would write %q", path)
			}
		}
		exported, err := exchange.Changes(d)
		Check(t, err)
		again, _, err := exchange.Read(snapshot, exported)
		Check(t, err)
		Equal(t, again.Plain(), d.Plain())
		Equal(t, d.Rebase(draft.In(snapshot)).Only(draft.NotAmong(d.IDs())), nil)
	})
}

// Any bytes outlast a change set.
func FuzzContent(f *testing.F) {
	f.Add([]byte("a\r\n"), []byte("\xff\xfea\x00"), true)
	f.Add([]byte("\xef\xbb\xbf"), []byte("\xe9\x00"), false)
	snapshot := workspace(f)
	f.Fuzz(func(t *testing.T, before, after []byte, executable bool) {
		mode := draft.NewForm().WithGitMode(map[bool]int{false: 0o100644, true: 0o100755}[executable]).Mode
		d := draft.Draft{}.With(draft.Change("new", draft.Decode(before, draft.NewForm().Mode), draft.Decode(after, mode)))
		exported, err := exchange.Changes(d)
		Check(t, err)
		again, _, err := exchange.Read(snapshot, exported)
		Check(t, err)
		if Equal(t, len(again), len(d)); len(d) > 0 {
			Equal(t, []string{string(again[0].Base.Bytes()), string(again[0].Proposed().Bytes())}, []string{string(before), string(after)})
			Equal(t, again[0].Proposed().Mode, mode)
		}
	})
}
