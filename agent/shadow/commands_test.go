package shadow_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestTheListsJudgeEveryCommand(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		b.refuses = true
		for _, c := range [][4]string{
			{"", "cd . && touch m", "allow_list ask", "the user said no"},
			{"", "echo x > m", "allow_list ask", "the user said no"},
			{"", "echo $(touch m)", "allow_list ask", "the user said no"},
			{"", "cat a | wc -l", "allow_list allow", "exit code 0\n1\n"},
			{"allow = ['rev']", "rev a | rev", "allow_list allow", "exit code 0\none\n"},
			{"deny = ['touch']", "env touch m", "block_list deny", "tool denied"},
			{"deny = ['touch']\nmode = 'auto'", "sh -c 'touch m'", "block_list deny", "tool denied"},
			{"", "cat .env", "sensitive_files deny", "open_files"},
		} {
			b.configure("[approval]\n" + c[0])
			Contains(t, b.sh(c[1]), c[3])
			decision := All[event.GuardDecision](b.log)[0]
			Equal(t, decision.Layer+" "+decision.Decision, c[2])
		}
		Equal(t, b.hunks(), nil)
	})
}

func TestWhatIsMeantToLastNeedsToRunInPlace(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		Commit(t, b.Root)
		const commit = "git -c user.name=Test -c user.email=test@example.com commit -a"
		b.turn(edit("a", "one", "two"))
		Contains(t, b.sh(commit+" -m second"), "did not reach the workspace", "in_place: true")
		Write(t, b.Root, "npm", "#!/bin/sh\nmkdir -p node_modules/x\n")
		Check(t, os.Chmod(b.Root+"/npm", 0o755))
		Contains(t, b.sh("PATH=. npm install"), "did not reach the workspace", "in_place: true")

		Contains(t, b.sh("cat; "+commit, "in_place"), "exit code 1\n", "empty commit message")
		asked := All[event.ApprovalRequest](b.log)
		Contains(t, asked[0].Reason+asked[1].Preview, "cannot be undone", "+two")
		Contains(t, b.sh(commit+" -m second", "in_place"), "exit code 0\n")
		Equal(t, Git(t, b.Root, "show", "HEAD:a"), "two\n")
	})
}

func TestACommandLeavesNoProcess(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		name := fmt.Sprintf("left%d-%p", os.Getpid(), b)
		orphan := "mkfifo $TMPDIR/up; setsid bash -c 'exec -a " + name + " cat 3>$TMPDIR/up <>$TMPDIR/up' & : <$TMPDIR/up; rm $TMPDIR/up; "
		b.prints("cat", "")
		Contains(t, b.sh("(while :; do echo x; sleep 1; done) & echo ok"), "exit code 0", "ok\n")
		Equal(t, b.script(orphan+"echo ok"), "exit code 0\nok\n")
		Equal(t, ProcessesNamed(t, name), nil)

		Write(t, b.Root, "script", orphan+"echo begun; sleep 600")
		Contains(t, b.turn(Use("shell.exec", Args{"command": "bash script", "timeout_ms": 500}))[0], "stopped after 500ms", "timeout_ms")
		Equal(t, ProcessesNamed(t, name), nil)

		Write(t, b.Root, "script", "rm -f $TMPDIR/up; echo half > a; "+orphan+"echo begun; sleep 600")
		b.Model.Add(shell("bash script"))
		turn := Must(b.client, wire.TurnStart, wire.TurnParams{Prompt: "wait", Conversation: b.conversation})
		Await[event.ToolProgress](b.client, &turn)
		Must(b.client, wire.TurnCancel, wire.ConversationParams{})
		Equal(t, ProcessesNamed(t, name), nil)
		b.prints("cat a", "one\n")
	})
}

