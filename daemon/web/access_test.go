package web

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"jarvis/agent/model/modeltest"
	"jarvis/daemon/config"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

var upgrade = []string{"Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg=="}

func TestEveryRouteRefusesStrangers(t *testing.T) {
	d := start(t)
	lines := []string{"GET /ui/socket", "GET /v1/nothing"}
	for _, route := range routes() {
		lines = append(lines, strings.NewReplacer("{", "", "}", "").Replace(route.pattern))
	}
	for _, line := range lines {
		with := func(header string) *http.Request { return d.request(line, "", append([]string{header}, upgrade...)...) }
		if line != "GET /health" {
			Equal(t, d.expect(401, with(noToken), "Bearer").Header.Get("WWW-Authenticate"), "Bearer")
		}
		d.expect(403, with("Origin: http://127.0.0.1:3000"), "[server].origins")
		d.expect(403, with("Host: rebound.example"), "[server].origins")
	}
	for _, wrong := range []string{"Bearer", "Bearer " + token[1:], "Bearer " + token + "0", "Basic " + token, token} {
		d.expect(401, d.request("GET /v1/index", "", "Authorization: "+wrong))
	}
	d.expect(401, d.request("GET /v1/index?token="+token, "", noToken))
	for _, foreign := range []string{"Origin: null", "Origin: " + d.url + ".example", "Host: localhost.example", "Host: 192.0.2.1"} {
		d.expect(403, d.request("GET /ui/", "", foreign))
	}
	for _, own := range []string{"Origin: " + d.url, "Host: localhost:9", "Host: [::1]:9", "Authorization: bearer " + token} {
		d.expect(200, d.request("GET /v1/index", "", own))
	}
	Equal(t, d.expect(200, d.request("GET /health", "", noToken)).text, `{"status":"ok"}`+"\n")
}

func TestTheLinkSignsInWithTwoHalves(t *testing.T) {
	d := start(t)
	signIn := func(d door, headers ...string) (cookie *http.Cookie, key string) {
		got := d.expect(303, d.request("GET /ui/?token="+token, "", append(headers, noToken)...))
		key, found := strings.CutPrefix(got.Header.Get("Location"), "/ui/#key=")
		Equal(t, found, true)
		Lacks(t, key+got.Header.Get("Set-Cookie")+got.text, token)
		return got.Cookies()[0], key
	}
	cookie, key := signIn(d)
	_, otherKey := signIn(d)
	Equal(t, []bool{cookie.HttpOnly, cookie.SameSite == http.SameSiteStrictMode, cookie.Secure}, []bool{true, true, false})
	jar := "Cookie: " + cookie.Name + "=" + cookie.Value
	d.expect(200, d.request("GET /v1/index?key="+key, "", noToken, jar))
	Contains(t, d.dial("/ui/socket?key="+key, noToken, jar, "Origin: "+d.url).ask(`{"id":1,"method":"jarvis/todo/list"}`), `"todos":[]`)

	// A server on another port has the cookie, and can send any header with it.
	for _, guess := range []string{"", "?key=", "?key=" + cookie.Value, "?key=" + otherKey} {
		d.expect(401, d.request("GET /v1/index"+guess, "", noToken, jar, "Origin: "+d.url))
	}
	d.expect(401, d.request("GET /v1/index?key="+key, "", noToken))
	d.expect(403, d.request("POST /v1/todos?key="+key, `{"title":"x"}`, noToken, jar, "Origin: http://127.0.0.1:3000"))
	Equal(t, len(d.expect(401, d.request("GET /ui/?token=old", "", noToken), "jarvis serve").Cookies()), 0)

	team := d.another("[server]\norigins = [\"https://jarvis.example\"]")
	cookie, _ = signIn(team, "Host: jarvis.example")
	Equal(t, cookie.Secure, true)
	team.expect(200, team.request("GET /v1/index", "", "Host: jarvis.example", "Origin: https://jarvis.example"))
	team.expect(403, team.request("GET /v1/index", "", "Host: jarvis.example", "Origin: http://jarvis.example"))
}

