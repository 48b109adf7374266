package web

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/tmaxmax/go-sse"

	"jarvis/agent/model/modeltest"
	"jarvis/daemon/config"
	. "jarvis/index/testkit"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

func TestBadRequestsSayWhatToDo(t *testing.T) {
	d := start(t)
	for _, c := range []struct {
		status            int
		line, body, wants string
	}{
		{404, "GET /v1/nothing", "", "openapi.json"},
		{405, "PUT /v1/todos", "", "use GET or POST"},
		{426, "GET /v1/chat/ws", "", "WebSocket client"},
		{404, "GET /v1/conversations/gone", "", "no conversation"},
		{404, "GET /v1/conversations/gone/events", "", "no conversation"},
		{404, "POST /v1/conversations/gone/messages/stream", `{"content":"x"}`, "no conversation"},
		{400, "POST /v1/todos", `{"title":`, "not JSON"},
		{400, "POST /v1/todos", "{\"title\":\"\xff\"}", "UTF-8"},
		{400, "POST /v1/todos", `[]`, "give it as an object"},
		{400, "POST /v1/todos", `{"title":7}`, "title has the wrong type; give it as text"},
		{400, "POST /v1/todos", `{"titel":"x"}`, `titel\"; the fields here are: title`},
		{400, "POST /v1/todos", `{"id":"mine","title":"x"}`, "unknown field"},
		{400, "POST /v1/todos", `{"title":"x","workspace":"/"}`, "this server's workspace is"},
		{400, "GET /v1/todos?workspace=/nowhere", "", "this server's workspace is"},
		{400, "PATCH /v1/todos/1", `{"id":"2"}`, "both the address and the body"},
		{400, "POST /v1/turns", `{"prompt":"x","overrides":{"mode":"ask"}}`, `overrides.mode\"; the fields here are: approval`},
		{400, "POST /v1/import", `{"content":"not base64"}`, "text in base64"},
		{400, "POST /v1/conversations/a/approvals/b", `{}`, "approve is missing"},
		{400, "POST /v1/conversations/a/draft/accept?hunk=1", "", "hunks, paths"},
		{400, "POST /v1/conversations/a/draft/accept?hunks=1;2", "", "percent-encode"},
		{400, "GET /v1/conversations?limit=-1", "", "whole number"},
		{400, "GET /v1/index/grep", "", "pattern is missing"},
		{400, "GET /v1/index/grep?pattern=(", "", "("},
		{400, "POST /v1/chat/completions", `{"messages":[]}`, "there is no prompt"},
		{400, "POST /v1/chat/completions", `{"messages":[{"role":"assistant","content":"x"}]}`, "there is no prompt"},
	} {
		d.expect(c.status, d.request(c.line, c.body), c.wants)
	}
	d.expect(400, d.request("GET /v1/chat/ws", "", upgrade[:2]...), "RFC 6455")
	for _, id := range []string{"7", "a:x", ":7"} {
		d.expect(400, d.request("POST /v1/chat/completions/stream", "", "Last-Event-ID: "+id), "no id of this stream")
	}
	d.expect(400, d.request("GET /v1/conversations/a/events", "", "Last-Event-ID: b:7"), "no id of this stream")
}

func TestABodyMayBeAFileAsItWasSaved(t *testing.T) {
	d := start(t)
	for _, encoding := range []text.Encoding{text.UTF8, text.UTF16LE} {
		d.expect(201, d.request("POST /v1/todos", string(encoding.Encode("{\r\n\"title\": \"完成\"}\r\n"))), `"title":"完成"`)
	}
}

func TestAnOversizedBodyOrFrameIsRefused(t *testing.T) {
	whole := start(t)
	conn, err := net.Dial("tcp", strings.TrimPrefix(whole.url, "http://"))
	Check(t, err)
	defer conn.Close() //nolint:errcheck // the server closes it
	_, err = fmt.Fprintf(conn, "POST /v1/todos HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", token, 64<<20+1)
	Check(t, err)
	got, err := http.ReadResponse(bufio.NewReader(conn), nil) // though no byte of the body has come
	Check(t, err)
	Equal(t, got.StatusCode, 413)

	d := whole.another("[server]\nbody_bytes = 100")
	fits := `{"title":"` + strings.Repeat("x", 88) + `"}`
	d.expect(201, d.request("POST /v1/todos", fits))
	chunked := d.request("POST /v1/todos", fits+" ")
	chunked.ContentLength = -1
	d.expect(413, chunked, "[server].body_bytes")
	for _, path := range []string{"/v1/chat/ws", "/ui/socket"} {
		socket := d.dial(path)
		socket.say(fits + " ")
		err := socket.closed()
		Equal(t, websocket.CloseStatus(err), websocket.StatusMessageTooBig)
		Fails(t, err, "[server].body_bytes")
	}
}

