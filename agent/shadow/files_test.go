package shadow_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

const project = `
-- a --
one
-- b --
two
-- dir/c --
three
-- dir/deep/d --
four
`

func TestCommandsSeeDiskBuffersAndDraft(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		editor := b.OpenEditor(nil)
		editor.Open("b")
		editor.Type("b", 0, 0, "typed ")
		editor.Settle()
		before := Survey(t, b.Root)
		b.turn(edit("a", "one", "drafted"), Use("fs.patch", Args{"diff": "--- a/dir/deep/d\n+++ /dev/null\n"}))
		b.prints("cat a b dir/c; ls dir", "drafted\ntyped two\nthree\nc\n")
		b.prints("pwd; cd "+b.Root+"/dir && cat ../a", b.Root+"\ndrafted\n")
		Equal(t, Survey(t, b.Root), before)

		Must(b.client, wire.DraftReject, wire.RejectParams{})
		editor.Shut("b")
		editor.Settle()
		Write(t, b.Root, "dir/c", "saved\n")
		b.prints("cat a b dir/c dir/deep/d", "one\ntwo\nsaved\nfour\n")
	})
}

func TestWhatACommandWritesIsReviewedAndUndone(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		before := Survey(t, b.Root)
		Contains(t, b.sh("sed -i s/one/1/ a; chmod +x b; mv dir moved; pwd > new; ln -s a link"), "a +1 -1", "moved/c +0 -0 (renamed from dir/c)", "new +1 -0")
		Equal(t, b.hunks(), []string{"a", "b", "link", "moved/c", "moved/deep/d", "new"})
		b.prints("ls; cat moved/deep/d", "a\nb\nlink\nmoved\nnew\nfour\n")
		Contains(t, b.sh("rm new link; rm -r moved/deep"), "(deleted)")
		Equal(t, b.hunks(), []string{"a", "b", "dir/deep/d", "moved/c"})
		b.sh("pwd > new")
		Equal(t, Survey(t, b.Root), before)

		Must(b.client, wire.DraftAccept, wire.AcceptParams{})
		Equal(t, Read(t, b.Root, "a")+Read(t, b.Root, "new")+Read(t, b.Root, "moved/c"), "1\n"+b.Root+"\nthree\n")
		Must(b.client, wire.LandingUndo, wire.UndoParams{})
		b.prints("ls; cat a dir/deep/d", "a\nb\ndir\none\nfour\n")
	})
}

func TestIgnoredOutputStaysInTheShadow(t *testing.T) {
	eachShadow(t, "-- .gitignore --\ndist/\n*.tmp\n-- dist/old --\nbuilt\n", func(t *testing.T, b *bench) {
		before := Survey(t, b.Root)
		Contains(t, b.sh("cat dist/old > dist/new; echo x > x.tmp; cp /bin/true program; mkdir __pycache__; touch __pycache__/x"), "stay in the shadow", "dist, program, x.tmp")
		b.prints("cat dist/new x.tmp", "built\nx\n")
		Equal(t, b.hunks(), nil)
		Equal(t, Survey(t, b.Root), before)

		Write(t, b.Root, "dist/old", "built again\n")
		b.prints("cat dist/old", "built again\n")
	})
}

func TestDefaultsServeWithNoIgnoreFile(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		Contains(t, b.sh("mkdir -p build node_modules/x; touch build/out node_modules/x/i.js; echo kept > kept"), "build, node_modules")
		Equal(t, b.hunks(), []string{"kept"})
	})
}

func TestAFileThatChangesGetsALaterSecond(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		var times []string
		look := func() { times = append(times, b.sh("date -r a +%s")) }
		look()
		b.turn(edit("a", "one", "eno"))
		look()
		b.prints("date -r a +%s", strings.TrimPrefix(times[1], "exit code 0\n")) // it is left alone while it is right
		Must(b.client, wire.DraftReject, wire.RejectParams{})
		look()
		if times[0] >= times[1] || times[1] >= times[2] {
			t.Errorf("the times do not rise: %q", times)
		}
	})
}

func TestTheUsersOwnBuildDoesNotPassForTheDrafts(t *testing.T) {
	eachShadow(t, "-- .gitignore --\nout/\n-- a --\none\n-- out/a --\none\n", func(t *testing.T, b *bench) {
		b.turn(edit("a", "one", "two"), shell("true"))
		Write(t, b.Root, "out/a", "one, again\n")
		b.prints("test a -nt out/a", "")
	})
}

func TestDependenciesLeadToTheDraft(t *testing.T) {
	const archive = "-- .gitignore --\nnode_modules/\n-- packages/lib/index.js --\nold\n-- node_modules/dep/index.js --\ninstalled\n"
	eachShadow(t, archive, func(t *testing.T, b *bench) {
		Check(t, os.Mkdir(b.Root+"/node_modules/@own", 0o777))
		Check(t, os.Symlink("../../packages/lib", b.Root+"/node_modules/@own/lib"))
		Check(t, os.Symlink(b.Root+"/packages/lib", b.Root+"/node_modules/absolute"))
		b.turn(edit("packages/lib/index.js", "old", "new"))
		Contains(t, b.sh("cd node_modules; mkdir .cache && cat dep/index.js @own/lib/index.js absolute/index.js"), "exit code 0\ninstalled\nnew\nnew\n")
		Write(t, b.Root, "node_modules/later/index.js", "later\n")
		b.prints("cat node_modules/later/index.js", "later\n")
	})
}

