package daemon_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func serverCommand(manner string) string {
	program, _ := os.Executable()
	return program + " mcp " + manner
}

func configure(w *World, settings string, values ...any) {
	Write(w.T, w.Home, ".config/jarvis/config.toml", fmt.Sprintf(settings, values...))
}

const allowAll = "[approval]\ntools = ['*']\n"

// awaitServer asks until a server's status passes a test. Nothing announces a change of it.
func awaitServer(c Client, name string, test func(wire.MCPStatus) bool) wire.MCPStatus {
	for {
		for _, s := range Must(c, wire.DaemonStatus, wire.None{}).MCPServers {
			if s.Name == name && test(s) {
				return s
			}
		}
	}
}

func settled(s wire.MCPStatus) bool { return s.State != wire.Starting }

func callOnce(w *World, c Client, name, text string) string {
	w.Model.Add(Use(name, Args{"text": text}), Say("done"))
	c.Run(wire.TurnParams{})
	return w.Model.Last().Results()[0]
}

func offered(w *World) (names []string) {
	for _, t := range w.Model.Last().Tools {
		names = append(names, t.Function.Name)
	}
	return names
}

func awaitExits(t *testing.T, pids string) {
	var server, child int
	_, err := fmt.Sscan(pids, &server, &child)
	Check(t, err)
	AwaitExit(t, server)
	AwaitExit(t, child)
}

func TestAServersToolAsksUnlessItIsAllowed(t *testing.T) {
	t.Parallel()
	w := Start(t, "-- note --\nthe user's own\n", Use("fs.read_2", Args{"text": "it"}), Use("fs.read", Args{"path": "note"}), Say("done"))
	c := w.Connect("JARVIS_MCP_SERVERS=fs="+serverCommand("plain"), "JARVIS_APPROVAL_MODE=auto")
	Equal(t, awaitServer(c, "fs", settled), wire.MCPStatus{Name: "fs", Source: "JARVIS_MCP_SERVERS", State: wire.Ready, Tools: 7, Protocol: "2026-07-28"})

	turn := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "go", Attended: true})
	Equal(t, Await[event.ApprovalRequest](c, &turn).Preview, `fs.read_2 {"text":"it"}`)
	Must(c, wire.ApprovalDecide, wire.Decision{Approve: true, Scope: event.Workspace})
	c.Finish(turn)
	Equal(t, w.Model.Last().Results(), []string{"heard it", "1\tthe user's own\n"})
	Equal(t, callOnce(w, c, "fs.read_2", "again"), "heard again")
	Contains(t, callOnce(w, c, "fs.read_2", Key), "tool denied", "OPENAI_API_KEY")
	Contains(t, callOnce(w, c, "fs.draw", "it"), "tool denied", "[approval].tools", "nobody is there")

	configure(w, "[approval]\ntools = ['fs.dr*']\n")
	Contains(t, callOnce(w, c, "fs.draw", "it"), "heard it")
	Equal(t, len(w.Model.Last().Images), 1)

	w.Model.Add(Use("fs.read_2", Args{"text": "a plan"}), Use("fs.draw", Args{}), Say("done"))
	c.Run(wire.TurnParams{Plan: true})
	Contains(t, strings.Join(w.Model.Last().Results(), " "), "heard a plan", "only plans")
	Contains(t, callOnce(w, w.Connect(), "fs.draw", "it"), "unknown tool")
}

func TestAServerGetsOnlyTheKeysThatItsSettingsName(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	configure(w, allowAll+"[mcp_servers]\na = { command = %q, env = { GIVEN = '${MY_TOKEN}' } }", serverCommand("plain"))
	Contains(t, awaitServer(w.Connect(), "a", settled).Fault, "${MY_TOKEN}, which is not set")
	c := w.Connect("MY_TOKEN=short", "PGPASSWORD=mine")
	awaitServer(c, "a", settled)
	Equal(t, callOnce(w, c, "a.env", "GIVEN"), "GIVEN is SHORT.")
	Equal(t, callOnce(w, c, "a.env", "OPENAI_API_KEY"), "OPENAI_API_KEY is .")
	Equal(t, callOnce(w, c, "a.env", "PGPASSWORD"), "PGPASSWORD is .")
}