func TestTheRateCountsRequestsAndFramesButNotPollsOrStrangers(t *testing.T) {
	d := start(t).another("[server]\nrequests_per_minute = 3")
	for range 5 {
		d.expect(401, d.request("GET /v1/index", "", noToken))
	}
	page, chat := d.dial("/ui/socket"), d.dial("/v1/chat/ws")
	d.expect(200, d.request("GET /v1/index", ""))
	Equal(t, d.expect(429, d.request("GET /v1/index", ""), "[server].requests_per_minute").Header.Get("Retry-After"), "20")
	Contains(t, chat.ask(`{"type":"reset"}`), "[server].requests_per_minute")
	Contains(t, page.ask(`{"id":1,"method":"jarvis/index/status"}`), "[server].requests_per_minute")
	Contains(t, page.ask(`{"id":2,"method":"jarvis/overview/read"}`), `"result"`)
	d.expect(200, d.request("GET /health", ""))
}

func TestTurnsAtOnceAreLimited(t *testing.T) {
	hold := make(chan struct{})
	d := start(t, modeltest.Step{Text: "held", Hold: hold}, modeltest.Say("queued"), modeltest.Say("next")).another("[server]\nconcurrent_turns = 1")
	d.expect(404, d.request("POST /v1/conversations/gone/messages", `{"content":"a refusal takes no room"}`))
	id := decoded[wire.Turn](t, d.expect(202, d.request("POST /v1/turns", `{"prompt":"one"}`)).text).Conversation
	Equal(t, d.expect(429, d.request("POST /v1/turns", `{"prompt":"two"}`), "[server].concurrent_turns").Header.Get("Retry-After"), "5")
	Contains(t, d.dial("/v1/chat/ws").ask(`{"type":"user","content":"two"}`), "[server].concurrent_turns")
	Contains(t, d.dial("/ui/socket").ask(`{"id":1,"method":"jarvis/turn/start","params":{"prompt":"two"}}`), "[server].concurrent_turns")

	d.expect(409, d.request("POST /v1/conversations/"+id+"/messages", `{"content":"two"}`), "turn in progress")
	queued, _ := d.listen(d.request("POST /v1/conversations/"+id+"/messages/stream", `{"content":"two","queue":true}`))
	close(hold)
	Equal(t, queued.until(t, "done").of("assistant_message").last().Content, "queued")
	d.expect(202, d.request("POST /v1/turns", `{"prompt":"three"}`))
}

func TestAClientThatStopsReadingIsCutOff(t *testing.T) {
	t.Parallel()
	s, failed := &server{Server: config.Server{WriteTimeoutMS: 1}}, make(chan error)
	endless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		session, err := sse.Upgrade(s.impatient(w), r)
		for err == nil {
			err = session.Send(dataOf(strings.Repeat("x", 1<<20)))
		}
		failed <- err
	}))
	defer endless.Close()
	conn, err := net.Dial("tcp", endless.Listener.Addr().String())
	Check(t, err)
	defer conn.Close() //nolint:errcheck // the server closes it
	_, err = io.WriteString(conn, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
	Check(t, err)
	Fails(t, <-failed, os.ErrDeadlineExceeded.Error())
}

func TestAWebSocketThatStopsReadingIsCutOff(t *testing.T) {
	t.Parallel()
	cutOff := make(chan struct{})
	endless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(cutOff)
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			t.Error(err)
			return
		}
		k := &socket{server: &server{Server: config.Server{WriteTimeoutMS: 50}}, conn: conn, life: r.Context()}
		for open := conn.CloseRead(r.Context()); open.Err() == nil; {
			k.send(strings.Repeat("x", 1<<20))
		}
	}))
	defer endless.Close()
	door{t: t, url: endless.URL, http: endless.Client()}.dial("/")
	<-cutOff
}
