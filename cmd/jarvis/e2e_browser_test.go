//go:build e2e

package main

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func needChromium(t *testing.T) {
	if _, err := exec.LookPath("chromium"); err != nil {
		Unavailable(t, err.Error())
	}
}

func browse(action string, pairs ...string) Step {
	arguments := Args{"action": action}
	for i := 0; i < len(pairs); i += 2 {
		arguments[pairs[i]] = pairs[i+1]
	}
	return Use("browser.action", arguments)
}

const shopPage = `-- index.html --
<!doctype html><meta charset="utf-8"><title>Shop</title>
<h1>Tea costs 4</h1>
<form onsubmit="greet(event)"><label>Name <input name="who" value="nobody"></label> <select><option>Small<option>Large</select></form>
<button onclick="confirm('Sure?') && order()">Order</button>
<p hidden>Secret</p><p id="said"></p>
<script>function greet(e) { e.preventDefault(); said.textContent = "Hello, " + e.target.who.value + "!" }</script>
`

func TestE2EAPageIsTriedInTheShadowBeforeItLands(t *testing.T) {
	needChromium(t)
	for _, kind := range ShadowKinds {
		t.Run(kind, func(t *testing.T) {
			free, err := net.Listen("tcp", "127.0.0.1:0")
			Check(t, err)
			port := free.Addr().(*net.TCPAddr).Port
			Check(t, free.Close())
			address := fmt.Sprint("http://localhost:", port)
			edit := func(from, to string) Step {
				return Use("fs.edit", Args{"path": "index.html", "old_string": from, "new_string": to})
			}
			s := newShell(t, shopPage, edit("costs 4", "costs 5"),
				Use("shell.exec", Args{"command": fmt.Sprint("python3 -m http.server --bind 127.0.0.1 ", port), "background": true, "timeout_ms": 30_000}),
				browse("open", "url", address), browse("type", "target", "input", "text", "小明\n"), browse("type", "target", "select", "text", "Large"),
				browse("click", "target", "button"), browse("click", "target", "#none"), browse("screenshot"),
				edit("costs 5", "costs 6"), browse("open", "url", address), Use("http.fetch", Args{"url": address}), Say("done"))
			s.Env = append(s.Env, ForceShadow(t, kind), "JARVIS_VERIFY=off")
			Write(t, s.Home, ".config/jarvis/config.toml", "[approval]\nallow = ['python3']\n")
			s.jarvis("run", "raise the price")

			results := s.Model.Last().Results()
			Contains(t, results[2], "Title: Shop", "# Tea costs 5", `textbox "Name" = "nobody"`, `button "Order"`)
			Lacks(t, results[2], "Secret", "Console error", "Not loaded")
			Contains(t, results[3], "Hello, 小明!")
			Contains(t, results[4], `= "Large"`)
			Contains(t, results[5], "dialog was accepted: Sure?", "ReferenceError: order is not defined")
			Contains(t, results[6], "#none is not on the page")
			Equal(t, s.Model.Last().Images[0].MediaType, "image/png")
			Contains(t, results[9], "# Tea costs 6")
			Contains(t, results[10], "# Tea costs 6")
			Contains(t, Read(t, s.Root, "index.html"), "costs 4")
		})
	}
}

func TestE2EPagesFollowTheAddressRule(t *testing.T) {
	needChromium(t)
	var strayed atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		strayed.Add(1)
		_, _ = fmt.Fprint(w, `document.write("From the other host")`)
	}))
	t.Cleanup(other.Close)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch w.Header().Set("Content-Type", "text/html"); r.URL.Path {
		case "/away":
			http.Redirect(w, r, other.URL, http.StatusFound)
		case "/next":
			_, _ = fmt.Fprint(w, "The next page")
		case "/stuck":
			_, _ = fmt.Fprint(w, "<script>for (;;);</script>")
		default:
			_, _ = fmt.Fprintf(w, `<p><a href="/next">Next</a><script src="%s"></script><iframe src="%[1]s"></iframe><script>new WebSocket("ws%s")</script>`, other.URL, other.URL[4:])
		}
	}))
	t.Cleanup(site.Close)
	hostOf := func(s *httptest.Server) string { return strings.Replace(s.URL, "http://127.0.0.1", "localhost", 1) }
	w := Start(t, "")
	scratch, err := os.MkdirTemp("", "") //nolint:usetesting // the path of t.TempDir is too long for the browser's socket
	Check(t, err)
	t.Cleanup(func() { Check(t, os.RemoveAll(scratch)) })
	c := w.Connect("TMPDIR=" + scratch)
	run := func(settings string, steps ...Step) []string {
		Write(t, w.Home, ".config/jarvis/config.toml", settings)
		w.Model.Add(append(steps, Say("done"))...)
		c.Run(wire.TurnParams{Overrides: wire.Overrides{Approval: "auto"}})
		return w.Model.Last().Results()
	}
	open, away := browse("open", "url", site.URL), browse("open", "url", site.URL+"/away")
	results := run("", open, browse("open", "url", "file://"+w.Root))
	Contains(t, results[0], "tool denied", "[tools].private_hosts")
	Contains(t, results[1], "not a web address")

	approved := fmt.Sprintf("[approval]\nhosts = [%q]\n", hostOf(site))
	for _, result := range run(approved+fmt.Sprintf("[tools]\nprivate_hosts = [%q]", hostOf(site)), open, away) {
		Contains(t, result, "Not loaded: "+hostOf(other)+" is at a loopback address")
	}
	approved += "[tools]\nprivate_hosts = ['localhost']\n"
	results = run(approved, open, away)
	Contains(t, results[0], "the user has not approved them: "+hostOf(other))
	Contains(t, results[1], "It leads to "+hostOf(other))
	Equal(t, strayed.Load(), 0)

	hold := make(chan struct{})
	w.Model.Add(Use("browser.action", Args{"action": "open", "url": site.URL, "hosts": []string{hostOf(other)}}), Step{Calls: browse("read").Calls, Hold: hold})
	turn := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "look", Attended: true})
	Equal(t, Await[event.ApprovalRequest](c, &turn).Grants, []string{"the host: " + hostOf(other)})
	Must(c, wire.ApprovalDecide, wire.Decision{Approve: true})
	page := Await[event.ToolEnd](c, &turn).Content
	Contains(t, page, "From the other host")
	w.Model.Add(browse("click", "target", regexp.MustCompile(`(\d+)\] link "Next"`).FindStringSubmatch(page)[1]), Say("done"))
	close(hold)
	c.Finish(turn)
	Contains(t, w.Model.Last().Results()[2], site.URL+"/next", "The next page")

	results = run(approved+"[limits]\nfetch_timeout_ms = 6000", browse("open", "url", site.URL+"/stuck"), browse("open", "url", site.URL+"/next"))
	Contains(t, results[0], "[limits].fetch_timeout_ms")
	Contains(t, results[1], "The next page")

	left, _ := filepath.Glob(scratch + "/*/SingletonSocket")
	Equal(t, left, nil)
}
