//go:build e2e && linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

const (
	mebibyte  = 1 << 20
	memoryCap = 1024 * mebibyte // for each process
	timeCap   = 2 * time.Minute
)

// A trial passes one limit, with a daemon of its own. Every process runs under the caps.
type trial struct {
	shell
	t       *testing.T
	ctx     context.Context
	servers []int         // the ids of processes to measure beside the daemon
	took    time.Duration // of the last command or request
}

func (r *trial) capped(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, "sh", append([]string{"-c", fmt.Sprintf(`ulimit -d %d && exec jarvis "$@"`, memoryCap>>10), "sh"}, args...)...)
	cmd.Dir, cmd.Env = r.Root, r.Env
	return cmd
}

func (r *trial) timed() func() {
	began := time.Now()
	return func() { r.took = time.Since(began) }
}

// says returns all that a command prints.
func (r *trial) says(exit int, args ...string) string {
	r.t.Helper()
	defer r.timed()()
	out, err := r.capped(args...).CombinedOutput()
	if exitCode(err) != exit {
		r.t.Fatalf("jarvis %s: %v, and not exit code %d\n%s", strings.Join(args, " "), err, exit, out[max(len(out)-2000, 0):])
	}
	return string(out)
}

// turn has the model make some calls in one reply, and returns their results. The turn must go on to its end.
func (r *trial) turn(calls ...Call) (results []string) {
	r.t.Helper()
	r.Model.Add(Step{Calls: calls}, Say("done"))
	var last event.Event
	var made []event.Call
	ended := map[string]string{} // reads end in any order
	for line := range strings.Lines(r.says(0, "run", "--json", "--approval", "auto", "pass the limit")) {
		if json.Unmarshal([]byte(line), &last) != nil {
			continue // a note
		}
		switch data := last.Data.(type) {
		case event.AssistantMessage:
			made = append(made, data.ToolCalls...)
		case event.ToolEnd:
			ended[data.ID] = data.Content
		}
	}
	for _, call := range made {
		results = append(results, ended[call.ID])
	}
	Equal(r.t, len(results), len(calls))
	Equal(r.t, last.Data, event.Data(event.Done{Outcome: event.Completed}))
	return results
}

func (r *trial) call(tool string, arguments Args) string {
	r.t.Helper()
	return r.turn(Call{Name: tool, Arguments: arguments})[0]
}

// untilRefused makes n calls, of which the first must pass, and returns the last one's result.
func (r *trial) untilRefused(n int, tool string, arguments func(i int) Args) string {
	r.t.Helper()
	calls := make([]Call, n)
	for i := range calls {
		calls[i] = Call{Name: tool, Arguments: arguments(i)}
	}
	results := r.turn(calls...)
	Lacks(r.t, results[0], "tool denied")
	return results[n-1]
}

func (r *trial) configure(settings string) {
	Write(r.t, r.Home, ".config/jarvis/config.toml", settings)
}

func (r *trial) serve() (url string, header http.Header) {
	cmd := r.capped("serve", "--json", "--addr", "127.0.0.1:0")
	stdout, err := cmd.StdoutPipe()
	Check(r.t, err)
	Check(r.t, cmd.Start())
	r.t.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	var served servedHTTP
	Check(r.t, json.NewDecoder(stdout).Decode(&served))
	r.servers = append(r.servers, cmd.Process.Pid)
	return served.URL, http.Header{"Authorization": {"Bearer " + served.Token}}
}

// post sends a body without end, and says that it has some length, or with -1 none.
func (r *trial) post(length int64) string {
	url, header := r.serve()
	defer r.timed()()
	request, err := http.NewRequestWithContext(r.ctx, http.MethodPost, url+"/v1/chat/completions", endless{})
	Check(r.t, err)
	request.Header, request.ContentLength = header, length
	response, err := http.DefaultClient.Do(request)
	Check(r.t, err)
	defer response.Body.Close() //nolint:errcheck // only read
	Equal(r.t, response.StatusCode, http.StatusRequestEntityTooLarge)
	said, err := io.ReadAll(response.Body)
	Check(r.t, err)
	return string(said)
}

