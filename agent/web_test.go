package agent_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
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

type website struct {
	*httptest.Server
	host   string
	visits atomic.Int32
}

func serveSite(t *testing.T) *website {
	s := &website{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.visits.Add(1)
		body, _ := io.ReadAll(r.Body)
		send := func(kind, content string) {
			w.Header().Set("Content-Type", kind)
			_, _ = io.WriteString(w, content)
		}
		switch r.URL.Path {
		case "/page":
			send("text/html", `<meta charset="iso-8859-1"><title>The menu</title><script>track()</script><nav>Home</nav><main><h1>Caf`+"\xe9"+`</h1>`+
				`<p>See <a href="/prices">the prices</a> of a_b &amp; c.<img src="data:image/png;base64,AAAA"><pre><code>if a &lt; b {}</code></pre><table><tr><th>Tea<tr><td>4</table></main><footer>Legal</footer>`)
		case "/json":
			send("application/json", strings.Repeat(" ", 2000)+`{"done":"完成"}`)
		case "/picture":
			send("image/png", "\x89PNG\x00\x00")
		case "/endless":
			for n, err := 1, error(nil); err == nil; n++ {
				_, err = fmt.Fprintln(w, "line", n)
			}
		case "/silent":
			<-r.Context().Done()
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/away":
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusTemporaryRedirect)
		case "/echo":
			send("text/plain", fmt.Sprintf("%s with %q and %q", r.Method, r.Header.Get("X-Pass"), body))
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	s.host = strings.Replace(s.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	return s
}

// callOnce runs a turn of one call, and returns its result.
func callOnce(w *World, c Client, params wire.TurnParams, name string, arguments Args) string {
	w.Model.Add(Use(name, arguments), Say("done"))
	c.Run(params)
	return w.Model.Last().Results()[0]
}

func TestFetchGivesReadableTextWithinItsLimits(t *testing.T) {
	t.Parallel()
	w, s := Start(t, ""), serveSite(t)
	const allowed = "[approval]\nhosts = ['localhost']\n[tools]\nprivate_hosts = ['localhost']\n"
	Write(t, w.Home, ".config/jarvis/config.toml", allowed)
	c := w.Connect()
	fetch := func(path string, arguments Args) string {
		arguments["url"] = s.URL + path
		return callOnce(w, c, wire.TurnParams{}, "http.fetch", arguments)
	}
	page := fetch("/page", Args{})
	Contains(t, page, "200 OK", "Title: The menu", "# Café", "[the prices]("+s.URL+"/prices) of a_b & c.", "if a < b {}", "| Tea |")
	Lacks(t, page, "track", "Home", "Legal", "AAAA")
	Contains(t, fetch("/page", Args{"raw": true}), "<script>track()")
	Contains(t, fetch("/json", Args{}), "完成")
	Contains(t, fetch("/echo", Args{"method": "post", "body": "a=1", "headers": []string{"X-Pass: word"}}), `POST with "word" and "a=1"`)
	Contains(t, fetch("/missing", Args{}), "404 Not Found")
	Contains(t, fetch("/picture", Args{}), "image/png, which is not text")
	Contains(t, fetch("/loop", Args{}), "redirects more than 10 times")
	Contains(t, fetch("/away?to=file:///notes.txt", Args{}), "not a web address")
	Contains(t, fetch("/echo", Args{"method": "DELETE"}), "use GET, or POST")

	long := fetch("/endless", Args{})
	Contains(t, long, "line 1\n", "[limits].fetch_bytes")
	saved := regexp.MustCompile(`fs_read of (\S+)`).FindStringSubmatch(long)[1]
	Contains(t, callOnce(w, c, wire.TurnParams{}, "fs.read", Args{"path": saved, "offset": 9000, "limit": 1}), "line 9000")

	Contains(t, callOnce(w, c, wire.TurnParams{Plan: true}, "http.fetch", Args{"url": s.URL + "/echo"}), "GET with")
	Contains(t, callOnce(w, c, wire.TurnParams{Plan: true}, "http.fetch", Args{"url": s.URL + "/echo", "method": "POST"}), "only plans")

	Write(t, w.Home, ".config/jarvis/config.toml", allowed+"[limits]\nfetch_timeout_ms = 50\n")
	Contains(t, fetch("/silent", Args{}), "[limits].fetch_timeout_ms")
}

func TestFetchJudgesEachHostOnTheWay(t *testing.T) {
	t.Parallel()
	w, first, second := Start(t, ""), serveSite(t), serveSite(t)
	c := w.Connect()
	away := Args{"url": first.URL + "/away?to=" + second.URL + "/echo", "headers": []string{"X-Pass: word"}}
	Contains(t, callOnce(w, c, mode("auto"), "http.fetch", away), "tool denied", "loopback", first.host, "[tools].private_hosts")

	Write(t, w.Home, ".config/jarvis/config.toml", fmt.Sprintf("[tools]\nprivate_hosts = [%q]\n", first.host))
	Contains(t, callOnce(w, c, mode("auto"), "http.fetch", away), "tool denied", "new host", "[approval].hosts", "nobody is there")
	Equal(t, first.visits.Load(), 0)

	begin := func() wire.Turn {
		w.Model.Add(Use("http.fetch", away), Say("done"))
		return Must(c, wire.TurnStart, wire.TurnParams{Prompt: "look", Attended: true})
	}
	turn := begin()
	Contains(t, Await[event.ApprovalRequest](c, &turn).Preview, "GET "+first.URL, "X-Pass: word")
	Must(c, wire.ApprovalDecide, wire.Decision{Approve: true, Scope: event.Workspace})
	c.Finish(turn)
	Contains(t, w.Model.Last().Results()[0], "tool denied", second.host, "loopback")
	Equal(t, []int32{first.visits.Load(), second.visits.Load()}, []int32{1, 0})

	Write(t, w.Home, ".config/jarvis/config.toml", "[tools]\nprivate_hosts = ['localhost']\n")
	turn = begin()
	granted, asked := Await[event.ApprovalRequest](c, &turn), Await[event.ApprovalRequest](c, &turn)
	Equal(t, asked.Grants, []string{"the host: " + second.host})
	Refused(c, wire.ApprovalDecide, wire.Decision{ID: granted.ID, Approve: true}, "not waiting")
	Must(c, wire.ApprovalDecide, wire.Decision{ID: asked.ID, Approve: true})
	c.Finish(turn)
	Contains(t, w.Model.Last().Results()[0], `GET with ""`)
}

func TestFetchGoesThroughTheUsersProxy(t *testing.T) {
	t.Parallel()
	w, proxy := Start(t, ""), serveSite(t)
	Write(t, w.Home, ".config/jarvis/config.toml", "[approval]\nhosts = ['*']\n")
	// An address that is reserved for examples, and that only the proxy is given.
	Contains(t, callOnce(w, w.Connect("HTTP_PROXY="+proxy.URL), wire.TurnParams{}, "http.fetch", Args{"url": "http://203.0.113.7/echo"}), "GET with")
}

func TestTheBrowserIsOfferedOnlyIfThereIsOne(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	c := w.Connect()
	Write(t, w.Home, ".config/jarvis/config.toml", "[tools]\nbrowser = 'no-such-browser'\n")
	Contains(t, callOnce(w, c, wire.TurnParams{}, "browser.action", Args{"action": "read"}), "tool denied", "[tools].browser")
	Lacks(t, string(w.Model.Last().Body), `"description":"Try a page`)

	Write(t, w.Home, ".config/jarvis/config.toml", "[approval]\nhosts = ['localhost']\n[tools]\nbrowser = 'false'\nprivate_hosts = ['localhost']\n")
	Contains(t, callOnce(w, c, wire.TurnParams{}, "browser.action", Args{"action": "read"}), "no page is open")
	Contains(t, string(w.Model.Last().Body), `"description":"Try a page`)
	Contains(t, callOnce(w, c, wire.TurnParams{}, "browser.action", Args{"action": "open", "url": serveSite(t).URL}), "does not start", "[tools].browser")
}
