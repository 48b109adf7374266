package shadow_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/daemon"
	"jarvis/daemon/config"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// Commands find this program on their PATH as `peer`:
//
//	peer serve NETWORK ADDRESS FILE   sends FILE to each who connects
//	peer fetch NETWORK ADDRESS        prints what it is sent
//	peer both NETWORK ADDRESS FILE    fetches from itself
//	peer send NETWORK ADDRESS         writes a byte
//	peer daemon ROOT                  serves a workspace, for a test to kill
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "peer" {
		os.Exit(Isolated{M: m}.Run())
	}
	var err error
	if os.Args[1] == "daemon" {
		options := daemon.Options{Root: os.Args[2], Source: config.Source{Environ: os.Environ()}, Version: "1.0.0", MaxLandlock: cappedABI}
		options.Ready = func() { fmt.Println("ready") }
		err = daemon.Run(context.Background(), options)
	} else {
		err = peer(os.Args[1], os.Args[2], os.Args[3])
	}
	if err != nil {
		fmt.Println(err)
		syscall.Exit(1)
	}
	syscall.Exit(0)
}

func peer(verb, network, address string) error {
	if verb == "serve" || verb == "both" {
		listener, err := net.Listen(network, address)
		if err != nil {
			return err
		}
		content := func() string { raw, _ := os.ReadFile(os.Args[4]); return string(raw) }
		if address = listener.Addr().String(); verb == "serve" {
			fmt.Println("serving")
			serve(listener, content)
		}
		go serve(listener, content)
	}
	conn, err := net.Dial(network, address)
	if err == nil && verb == "send" {
		_, err = conn.Write([]byte{1})
	} else if err == nil {
		_, err = io.Copy(os.Stdout, conn)
	}
	return err
}

func serve(listener net.Listener, content func() string) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		_, _ = io.WriteString(conn, content())
		_ = conn.Close()
	}
}

const cappedABI = 4 // as in Ubuntu 24.04

// A bench is a daemon with one kind of shadow, and one conversation in which the user approves what is asked.
type bench struct {
	*World
	client       Client
	conversation string
	log          Log // of the last turn
	refuses      bool
}

func newBench(t *testing.T, archive, variable string) *bench {
	b := &bench{World: New(t, archive)}
	program, err := os.Executable()
	Check(t, err)
	bin := Dir(t, "")
	Check(t, os.Symlink(program, filepath.Join(bin, "peer")))
	b.Env = append(b.Env, variable, "JARVIS_VERIFY=off", "PATH="+bin+":"+filepath.Dir(program)+":"+os.Getenv("PATH"))
	b.Options.MaxLandlock = cappedABI
	b.restart()
	return b
}

func eachShadow(t *testing.T, archive string, test func(*testing.T, *bench)) {
	EachShadow(t, func(t *testing.T, variable string) { test(t, newBench(t, archive, variable)) })
}

func (b *bench) restart() {
	b.StartDaemon()
	b.client = b.Connect()
}

func (b *bench) configure(toml string) { Write(b.T, b.Home, ".config/jarvis/config.toml", toml) }

// turn runs some steps, and returns their results.
func (b *bench) turn(steps ...Step) (results []string) {
	b.T.Helper()
	b.Model.Add(append(steps, Say("done"))...)
	turn := Must(b.client, wire.TurnStart, wire.TurnParams{Prompt: "do it", Conversation: b.conversation, Attended: true})
	b.conversation, b.log = turn.Conversation, nil
	for e, err := range b.client.Follow(b.T.Context(), turn) {
		Check(b.T, err)
		switch b.log = append(b.log, e.Data); data := e.Data.(type) {
		case event.ApprovalRequest:
			Must(b.client, wire.ApprovalDecide, wire.Decision{ID: data.ID, Approve: !b.refuses})
		case event.ToolEnd:
			results = append(results, data.Content)
		}
	}
	Equal(b.T, b.log.End(), event.Data(event.Done{Outcome: event.Completed}))
	return results
}

func shell(command string, flags ...string) Step {
	arguments := Args{"command": command}
	for _, flag := range flags {
		arguments[flag] = true
	}
	return Use("shell.exec", arguments)
}

func (b *bench) sh(command string, flags ...string) string {
	b.T.Helper()
	return b.turn(shell(command, flags...))[0]
}

// prints checks that a command succeeds with just some output.
func (b *bench) prints(command, want string) {
	b.T.Helper()
	Equal(b.T, b.sh(command), "exit code 0\n"+want)
}

func edit(path, old, next string) Step {
	return Use("fs.edit", Args{"path": path, "old_string": old, "new_string": next})
}

// hunks returns the path of each pending hunk.
func (b *bench) hunks() (paths []string) {
	for _, h := range Must(b.client, wire.DraftGet, wire.Selection{Conversation: b.conversation}).Hunks {
		paths = append(paths, h.Path)
	}
	return paths
}

// listen serves a word from outside the shadow.
func listen(t *testing.T, network, address string) string {
	listener, err := net.Listen(network, address)
	Check(t, err)
	t.Cleanup(func() { Check(t, listener.Close()) })
	go serve(listener, func() string { return "reached" })
	return listener.Addr().String()
}

// gate is a server that answers only once it is released.
func gate(t *testing.T) (address string, release func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Check(t, err)
	t.Cleanup(func() { Check(t, listener.Close()) })
	return listener.Addr().String(), func() { go serve(listener, func() string { return "" }) }
}