// daemonPID starts no daemon, so it also shows that the first has survived.
func (r *trial) daemonPID() int {
	return daemontest.Must(r.Connect(), wire.DaemonHello, wire.Hello{Environ: r.Env}).PID
}

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte("word "), len(p)/5+1)), nil
}

func peakMiB(t *testing.T, pid int) int {
	kibibytes, err := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(Read(t, "/proc", fmt.Sprint(pid, "/status")))[1])
	Check(t, err)
	return kibibytes >> 10
}

func linesOf(width, size int) string {
	return strings.Repeat(strings.Repeat("x", width-1)+"\n", size/width)
}

// A limit is passed by some input. What Jarvis then says must name the setting.
type limit struct {
	setting, input string
	pass           func(*trial) (said string)
}

var commandLimits = []limit{
	{"[tools].shell_timeout_ms", "a command that never ends", func(r *trial) string {
		return r.call("shell.exec", Args{"command": "sleep 1000"})
	}},
	{"[limits].command_timeout_ms", "a command that asks for 11 minutes", func(r *trial) string {
		return r.call("shell.exec", Args{"command": "sleep 1000", "timeout_ms": 660_000})
	}},
	{"[limits].command_timeout_ms", "a check that never ends, with the limit at 1 s", func(r *trial) string {
		r.configure("[limits]\ncommand_timeout_ms = 1000\n[verify]\ncommands = ['sleep 1000']")
		return r.says(exitFailed, "check")
	}},
	{"[limits].output_chars", "1 MB of output", func(r *trial) string {
		said := r.call("shell.exec", Args{"command": "seq 160000"})
		Contains(r.t, said, "\n1\n2\n", "\n160000\n")
		Equal(r.t, len(said) < 31_000, true)
		return said
	}},
	{"[limits].saved_output_bytes", "1 GiB of output", func(r *trial) string {
		said := r.call("shell.exec", Args{"command": "yes $(seq -s, 20) | head -c 1G", "timeout_ms": 100_000})
		saved, err := os.Stat(regexp.MustCompile(`fs_read of (\S+)`).FindStringSubmatch(said)[1])
		Check(r.t, err)
		Equal(r.t, saved.Size(), 64*mebibyte)
		return said
	}},
}

var callLimits = []limit{
	{"[limits].read_chars", "a file that is one line of 100 MiB", func(r *trial) string {
		Write(r.t, r.Root, "long.txt", linesOf(100*mebibyte, 100*mebibyte))
		return r.call("fs.read", Args{"path": "long.txt"})
	}},
	{"[limits].write_bytes", "a write of 1 MiB and a byte", func(r *trial) string {
		defer func() { Equal(r.t, len(Survey(r.t, r.Root)), 1) }()
		return r.call("fs.write", Args{"path": "big.txt", "content": linesOf(64, mebibyte) + "x"})
	}},
	{"[limits].fetch_bytes", "a page without end", func(r *trial) string {
		page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.Copy(w, endless{}) }))
		defer page.Close()
		r.configure(fmt.Sprintf("[tools]\nprivate_hosts = [%[1]q]\n[approval]\nhosts = [%[1]q]", page.Listener.Addr().String()))
		return r.call("http.fetch", Args{"url": page.URL})
	}},
	{"[limits].turn_read_bytes", "400 reads of 200,000 characters", func(r *trial) string {
		Write(r.t, r.Root, "wide.txt", linesOf(1000, mebibyte))
		return r.untilRefused(400, "fs.read", func(i int) Args { return Args{"path": "wide.txt", "offset": i + 1} })
	}},
	{"[limits].turn_write_bytes", "17 writes of 1 MB", func(r *trial) string {
		return r.untilRefused(17, "fs.write", func(i int) Args { return Args{"path": fmt.Sprint(i, ".txt"), "content": linesOf(1000, 1_000_000)} })
	}},
	{"[limits].turn_output_bytes", "18 commands that show 1 MiB each, with output_chars at 1 MiB", func(r *trial) string {
		r.configure("[limits]\noutput_chars = 1048576")
		return r.untilRefused(18, "shell.exec", func(i int) Args { return Args{"command": fmt.Sprint("seq ", 200_000+i)} })
	}},
	{"[limits].todos_listed", "501 todos", func(r *trial) string {
		r.untilRefused(501, "todo.add", func(i int) Args { return Args{"title": fmt.Sprint("task ", i)} })
		Contains(r.t, r.says(0, "todo"), "1 more", "[limits].todos_listed")
		return r.call("todo.list", Args{})
	}},
	{"[limits].todos_deleted", "51 ids", func(r *trial) string {
		return r.call("todo.delete", Args{"ids": strings.Fields(strings.Repeat("id ", 51))})
	}},
}