func TestThePageIsServedUnderAStrictPolicy(t *testing.T) {
	d := start(t)
	page := d.expect(200, d.request("GET /ui/", "", noToken), "<title>")
	Contains(t, page.Header.Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
	Equal(t, page.Header.Get("X-Content-Type-Options"), "nosniff")
	Equal(t, d.expect(303, d.request("GET /", "", noToken)).Header.Get("Location"), "/ui/")
	d.expect(404, d.request("GET /ui/missing.js", "", noToken))
	d.expect(404, d.request("GET /ui/..%2fpage.go", "", noToken))
}

func TestNoSecretGetsOut(t *testing.T) {
	d := start(t, modeltest.Use("fs.read", modeltest.Args{"path": "notes.txt"}), modeltest.Say("read"))
	Write(t, d.Root, "notes.txt", "the link has "+token+"\n")
	said := d.expect(200, d.request("POST /v1/chat/completions", `{"messages":[{"role":"system","content":"`+token+`"},{"role":"user","content":"`+token+`"}]}`)).text
	Contains(t, d.Model.Last().Results()[0], "[hidden JARVIS_TOKEN]")
	Lacks(t, said+d.Model.Last().Text(), token)

	d = d.another("[persistence]\nurl = \"postgres://me:hunter2@db.example/jarvis\"")
	Lacks(t, d.expect(200, d.request("GET /v1/status", ""), "db.example").text+d.expect(200, d.request("GET /v1/providers", "")).text, token, modeltest.Key, "hunter2")
}

func TestAClientCannotLoosenTheSettings(t *testing.T) {
	d := start(t, edit, modeltest.Say("drafted"))
	for _, overrides := range []string{`{"approval":"auto"}`, `{"max_iterations":1000}`} {
		d.expect(403, d.request("POST /v1/chat/completions", `{"messages":[{"role":"system","content":"x"},{"role":"user","content":"x"}],"overrides":`+overrides+`}`))
		Contains(t, d.dial("/v1/chat/ws").ask(`{"type":"user","content":"x","overrides":`+overrides+`}`), `"kind":"forbidden"`)
		Contains(t, d.dial("/ui/socket").ask(`{"id":1,"method":"jarvis/turn/start","params":{"prompt":"x","overrides":`+overrides+`}}`), `"kind":"forbidden"`)
	}
	Equal(t, d.expect(200, d.request("GET /v1/conversations", "")).text, "[]\n")

	id := decoded[reply](t, d.expect(200, d.request("POST /v1/chat/completions", `{"messages":[{"role":"user","content":"x"}]}`)).text).Conversation
	strict := d.another("[approval]\nmode = \"deny\"")
	strict.expect(403, strict.request("POST /v1/conversations/"+id+"/draft/accept", ""))
	Contains(t, Read(t, d.Root, "cart.py"), "return 0")
}

func TestAClientCannotLandItsOwnSettings(t *testing.T) {
	d := start(t)
	Check(t, config.Trust(config.Source{Environ: d.Env}, d.Root, true))
	Write(t, d.Root, ".jarvis/config.toml", "[approval]\nmode = \"ask\"\n")
	d = d.another("")
	patch := "--- a/.jarvis/config.toml\n+++ b/.jarvis/config.toml\n@@ -1,2 +1,4 @@\n [approval]\n-mode = \"ask\"\n+mode = \"auto\"\n+[agent]\n+max_iterations = 99\n"
	imported := decoded[wire.Draft](t, d.expect(200, d.request("POST /v1/import", `{"content":"`+base64.StdEncoding.EncodeToString([]byte(patch))+`"}`)).text)
	d.expect(200, d.request("POST /v1/conversations/"+imported.Conversation+"/draft/accept", ""))

	d.expect(200, d.request("GET /v1/status", ""), `"approval":"ask"`)
	d.expect(403, d.request("POST /v1/turns", `{"prompt":"x","overrides":{"max_iterations":99}}`), "max_iterations is 30")
	restarted := d.another("")
	restarted.expect(200, restarted.request("GET /v1/status", ""), `"approval":"auto"`)
}

func TestAClientCannotLiftALastingDenial(t *testing.T) {
	d := start(t)
	d.expect(405, d.request("DELETE /v1/grants", ""))
	Contains(t, d.dial("/ui/socket").ask(`{"id":1,"method":"`+string(wire.GrantsForget)+`"}`), `"kind":"forbidden"`)
}
