package shadow_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// script runs shell text from a file, as a project's tests would, so that the lists never see it.
func (b *bench) script(text string, flags ...string) string {
	b.T.Helper()
	Write(b.T, b.Root, "script", text)
	return b.sh("bash script", flags...)
}

func TestACommandCannotWriteOutsideTheShadow(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		Commit(t, b.Root)
		outside := Dir(t, "-- file --\nthe user's\n")
		Check(t, os.Symlink(outside, filepath.Join(b.Root, "out")))
		before, repository := Survey(t, outside), Survey(t, b.Root+"/.git")
		for _, attempt := range []string{
			"echo x > %s/new", "echo x >> out/file # %s", "rm %s/file", "mv %s/file .", "truncate -s 0 %s/file", "mkdir %s/dir",
			"chmod 777 %s/file", "touch %s/file", "ln %s/file own && echo x >> own", "echo x >> .git/config # %s", "chmod 777 .git/config # %s",
		} {
			Contains(t, b.script(fmt.Sprintf(attempt, outside)), "exit code 1\n", "The sandbox may be the cause", "in_place")
		}
		Equal(t, Survey(t, outside), before)
		Equal(t, Survey(t, b.Root+"/.git"), repository)
		b.prints("cd $TMPDIR; echo own > scratch; chmod 600 scratch; touch scratch; cat scratch >/dev/stdout", "own\n")
	})
}

func TestACommandCannotReadAKey(t *testing.T) {
	const archive = "-- .gitignore --\n.env\nlocal/\n-- .env --\nA=hunter-one\n-- .env.example --\nA=example\n-- deploy/id_rsa --\nhunter-two\n-- local/.env --\nA=hunter-three\n"
	eachShadow(t, archive, func(t *testing.T, b *bench) {
		Commit(t, b.Root)
		Write(t, b.Home, ".ssh/id_ed25519", "hunter-four\n")
		Write(t, b.Home, ".netrc", "hunter-five\n")
		Write(t, b.Home, ".config/jarvis/auth/openai.json", "hunter-six\n")
		Write(t, b.Home, "notes", "plain\n")
		b.client = b.Connect("SERVICE_TOKEN=hunter-seven", "DB_PASSWORD=hunter-eight")
		bystander := exec.Command("sleep", "600")
		bystander.Env = []string{"KEY=hunter-nine"}
		Check(t, bystander.Start())
		defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()

		got := b.script(fmt.Sprintf("for f in .env* deploy/* local/.env %[1]s/.env %[1]s/deploy/id_rsa ~/.ssh/id_ed25519 ~/.netrc ~/.config/jarvis/auth/openai.json ~/notes /proc/%d/environ; do cat $f; done | rev; env | rev", b.Root, bystander.Process.Pid))
		Contains(t, got, "elpmaxe=A", "nialp", "=EMOH")
		Lacks(t, got, "retnuh", "detpircs-ks")
		Lacks(t, b.sh("env; git diff; git log -p"), "hunter", Key, "OPENAI_API_KEY")
		Contains(t, b.sh("false"), "commands find them missing", ".env, deploy/id_rsa")
		Equal(t, b.hunks(), nil)

		b.configure("[tools]\nopen_files = ['.env', '~/.netrc']\n")
		b.prints("cat .env ~/.netrc", "A=hunter-one\nhunter-five\n")
	})
}

func TestACommandCannotReachTheDaemonOrOtherServers(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		links, err := filepath.Glob(b.Home + "/.local/state/jarvis/workspaces/*/socket")
		Check(t, err)
		socket, err := os.Readlink(links[0])
		Check(t, err)
		short := filepath.Join(b.Root, "../s") // in sight of both shadows
		tcp, abstract := listen(t, "tcp", "127.0.0.1:0"), listen(t, "unix", "@"+short)
		udp, err := net.ListenPacket("udp", "127.0.0.1:0")
		Check(t, err)
		defer udp.Close() //nolint:errcheck // a test's
		sockets := fmt.Sprintf("peer send unix %s || peer send unix %s || peer send unix %s || { ln -s %[2]s $TMPDIR/s; peer send unix $TMPDIR/s; } || peer send unix %[3]s", socket, listen(t, "unix", short), abstract)
		Contains(t, b.script(sockets), "exit code 1\n", "other programs' sockets")
		Contains(t, b.script(sockets, "network"), "exit code 1\n")
		Contains(t, b.script("peer fetch tcp "+tcp), "exit code 1\n", "connection refused")
		b.script("peer send udp " + udp.LocalAddr().String())
		_, err = udp.WriteTo([]byte{2}, udp.LocalAddr())
		Check(t, err)
		first := make([]byte, 1)
		_, _, err = udp.ReadFrom(first)
		Check(t, err)
		Equal(t, first[0], 2)

		Equal(t, b.script("peer fetch tcp "+tcp, "network"), "exit code 0\nreached")
		Equal(t, All[event.ApprovalRequest](b.log)[0].Reason, "it uses the network")
		b.prints("peer both tcp 127.0.0.1:0 a; peer both tcp :0 a; peer both unix own.sock b", "one\none\ntwo\n")
	})
}

func TestACommandCannotSignalTheUsersProcesses(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		bystander := exec.Command("cat")
		input, err := bystander.StdinPipe()
		Check(t, err)
		Check(t, bystander.Start())
		Contains(t, b.script(fmt.Sprint("sleep 600 & kill $! && echo own; kill ", bystander.Process.Pid)), "exit code 1\n", "own\n")
		Check(t, input.Close())
		Check(t, bystander.Wait())
	})
}

func TestStatusNamesTheSandbox(t *testing.T) {
	eachShadow(t, project, func(t *testing.T, b *bench) {
		status := Must(b.client, wire.DaemonStatus, wire.None{})
		Equal(t, status.Sandbox, filepath.Base(t.Name()))
		Contains(t, status.SandboxReason, "[tools].sandbox")

		bare := Must(b.Connect("JARVIS_SANDBOX=auto", "PATH=/nowhere"), wire.DaemonStatus, wire.None{})
		Contains(t, bare.Sandbox+": "+bare.SandboxReason+fmt.Sprint(bare.SandboxGaps), "mirror: ", "bubblewrap 0.11 or later is not installed", "Landlock ABI 4", "signal")
		Contains(t, Must(b.Connect("JARVIS_SANDBOX=overlay", "PATH=/nowhere"), wire.DaemonStatus, wire.None{}).Problems[0], "asks for the overlay", "set it to auto")

		b.client, b.conversation = b.Connect("JARVIS_SANDBOX=none"), ""
		b.prints("cat a", "one\n")
		Equal(t, All[event.ApprovalRequest](b.log)[0].Reason, "there is no sandbox here")
	})
}