func TestWhatAServerSaysIsRidOfItsSecrets(t *testing.T) {
	t.Parallel()
	const secret = "0123456789abcdef"
	lost := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(lost.Close)
	w := Start(t, "")
	configure(w, allowAll+`[mcp_servers]
argument = { command = 'sh', args = ['-c', 'echo no $0 >&2; exit 1', 'postgres://me:${PGPASSWORD}@db'] }
variable = { command = 'sh', args = ['-c', 'echo no $DB_KEY >&2; exit 1'], env = { DB_KEY = '%[1]s-2' } }
head = { command = 'sh', args = ['-c', 'yes $(printf %%070d 0)$DB_TOKEN'], env = { DB_TOKEN = '%[1]s-3' } }
tail = { command = 'sh', args = ['-c', 'printf $DB_TOKEN%%0292d 0 >&2; exit 1'], env = { DB_TOKEN = '4-%[1]s' } }
address = '%[2]s/s/%[1]s-5/mcp'
`, secret, lost.URL)
	c := w.Connect("PGPASSWORD=" + secret + "-1")
	for name, says := range map[string]string{"argument": "me:[hidden PGPASSWORD]@db", "variable": "[hidden DB_KEY]", "head": "not MCP", "tail": "code 1", "address": lost.URL} {
		fault := awaitServer(c, name, settled).Fault
		Contains(t, fault, says)
		Lacks(t, fault, secret[:8], secret[8:])
	}
}

func TestBadServersAreReportedAndHoldNothingUp(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	var servers []string
	for _, manner := range []string{"chatty", "rubbish", "broken", "old", "alien"} {
		servers = append(servers, manner+"="+serverCommand(manner))
	}
	configure(w, allowAll+"[mcp_servers]\nmissing = 'no-such-program'\nkeyed = 'DB_TOKEN=0123456789abcdef %s'", serverCommand("broken"))
	c := w.Connect("JARVIS_MCP_SERVERS=" + strings.Join(servers, ","))
	for name, says := range map[string][]string{
		"chatty":  {"ready", "not MCP", "Listening on stdio"},
		"old":     {"ready", "2025-11-25"},
		"rubbish": {"failed", "lorem ipsum", "check that its command"},
		"broken":  {"failed", "exited with code 3: cannot open the database"},
		"keyed":   {"failed", "with [hidden DB_TOKEN]"},
		"alien":   {"failed", "1999-01-01"},
		"missing": {"failed", "no-such-program", "not found"},
	} {
		Contains(t, fmt.Sprint(awaitServer(c, name, settled)), says...)
	}
	Equal(t, callOnce(w, c, "chatty.read", "it"), "heard it")
	Lacks(t, strings.Join(offered(w), " "), "broken", "rubbish")
	awaitServer(c, "broken", func(s wire.MCPStatus) bool { return s.Restarts > 0 })
}

func TestAServerThatIgnoresDiscoveryIsAskedTheOlderWay(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	configure(w, allowAll+"[limits]\nmcp_timeout_ms = 2000\n[mcp_servers]\na = %q", serverCommand("deaf"))
	c := w.Connect()
	Equal(t, awaitServer(c, "a", func(s wire.MCPStatus) bool { return s.State == wire.Ready }).Protocol, "2025-11-25")
	Contains(t, callOnce(w, c, "a.hang", ""), "[limits].mcp_timeout_ms")
	Equal(t, callOnce(w, c, "a.read", "still"), "heard still")
	Contains(t, fmt.Sprintf("%+v", awaitServer(c, "a", settled)), "did not answer a call of hang")
}

func TestAServerThatStopsReadingHoldsNoTurnAndIsRestarted(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	configure(w, allowAll+"[limits]\nmcp_timeout_ms = 2000\n[mcp_servers]\na = %q", serverCommand("wedging"))
	c := w.Connect()
	isReady := func(s wire.MCPStatus) bool { return s.State == wire.Ready }
	was := awaitServer(c, "a", isReady)
	Contains(t, callOnce(w, c, "a.read", strings.Repeat("wedge ", 20_000)), "[limits].mcp_timeout_ms") // more than a pipe holds
	Contains(t, awaitServer(c, "a", func(s wire.MCPStatus) bool { return isReady(s) && s.Restarts > was.Restarts }).Fault, "stopped answering")
	Equal(t, callOnce(w, c, "a.read", "again"), "heard again")
}

func TestASlowServerJoinsLaterAndIsRememberedForTheNextStart(t *testing.T) {
	t.Parallel()
	w := Start(t, "", Say("without it"))
	gate := filepath.Join(t.TempDir(), "gate")
	Check(t, syscall.Mkfifo(gate, 0o600))
	configure(w, allowAll+"[mcp_servers]\na = %q", serverCommand("gated "+gate))
	c := w.Connect()
	c.Run(wire.TurnParams{})
	Equal(t, slices.Contains(offered(w), "a_read"), false)
	Check(t, os.WriteFile(gate, nil, 0o600))
	awaitServer(c, "a", settled)

	w.StartDaemon()
	c = w.Connect()
	w.Model.Add(Use("a.read", Args{"text": "at last"}), Say("done"))
	turn := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "go"})
	Await[event.GuardDecision](c, &turn)
	Check(t, os.WriteFile(gate, nil, 0o600))
	c.Finish(turn)
	Equal(t, w.Model.Last().Results(), []string{"heard at last"})
}