func TestACommandDiesWithItsDaemon(t *testing.T) {
	EachShadow(t, func(t *testing.T, variable string) {
		name := "orphan-" + rand.Text()
		w := New(t, project, shell("bash script"))
		Write(t, w.Root, "script", "setsid bash -c 'exec -a "+name+" bash -c \"echo up; sleep 600; :\"' & wait")
		program, err := os.Executable()
		Check(t, err)
		daemon := &exec.Cmd{Path: program, Args: []string{"peer", "daemon", w.Root}, Env: w.Env}
		ready, err := daemon.StdoutPipe()
		Check(t, err)
		Check(t, daemon.Start())
		defer func() { _, _ = daemon.Process.Kill(), daemon.Wait() }()
		_, err = ready.Read(make([]byte, 1))
		Check(t, err)

		c := w.Connect(variable)
		turn := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "wait"})
		Await[event.ToolProgress](c, &turn)
		orphan := ProcessesNamed(t, name)[0]
		Check(t, daemon.Process.Kill())
		AwaitExit(t, orphan)
	})
}

// It measures the whole heap, so nothing may run beside it.
func TestMuchOutputCostsLittleMemory(t *testing.T) {
	for _, kind := range ShadowKinds {
		t.Run(kind, func(t *testing.T) {
			b := newBench(t, project, ForceShadow(t, kind))
			heap := func() int64 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				return int64(stats.HeapSys)
			}
			before := heap()
			got := b.sh("seq 100000; yes " + strings.Repeat("x", 999) + " | head -c 100000000; echo last")
			if grown := (heap() - before) >> 20; grown > 40 {
				t.Errorf("the heap grew by %d MiB", grown)
			}
			Contains(t, got, "exit code 0\n1\n2\n", "[limits].output_chars", "[limits].saved_output_bytes", "x\nlast\n")
			Equal(t, len(got) < 31_000, true)
			var path string
			var offset int
			_, remedy, _ := strings.Cut(got, "fs_read of ")
			_, err := fmt.Sscanf(remedy, "%s from offset %d", &path, &offset)
			Check(t, err)
			Contains(t, got, fmt.Sprint("\n", offset-1, "\n"))
			Contains(t, b.turn(Use("fs.read", Args{"path": path, "offset": offset, "limit": 2}))[0], fmt.Sprintf("%d\t%[1]d\n", offset))
		})
	}
}

func TestAJobServesLaterEdits(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		started := b.turn(Use("shell.exec", Args{"command": "peer serve tcp 127.0.0.1:0 a", "background": true, "timeout_ms": 60_000}))[0]
		address := regexp.MustCompile(`localhost:\d+`).FindString(started)
		Contains(t, started, "Job 1 listens on localhost:")
		browse := func() string {
			conn, err := net.Dial("tcp", address)
			Check(t, err)
			defer conn.Close() //nolint:errcheck // a test's
			page, _ := io.ReadAll(conn)
			return string(page)
		}
		fetch := "peer fetch tcp " + strings.Replace(address, "localhost", "127.0.0.1", 1)
		Equal(t, browse(), "one\n")
		b.turn(edit("a", "one", "drafted"))
		Equal(t, browse(), "drafted\n")
		b.prints(fetch, "drafted\n")

		Must(b.client, wire.DraftReject, wire.RejectParams{})
		Write(t, b.Root, "saving", "saved\n")
		Check(t, os.Rename(b.Root+"/saving", b.Root+"/a"))
		for browse() != "saved\n" { // with no turn running, and each try a round trip
			Check(t, t.Context().Err())
		}
		Contains(t, b.sh("peer fetch tcp "+listen(t, "tcp", "127.0.0.1:0")), "servers other than your own jobs", "network: true")

		job := Must(b.client, wire.DaemonStatus, wire.None{}).Jobs[0]
		Equal(t, fmt.Sprint("localhost:", job.Ports[0]), address)
		got := b.turn(Use("workspace.context", Args{}), Use("shell.jobs", Args{}), Use("shell.jobs", Args{"action": "read", "id": 1}), Use("shell.jobs", Args{"id": 7}))
		Contains(t, got[0], address)
		Contains(t, got[1], address)
		Equal(t, strings.Count(started+got[2], "serving"), 1)
		Contains(t, got[3], "no job 7", "Job 1")

		own := b.conversation
		b.conversation = ""
		Contains(t, b.sh(fetch), "exit code 1\n")
		b.conversation = own
		Contains(t, b.turn(Use("shell.jobs", Args{"action": "stop", "id": 1}))[0], "Job 1 is stopped")
		_, err := net.Dial("tcp", address)
		Fails(t, err, "refused")
		Contains(t, b.sh("echo broken; exit 3", "background"), "has ended with exit code 3", "broken")
	})
}
