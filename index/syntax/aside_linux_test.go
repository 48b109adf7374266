package syntax_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"jarvis/index/syntax"
	. "jarvis/index/testkit"
)

// Each takes a second or so to parse.
var slowSources = map[string]string{"a.php": "<?php " + strings.Repeat("$a=1;", 400_000), "b.js": strings.Repeat("a=1;", 500_000)}

// parseUntilEnded is the process that dies. It says what is set aside, and which thread is in the midst of the PHP.
func parseUntilEnded(t *testing.T, ledger, build string) {
	syntax.KeepLedger(ledger, build)
	threads := map[string]int{}
	for name, source := range slowSources {
		if cause := syntax.For(name).SetAside([]byte(source)); cause != 0 {
			fmt.Println(name, cause)
			return
		}
	}
	for name, source := range slowSources {
		syntax.For(name).Parse(nil) // compiles the query
		started := make(chan int)
		go func() {
			runtime.LockOSThread()
			started <- unix.Gettid()
			syntax.For(name).Parse([]byte(source))
		}()
		threads[name] = <-started
	}
	used := func() time.Duration {
		var spent unix.Timespec
		Check(t, unix.ClockGettime(int32(^threads["a.php"]<<3|6), &spent)) // that thread's CPU clock
		return time.Duration(spent.Nano())
	}
	for start := used(); used()-start < 100*time.Millisecond; {
		time.Sleep(time.Millisecond)
	}
	if os.Getenv("TEST_END") == "crash" {
		Check(t, unix.Tgkill(os.Getpid(), threads["a.php"], unix.SIGABRT)) // as abort does
	}
	fmt.Println("thread", threads["a.php"])
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func TestOnlyACrashIsHeldAgainstASourceByTheNextProcess(t *testing.T) {
	if ledger := os.Getenv("TEST_LEDGER"); ledger != "" {
		parseUntilEnded(t, ledger, os.Getenv("TEST_BUILD"))
		return
	}
	t.Parallel()
	ledger := filepath.Join(t.TempDir(), "ledger")
	run := func(build, end string, signal unix.Signal) (setAside string) {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "TEST_LEDGER="+ledger, "TEST_BUILD="+build, "TEST_END="+end)
		_, err := cmd.StdinPipe()
		Check(t, err)
		out, err := cmd.StdoutPipe()
		Check(t, err)
		Check(t, cmd.Start())
		var first string
		if _, _ = fmt.Fscan(out, &first); first != "thread" && first != "" {
			rest, _ := io.ReadAll(out)
			Check(t, cmd.Wait())
			return first + " " + string(rest)
		}
		if thread := 0; signal != 0 {
			_, err = fmt.Fscan(out, &thread)
			Check(t, err)
			Check(t, unix.Tgkill(cmd.Process.Pid, thread, signal))
		}
		Fails(t, cmd.Wait())
		return ""
	}
	Equal(t, run("1", "", unix.SIGKILL), "")
	Equal(t, run("1", "", unix.SIGABRT), "")
	Equal(t, Read(t, "", ledger), "1\n")
	Equal(t, run("1", "crash", 0), "")
	Equal(t, len(Read(t, "", ledger)), len("1\n")+16) // one record, so none for the source beside it
	Contains(t, run("1", "", unix.SIGKILL), "a.php it crashes the parser")
	Equal(t, run("2", "", unix.SIGKILL), "")
}
