package journal_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jarvis/agent/draft"
	"jarvis/agent/internal/journal"
	. "jarvis/index/testkit"
)

// As the first release writes it: a.txt is edited, and its content is staged.
const firstRecord = `{"version":1,"files":[{"path":"a.txt","base":"b2xkCg==","form":{"mode":420},` +
	`"hunks":[{"id":"0badf00d","kind":"edit","start":0,"end":1,"old":"b2xkCg==","new":"bmV3Cg=="}]}],"note":{},"id":"abcdefgh"}`

func crashed(t *testing.T, state, record string) journal.Journal {
	j := journal.Journal{Root: t.TempDir(), Dir: t.TempDir(), MaxBytes: 1 << 20}
	Write(t, j.Root, "a.txt", "old\n")
	Write(t, j.Root, ".jarvis-abcdefgh-0", "new\n")
	Write(t, j.Dir, "landing."+state, record)
	return j
}

func complete(t *testing.T, j journal.Journal) {
	found, err := j.Find()
	Check(t, err)
	complete, err := found.Resume()
	Check(t, errors.Join(err, found.Finish()))
	Equal(t, complete, true)
}

func TestTheFirstReleasesRecordIsCompleted(t *testing.T) {
	j := crashed(t, "committed", firstRecord)
	complete(t, j)
	Equal(t, Read(t, j.Root, "a.txt"), "new\n")
	left, _ := os.ReadDir(j.Root)
	Equal(t, len(left), 1)
}

func TestARecordThatCannotBeReadIsRefusedAndKept(t *testing.T) {
	for record, cause := range map[string]string{
		`{"version":2,"files":{"of":"another shape"}}`:         "a newer Jarvis's (version 2; this one knows 1); upgrade",
		strings.Replace(firstRecord, `"end":1`, `"end":9`, 1):  "is damaged (hunk 0badf00d does not fit",
		strings.Replace(firstRecord, `"edit"`, `"shuffle"`, 1): `unknown kind "shuffle"`,
	} {
		for _, state := range []string{"staged", "committed", "aborted"} {
			j := crashed(t, state, record)
			_, err := j.Find()
			Fails(t, err, "landing."+state, cause)
			Equal(t, Read(t, j.Dir, "landing."+state), record)
		}
	}
}

func TestANameThatIsNotUTF8OutlastsACrash(t *testing.T) {
	const name = "caf\xe9.txt"
	j := journal.Journal{Root: t.TempDir(), Dir: t.TempDir(), MaxBytes: 1 << 20}
	if os.WriteFile(filepath.Join(j.Root, name), []byte("old\n"), 0o600) != nil {
		t.Skip("this file system takes only UTF-8")
	}
	form := draft.Form{Mode: 0o600}
	Check(t, j.Begin(draft.Draft{draft.Change(name, draft.Content{Text: "old\n", Form: form}, draft.Content{Text: "new\n", Form: form})}, nil, nil).Stage())
	complete(t, j)
	Equal(t, Read(t, j.Root, name), "new\n")
}

// Whatever a record holds, it is refused, or else settled with nothing written outside the workspace.
func FuzzRecord(f *testing.F) {
	f.Add(firstRecord, uint8(0))
	f.Add(firstRecord[:40], uint8(2))
	f.Add(strings.Replace(firstRecord, `"a.txt"`, `"../a.txt"`, 1), uint8(1))
	f.Add(`{"files":[{"path":"b/c","absent":true,"hunks":[{"kind":"create","new":"eA=="}]}],"folders":["b"],"prune":["."]}`, uint8(0))
	f.Fuzz(func(t *testing.T, record string, state uint8) {
		j := crashed(t, []string{"committed", "aborted", "staged"}[state%3], record)
		outside := filepath.Dir(j.Root)
		before, _ := os.ReadDir(outside)
		found, err := j.Find()
		if err != nil {
			Fails(t, err, j.Dir)
			return
		}
		if complete, _ := found.Resume(); complete {
			err = found.Finish()
		} else {
			err = found.Abort()
		}
		if left, _ := j.Find(); err == nil && left != nil {
			t.Error("the record is still there")
		}
		after, _ := os.ReadDir(outside)
		Equal(t, len(after), len(before))
	})
}