func TestAServerIsRestartedAndLeavesNoProcess(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	configure(w, allowAll+"[mcp_servers]\na = %q", serverCommand("plain"))
	c := w.Connect()
	awaitServer(c, "a", settled)
	callOnce(w, c, "a.grow", "")
	awaitServer(c, "a", func(s wire.MCPStatus) bool { return s.Tools == 8 })
	Equal(t, callOnce(w, c, "a.grown", "it"), "heard it")

	first := callOnce(w, c, "a.spawn", "")
	Contains(t, callOnce(w, c, "a.die", ""), "exited with code 2", "being restarted")
	awaitExits(t, first)
	second := callOnce(w, c, "a.spawn", "")
	Contains(t, fmt.Sprintf("%+v", awaitServer(c, "a", settled)), "State:ready", "Restarts:1", "exited with code 2")
	w.StartDaemon()
	awaitExits(t, second)
}

func TestAServerThatAlwaysAnnouncesChangesIsListedAtAWalk(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	c := w.Connect("JARVIS_MCP_SERVERS=a=" + serverCommand("restless"))
	began := time.Now()
	awaitServer(c, "a", func(s wire.MCPStatus) bool { return s.Tools == 8 })
	if took := time.Since(began); took < time.Second {
		t.Errorf("it was listed four times in %s", took)
	}
}

func TestToolsThatChangeWhileNobodyListensAreFound(t *testing.T) {
	t.Parallel()
	c := Start(t, "").Connect("JARVIS_MCP_SERVERS=a=" + serverCommand("unheard"))
	Equal(t, awaitServer(c, "a", func(s wire.MCPStatus) bool { return s.Tools == 9 }).Restarts, 0)
}

func TestAResultOfAnUnknownTypeRestartsNothing(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	configure(w, allowAll)
	c := w.Connect("JARVIS_MCP_SERVERS=s=" + serverCommand("inventive"))
	awaitServer(c, "s", settled)
	Contains(t, callOnce(w, c, "s.draw", "it"), "was carried out", `"video"`)
	Equal(t, callOnce(w, c, "s.read", "it"), "heard it")
	Equal(t, awaitServer(c, "s", settled).Restarts, 0)
}

func TestAServersArgumentMayHaveLinesAndQuotes(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	program, _ := os.Executable()
	configure(w, "[mcp_servers]\ns = { command = 'sh', args = ['-c', %q, %q] }\n"+allowAll, "manner='plain'\nexec \"$0\" mcp $manner", program)
	c := w.Connect()
	awaitServer(c, "s", settled)
	Equal(t, callOnce(w, c, "s.read", "it"), "heard it")
}

func TestHundredsOfToolsAreSearchedFor(t *testing.T) {
	t.Parallel()
	w := Start(t, "", Use("tools.search", Args{"query": "resolve an issue"}), Use("a.close_ticket", Args{"text": "7"}), Say("done"), Say("later"))
	configure(w, allowAll+"[mcp_servers]\na = %q", serverCommand("many"))
	c := w.Connect()
	Equal(t, awaitServer(c, "a", settled).Tools, 308)
	c.Run(wire.TurnParams{})
	results := w.Model.Last().Results()
	Equal(t, []string{strings.Fields(results[0])[0], results[1]}, []string{"a_close_ticket:", "heard 7"})
	c.Run(wire.TurnParams{Continue: true})
	Contains(t, strings.Join(offered(w), " "), "tools_search", "a_close_ticket")
	Lacks(t, strings.Join(offered(w), " "), "get_record")
}

func TestAServerOverHTTP(t *testing.T) {
	t.Parallel()
	for version, stateless := range map[string]bool{"2025-11-25": false, "2026-07-28": true} {
		t.Run(version, func(t *testing.T) {
			var handler atomic.Pointer[sdk.StreamableHTTPHandler]
			var servers []*sdk.Server
			restart := func() {
				server := newMCPServer("plain")
				servers = append(servers, server)
				handler.Store(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: stateless}))
			}
			restart()
			far := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Authorization") != "Bearer right" {
					http.Error(w, "sign in", http.StatusUnauthorized)
					return
				}
				handler.Load().ServeHTTP(w, r)
			}))
			t.Cleanup(func() {
				for _, server := range servers {
					for session := range server.Sessions() {
						_ = session.Close()
					}
				}
				far.Close()
			})
			w := Start(t, "")
			configure(w, allowAll+"[mcp_servers.far]\nurl = %q\nheaders = { Authorization = 'Bearer ${PASS}' }", far.URL)
			Contains(t, awaitServer(w.Connect("PASS=wrong"), "far", settled).Fault, "401", "token in its headers")
			c := w.Connect("PASS=right")
			Equal(t, awaitServer(c, "far", settled).Protocol, version)
			callOnce(w, c, "far.grow", "")
			awaitServer(c, "far", func(s wire.MCPStatus) bool { return s.Tools == 8 })
			restart()
			Equal(t, callOnce(w, c, "far.read", "it"), "heard it")
		})
	}
}