var indexLimits = []limit{
	{"[limits].parsed_file_bytes", "3 MiB of Python", func(r *trial) string {
		Write(r.t, r.Root, "big.py", strings.Repeat("def one(): pass\n", 3*mebibyte/16)+"def last(): pass\n")
		Contains(r.t, r.says(0, "grep", "last"), "big.py")
		Contains(r.t, r.says(0, "status", "--wait"), "big.py", "[limits].parsed_file_bytes")
		return r.says(exitFailed, "outline", "big.py")
	}},
	{"[limits].searched_file_bytes", "17 MiB of text", func(r *trial) string {
		Write(r.t, r.Root, "big.txt", linesOf(1024, 17*mebibyte)+"needle\n")
		results := r.turn(Call{Name: "fs.list", Arguments: Args{}}, Call{Name: "fs.read", Arguments: Args{"path": "big.txt", "offset": 17*1024 + 1}},
			Call{Name: "code.grep", Arguments: Args{"pattern": "needle"}}, Call{Name: "fs.edit", Arguments: Args{"path": "big.txt", "old_string": "needle", "new_string": "pin"}})
		for i, part := range []string{"big.txt", "needle", "[limits].searched_file_bytes", "[limits].searched_file_bytes"} {
			Contains(r.t, results[i], part)
		}
		return r.says(0, "grep", "needle")
	}},
	{"[limits].files", "2,001 files, with the limit at 2,000", func(r *trial) string {
		r.configure("[limits]\nfiles = 2000")
		for i := range 2001 {
			Write(r.t, r.Root, filepath.Join(fmt.Sprint(i/100), fmt.Sprint(i)), "")
		}
		return r.says(exitFailed, "grep", "needle")
	}},
}

var doorLimits = []limit{
	{"[server].body_bytes", "a body that declares 1 TiB", func(r *trial) string { return r.post(1 << 40) }},
	{"[server].body_bytes", "a chunked body without end", func(r *trial) string { return r.post(-1) }},
	{"[server].body_bytes", "a WebSocket message without end", func(r *trial) string {
		url, header := r.serve()
		conn, _, err := websocket.Dial(r.ctx, url+"/v1/chat/ws", &websocket.DialOptions{HTTPHeader: header})
		Check(r.t, err)
		defer conn.CloseNow() //nolint:errcheck // the server has closed it
		defer r.timed()()
		message, err := conn.Writer(r.ctx, websocket.MessageText)
		Check(r.t, err)
		go io.Copy(message, endless{}) //nolint:errcheck // it ends with the socket
		_, _, err = conn.Read(r.ctx)
		Equal(r.t, websocket.CloseStatus(err), websocket.StatusMessageTooBig)
		return err.Error()
	}},
}

// With -v, it prints the figures of docs/reliability.md.
func TestE2ELimits(t *testing.T) {
	for _, l := range slices.Concat(commandLimits, callLimits, indexLimits, doorLimits) {
		t.Run(l.input, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), timeCap)
			defer cancel()
			r := &trial{shell: newShell(t, ""), t: t, ctx: ctx}
			r.Env = append(r.Env, "JARVIS_VERIFY=off")
			r.Model.Summarise(func(Request) Step { return Say("It made many calls.") })
			lines := strings.Split(l.pass(r), "\n")
			at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, l.setting) })
			if at < 0 {
				t.Fatalf("%s is not named in: %.500q", l.setting, lines)
			}
			peaks := fmt.Sprintf("daemon %d MiB", peakMiB(t, r.daemonPID()))
			for _, pid := range r.servers {
				peaks += fmt.Sprintf(", serve %d MiB", peakMiB(t, pid))
			}
			t.Logf("| %s | %s | %.2f s | %s | %s |", l.setting, l.input, r.took.Seconds(), peaks, lines[at])
		})
	}
}
