package shadow_test

import (
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/agent/phrase"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// The check reads what the build makes, and cannot run twice on what it leaves.
const built = `
-- .gitignore --
dist/
*.db
local.cfg
-- src --
good
-- other --
-- dist/deep/out --
good
-- local.cfg --
-- build.sh --
cat src > dist/deep/out
-- check.sh --
test -e local.cfg && test ! -e t.db && touch t.db && grep -q good dist/deep/out
`

func (b *bench) checks() {
	b.configure("[verify]\ncommands = ['sh check.sh']\nrepairs = 0\n")
	b.client = b.Connect("JARVIS_VERIFY=on")
}

func TestOutputNeverPassesForAnotherTexts(t *testing.T) {
	eachShadow(t, built, func(t *testing.T, b *bench) {
		b.checks()
		b.turn(edit("src", "good", "bad"), Use("fs.write", Args{"path": "other", "content": "x"}), shell("sh check.sh && rm t.db"), shell("sh check.sh"), shell("rm t.db local.cfg; touch local.cfg; sh build.sh"))
		Equal(t, phrase.Checks(All[event.CheckResult](b.log)[0]), "failed (sh check.sh)")
		b.prints("cat dist/deep/out", "bad\n")
		for range 2 {
			Equal(t, Must(b.client, wire.DraftVerify, wire.Selection{Paths: []string{"other"}}).Status, event.Passed)
		}

		b.sh("rm local.cfg; touch t.db")
		for range 2 {
			Equal(t, Must(b.client, wire.ProjectCheck, wire.None{}).Status, event.Passed)
		}
		for range 2 { // whichever shadow it gets
			b.conversation = ""
			b.prints("cat dist/deep/out; ls local.cfg *.db 2>/dev/null; :", "good\nlocal.cfg\n")
		}
		b.sh("echo mine > dist/deep/out")
		Write(t, b.Root, "dist/deep/out", "the user's newer build\n")
		b.prints("cat dist/deep/out", "the user's newer build\n")
	})
}

func TestWhatOnlyLooksLikeOutputIsReviewed(t *testing.T) {
	eachShadow(t, "-- x.go --\nx\n-- build/b.go --\nb\n-- data/a.log --\nlog\n", func(t *testing.T, b *bench) {
		Commit(t, b.Root)
		b.sh("mv x.go build/; echo new > build/new.go; mv data fixtures; echo noise > run.log")
		Equal(t, b.hunks(), []string{"build/new.go", "build/x.go", "fixtures/a.log"})
		Must(b.client, wire.DraftReject, wire.RejectParams{})

		Write(t, b.Root, ".gitignore", "build/\n*.log\n")
		b.sh("sed -i s/^/changed/ build/b.go data/a.log; touch build/out")
		Equal(t, b.hunks(), []string{"build/b.go", "data/a.log"})
	})
}

func TestWhatAJobLeavesReachesItsOwnDraft(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		address, release := gate(t)
		command := "printf waiting; peer fetch tcp " + address + "; echo late > a"
		b.turn(Use("shell.exec", Args{"command": command, "background": true, "network": true, "timeout_ms": 1}))
		turn := wire.Turn{Conversation: b.conversation}
		release()
		for changed := false; !changed; {
			for _, e := range Must(b.client, wire.EventsRead, turn) {
				_, isUpdate := e.Data.(event.DraftUpdate)
				turn.After, changed = e.Seq, changed || isUpdate
			}
		}
		Equal(t, b.hunks(), []string{"a"})
		b.conversation = ""
		b.prints("cat a", "one\n")
	})
}

func TestATimeOutKeepsNothingHalfWritten(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		got := b.turn(Use("shell.exec", Args{"command": ": > a; printf unfinished; sleep 600", "timeout_ms": 500}), shell("cat a"))
		Contains(t, got[0], "thrown away")
		Equal(t, []any{got[1], b.hunks()}, []any{"exit code 0\none\n", []string(nil)})
	})
}

func TestABuildTreeOutlastsTheChecks(t *testing.T) {
	eachShadow(t, "-- .gitignore --\ntarget/\n-- target/theirs --\n", func(t *testing.T, b *bench) {
		b.configure("[verify]\ncommands = ['test -e target/own || { mkdir -p target; touch target/own; false; }']\n")
		Equal(t, Must(b.client, wire.ProjectCheck, wire.None{}).Status, event.Failed)
		Equal(t, Must(b.client, wire.ProjectCheck, wire.None{}).Status, event.Passed)
	})
}

const trackedOutput = "-- dist/keep --\nold\n-- a --\n"

func TestWhatTheUserDoesInAnIgnoredFolderIsNoHunk(t *testing.T) {
	eachShadow(t, trackedOutput, func(t *testing.T, b *bench) {
		Commit(t, b.Root)
		Write(t, b.Root, ".gitignore", "dist/\n")
		address, release := gate(t)
		b.Model.Add(shell("echo x | tee dist/out; peer fetch tcp "+address, "network"), Say("done"))
		turn := Must(b.client, wire.TurnStart, wire.TurnParams{Prompt: "build", Attended: true})
		Await[event.ApprovalRequest](b.client, &turn)
		Must(b.client, wire.ApprovalDecide, wire.Decision{Approve: true})
		Await[event.ToolProgress](b.client, &turn)
		Write(t, b.Root, "dist/keep", "pulled\n")
		Write(t, b.Root, "dist/added", "pulled\n")
		Git(t, b.Root, "add", "-f", "dist/added")
		release()
		b.client.Finish(turn)
		Equal(t, b.hunks(), nil)

		b.configure("[verify]\ncommands = ['grep pulled dist/keep']\n")
		b.turn(edit("dist/keep", "pulled", "broken"))
		Equal(t, Must(b.client, wire.DraftVerify, wire.Selection{}).Checks[0].Status, event.Failed)
	})
}

func TestAFolderThatOnlyADraftIgnoredComesBack(t *testing.T) {
	eachShadow(t, "-- .gitignore --\n#\n-- gen/a --\nsource\n", func(_ *testing.T, b *bench) {
		b.turn(edit(".gitignore", "#", "gen/"), shell("touch gen/b"))
		b.conversation = ""
		b.prints("ls gen; cat gen/a", "a\nsource\n")
	})
}

func TestAJobKeepsItsInodesItsWritesAndTheOutput(t *testing.T) {
	eachShadow(t, built, func(t *testing.T, b *bench) {
		b.checks()
		b.turn(edit("src", "good", "good 1"), Use("shell.exec", Args{"command": "echo made > made; peer serve tcp 127.0.0.1:0 src", "background": true, "timeout_ms": 60_000}),
			Use("shell.exec", Args{"command": "sleep 600", "timeout_ms": 100}))
		Equal(t, b.hunks(), []string{"made", "src"})

		inode := b.sh("ls -i src")
		got := b.turn(edit("src", "good 1", "bad"), shell("ls -i src"), shell("sh build.sh"))
		Equal(t, got[1], inode)
		Equal(t, phrase.Checks(All[event.CheckResult](b.log)[0]), "failed (sh check.sh)")
	})
}