func TestGitAndNeighboursCanBeRead(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		Commit(t, b.Root)
		Write(t, b.Root, "../sibling/file", "beside\n")
		b.turn(edit("a", "one", "two"))
		b.prints("git status --short; cat ../sibling/file", " M a\nbeside\n")
	})
}

func TestTypingDuringACommandIsKept(t *testing.T) {
	eachShadow(t, "-- a --\n1\n2\n3\n-- b --\nold\n", func(t *testing.T, b *bench) {
		editor := b.OpenEditor(nil)
		editor.Open("a")
		editor.Type("a", 0, 0, "early\n")
		editor.Settle()
		address, release := gate(t)
		b.Model.Add(shell("echo ready; sed -i s/3/three/ a; echo formatted > b; peer fetch tcp "+address, "network"), Say("done"))
		turn := Must(b.client, wire.TurnStart, wire.TurnParams{Prompt: "format", Attended: true})
		Await[event.ApprovalRequest](b.client, &turn)
		Must(b.client, wire.ApprovalDecide, wire.Decision{Approve: true})
		Await[event.ToolProgress](b.client, &turn)
		editor.Type("a", 0, 0, "late\n")
		editor.Settle()
		Write(t, b.Root, "b", "saved meanwhile\n")
		release()
		Contains(t, Await[event.ToolEnd](b.client, &turn).Content, "b: the user changed it while the command ran")
		b.client.Finish(turn)
		Must(b.client, wire.DraftAccept, wire.AcceptParams{})
		Equal(t, editor.Buffer("a")+Read(t, b.Root, "b"), "late\nearly\n1\n2\nthree\nsaved meanwhile\n")
	})
}

func TestConversationsAndRestartsShareNothingButTheDisk(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		b.sh("echo mine > a; echo mine > new; rm b")
		first := b.conversation
		b.conversation = ""
		b.prints("ls; cat a", "a\nb\ndir\none\n")
		b.conversation = first
		b.prints("ls; cat a", "a\ndir\nnew\nmine\n")

		Check(t, os.RemoveAll(b.Root+"/dir"))
		b.restart()
		b.conversation = ""
		b.prints("ls; cat a", "a\nb\none\n")

		Check(t, exec.Command("sh", "-c", `chmod -R u+rwx "$0"; rm -r "$0"`, b.Home+"/.cache").Run())
		b.prints("ls; cat a", "a\nb\none\n")
	})
}

// Whatever commands, edits, reviews and the user do, a command sees what the model reads.
func TestTheShadowNeverDrifts(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		r, paths := rand.New(rand.NewPCG(1, 2)), []string{"a", "b", "dir/c", "dir/deep/d", "new/e"}
		for i := range 40 {
			path, other := paths[r.IntN(len(paths))], paths[r.IntN(len(paths))]
			switch move := r.IntN(9); {
			case move < 2:
				b.sh(fmt.Sprintf("mkdir -p %s; echo command %d >> %s", filepath.Dir(path), i, path))
			case move == 2:
				b.sh(fmt.Sprintf("rm -rf %s", strings.Split(path, "/")[0]))
			case move == 3:
				b.sh(fmt.Sprintf("mkdir -p %s; mv %s %s", filepath.Dir(other), path, other))
			case move < 6:
				Write(t, b.Root, path, fmt.Sprintf("user %d\n", i))
			case move == 6:
				Check(t, os.RemoveAll(filepath.Join(b.Root, strings.Split(path, "/")[0])))
			case len(b.hunks()) > 0 && move == 7:
				Must(b.client, wire.DraftAccept, wire.AcceptParams{Force: true})
			case len(b.hunks()) > 0:
				Must(b.client, wire.DraftReject, wire.RejectParams{})
			}
			got := b.turn(shell("grep -rn . | sort"), Use("code.grep", Args{"pattern": "."}))
			read := strings.Fields(strings.NewReplacer(": ", ":", "No line matches.", "").Replace(got[1]))
			seen := strings.Fields(strings.TrimPrefix(got[0], "exit code 0"))
			if slices.Sort(read); !slices.Equal(read, slices.Sorted(slices.Values(seen))) {
				t.Fatalf("after move %d, the command saw:\n%s\nand the model:\n%s", i, got[0], got[1])
			}
		}
	})
}

func TestAShadowIsNeverMadeInsideItsWorkspace(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		b.Env = append(b.Env, "XDG_CACHE_HOME="+b.Root+"/cache")
		b.Options.Source.Environ = b.Env
		b.restart()
		Contains(t, b.sh("true"), "inside the workspace", "XDG_CACHE_HOME")
	})
}
