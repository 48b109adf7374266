package web

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/coder/websocket"

	"jarvis/agent/event"
	"jarvis/agent/model/modeltest"
	"jarvis/daemon/client"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestACompletionsHistoryCanBeSentBack(t *testing.T) {
	d := start(t, modeltest.Use("fs.read", modeltest.Args{"path": "cart.py"}), modeltest.Say("It is 0."), modeltest.Say("Still 0."))
	first := decoded[reply](t, d.expect(200, d.request("POST /v1/chat/completions",
		`{"model":"any","temperature":0,"messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"total?","name":"me"}]}`)).text)
	Equal(t, first.Message, wire.Message{Role: "assistant", Content: "It is 0."})
	Equal(t, []any{first.Iterations, first.Outcome, len(first.History)}, []any{2, event.Completed, 5})

	again, err := json.Marshal(object{"messages": append(first.History, wire.Message{Role: "user", Content: "sure?"})})
	Check(t, err)
	second := decoded[reply](t, d.expect(200, d.request("POST /v1/chat/completions", string(again))).text)
	Equal(t, second.History[:5], first.History)
	Equal(t, second.Iterations, 1)
	Contains(t, d.Model.Last().Text(), "Be brief.", "total?", "return 0", "It is 0.", "sure?")

	failed := d.expect(502, d.request("POST /v1/conversations/"+second.Conversation+"/messages", `{"content":"more"}`), "no more replies")
	Equal(t, decoded[fault](t, failed.text).Conversation, second.Conversation)
}

func TestNobodyIsAskedUnlessTheBodySaysSo(t *testing.T) {
	d := start(t, edit, modeltest.Say("refused")).another("[approval]\nmode = \"ask\"")
	d.expect(200, d.request("POST /v1/chat/completions", `{"messages":[{"role":"user","content":"x"}]}`), "tool denied")
}

func TestAStreamResumesWithoutASecondTurn(t *testing.T) {
	const tricky = "<b>one</b>\n\ndata: {\"type\":\"done\"}\r\nid: 9\n\n two"
	d := start(t)
	d.expect(201, d.request("POST /v1/conversations", `{"id":"named"}`))
	for line, body := range map[string]string{
		"POST /v1/chat/completions/stream":             `{"messages":[{"role":"user","content":"x"}]}`,
		"POST /v1/conversations/named/messages/stream": `{"content":"x"}`,
	} {
		hold, asked := make(chan struct{}), len(d.Model.Requests())
		d.Model.Add(modeltest.Step{Text: tricky, Hold: hold}, modeltest.Say("later"))
		next, hangUp := d.listen(d.request(line, body))
		seen := next.until(t, "delta")
		hangUp()
		next, _ = d.listen(d.request(line, body, "Last-Event-ID: "+seen.last().eventID))
		close(hold)
		seen = append(seen, next.until(t, "done")...)
		Equal(t, next().Type, "")
		Equal(t, len(d.Model.Requests()), asked+1)
		streamed := ""
		for _, piece := range seen.of("delta") {
			streamed += piece.Content
		}
		Equal(t, streamed, tricky)

		// The route for EventSource gives the same, and goes on past the turn.
		path := "/v1/conversations/" + seen.last().Conversation
		all, _ := d.listen(d.request("GET "+path+"/events?after=999", "", fmt.Sprint("Last-Event-ID: ", seen[0].Seq-1)))
		Equal(t, all.until(t, "done").numbers(), seen.numbers())
		d.expect(204, d.request(line, "", "Last-Event-ID: "+seen.last().eventID))
		d.expect(200, d.request("POST "+path+"/messages", `{"content":"y"}`))
		Equal(t, all.until(t, "assistant_message").last().Content, "later")
		d.expect(204, d.request(line, "", "Last-Event-ID: "+seen.last().eventID))
	}
}

func TestAWebSocketChat(t *testing.T) {
	d := start(t, edit, edit, modeltest.Use("user.ask", modeltest.Args{"question": "Which?", "options": []string{"this", "that"}}), modeltest.Say("finished"),
		modeltest.Step{Text: "queued", Hold: make(chan struct{})}, modeltest.Say("afresh")).another("[approval]\nmode = \"ask\"")
	chat := d.dial("/v1/chat/ws")
	for text, wants := range map[string]string{
		`{`: "not JSON", `{"type":"usr"}`: "use one of answer, approve", `{"type":"user","contents":"x"}`: "unknown field", `{"type":"cancel"}`: "in no conversation",
		`{"type":"approve"}`: "tool_call_id is missing", `{"type":"resume"}`: "id is missing", `{"type":"resume","id":"gone"}`: `"kind":"not_found"`,
	} {
		Contains(t, chat.ask(text), `"type":"error"`, wants)
	}
	Contains(t, chat.ask(`{"type":"new","id":"mine"}`), `"type":"started"`, `"id":"mine"`)
	chat.say(`{"type":"user","content":"change it"}`)
	seen := chat.until("approval_request")
	for _, text := range []string{`{"type":"user","content":"x"}`, `{"type":"reset"}`, `{"type":"new"}`, `{"type":"resume","id":"mine"}`} {
		Equal(t, chat.ask(text), `{"type":"error","message":"turn in progress","kind":"conflict"}`)
	}

	// The approval outlasts the socket. Without a number, the running turn comes from its start.
	Check(t, chat.CloseNow())
	watcher := d.dial("/v1/chat/ws")
	Contains(t, watcher.ask(`{"type":"resume","id":"mine"}`), `"type":"resumed"`, `"running":true`)
	chat = d.dial("/v1/chat/ws")
	Contains(t, chat.ask(fmt.Sprintf(`{"type":"resume","id":"mine","after":%d}`, seen.last().Seq)), `"type":"resumed"`)
	for _, step := range [][2]string{
		{`{"type":"deny","tool_call_id":%q,"reason":"not yet"}`, "approval_request"},
		{`{"type":"approve","tool_call_id":%q}`, "question"},
	} {
		chat.say(fmt.Sprintf(step[0], seen.last().ID))
		seen = append(seen, chat.until(step[1])...)
	}
	chat.say(`{"type":"user","content":"and then","queue":true}`)
	chat.say(fmt.Sprintf(`{"type":"answer","id":%q,"content":"2"}`, seen.last().ID))
	seen = append(seen, chat.until("done")...)
	Equal(t, watcher.until("done").numbers(), seen.numbers())
	Equal(t, slices.IsSorted(seen.numbers()), true)
	Equal(t, seen.last().Conversation, "mine")
	Contains(t, seen.of("tool_end")[0].Content, "not yet")
	Contains(t, seen.of("tool_end")[2].Content, "that")
	Contains(t, Read(t, d.Root, "cart.py"), "return 1")

	chat.until("delta")
	chat.say(`{"type":"cancel"}`)
	Equal(t, chat.until("done").last().Outcome, event.Cancelled)
	Equal(t, chat.ask(`{"type":"reset"}`), `{"type":"reset"}`)
	chat.say(`{"type":"user","content":"anew"}`)
	fresh := chat.until("done")
	Lacks(t, d.Model.Last().Text(), "and then")
	Equal(t, fresh[0].Conversation, fresh.last().Conversation)

	d.expect(200, d.request("DELETE /v1/conversations/"+fresh[0].Conversation, ""))
	Equal(t, chat.next().Kind, wire.NotFound)
	Equal(t, chat.ask(`{"type":"reset"}`), `{"type":"reset"}`)
}

func TestThePagesSocket(t *testing.T) {
	d := start(t, edit).another("[approval]\nmode = \"ask\"")
	page := d.dial("/ui/socket")
	for _, method := range []string{string(wire.DaemonStop), string(wire.DaemonHello), "workspace/executeCommand"} {
		Contains(t, page.ask(`{"id":1,"method":"`+method+`"}`), `"id":1`, `"kind":"forbidden"`)
	}
	Contains(t, page.ask(`{"id":2,"method":"jarvis/conversation/get","params":{"conversation":"gone"}}`), `"kind":"not_found"`)
	Equal(t, page.ask(`{"id":3,"method":"jarvis/conversation/list"}`), `{"id":3,"result":[]}`)
	Contains(t, page.ask(`{"id":6,"method":"jarvis/index/complete","params":{"query":"car"}}`), "@cart.py")
	Contains(t, page.ask(`{"id":7,"method":"jarvis/index/modules","params":{"focus":["cart.py"]}}`), `"touched":1`)

	// Long polls hold nothing up, and cancelling them leaves the shared connection whole.
	revision := decoded[struct{ Result wire.Todos }](t, page.ask(`{"id":4,"method":"jarvis/todo/list"}`)).Result.Revision
	for id := 10; id < 60; id++ {
		page.say(fmt.Sprintf(`{"id":%d,"method":"jarvis/todo/list","params":{"after":%q}}`, id, revision))
		if id > 10 {
			Contains(t, page.ask(fmt.Sprintf(`{"id":%d,"cancel":true}`, id)), fmt.Sprintf(`{"id":%d,"error"`, id))
		}
	}
	Contains(t, page.ask(`{"id":10,"method":"jarvis/index/status"}`), "still open")
	turn := decoded[struct{ Result wire.Turn }](t, page.ask(`{"id":5,"method":"jarvis/turn/start","params":{"prompt":"x"}}`)).Result
	Check(t, page.CloseNow())

	events, _ := d.listen(d.request("GET /v1/conversations/"+turn.Conversation+"/events", ""))
	waiting := events.until(t, "approval_request").last()
	d.expect(200, d.request("POST /v1/conversations/"+turn.Conversation+"/approvals/"+waiting.ID, `{"approve":true}`))
}

func TestALostDaemonIsReportedAndFoundAgain(t *testing.T) {
	d := start(t)
	d.expect(201, d.request("POST /v1/conversations", `{"id":"kept"}`))
	page, chat := d.dial("/ui/socket"), d.dial("/v1/chat/ws")
	chat.ask(`{"type":"resume","id":"kept"}`)
	events, _ := d.listen(d.request("GET /v1/conversations/kept/events?after=1", ""))
	_, err := client.Stop(t.Context(), client.Options{Workspace: d.Root, Environ: d.Env})
	Check(t, err)
	Equal(t, events().Kind, "unavailable")
	for _, socket := range []peer{page, chat} {
		Equal(t, websocket.CloseStatus(socket.closed()), websocket.StatusServiceRestart)
	}
	Equal(t, d.expect(503, d.request("GET /v1/index", ""), "cannot start the daemon").Header.Get("Retry-After"), "1")
	d.StartDaemon()
	d.expect(200, d.request("GET /v1/conversations/kept", ""))

	page = d.dial("/ui/socket")
	go d.stop()
	Equal(t, websocket.CloseStatus(page.closed()), websocket.StatusGoingAway)
}

func TestResumingPastTheEndIsRefused(t *testing.T) {
	d := start(t)
	d.expect(201, d.request("POST /v1/conversations", `{"id":"short"}`))
	chat := d.dial("/v1/chat/ws")
	Contains(t, chat.ask(`{"type":"resume","id":"short","after":2}`), `"kind":"conflict"`, "ends at event 1")
	Contains(t, chat.ask(`{"type":"resume","id":"short","after":1}`), `"type":"resumed"`)
	Equal(t, d.send(d.request("HEAD /v1/conversations/short/events", "", "Last-Event-ID: 2")).StatusCode, 409)
}

func TestAQueuedPromptIsFollowedFromItsOwnTurn(t *testing.T) {
	hold := make(chan struct{})
	d := start(t, modeltest.Step{Text: "first", Hold: hold}, modeltest.Say("second"))
	id := decoded[wire.Turn](t, d.expect(202, d.request("POST /v1/turns", `{"prompt":"one"}`)).text).Conversation
	turn := decoded[wire.Turn](t, d.expect(202, d.request("POST /v1/turns", `{"prompt":"two","queue":true,"conversation":"`+id+`"}`)).text)
	events, _ := d.listen(d.request(fmt.Sprintf("GET /v1/conversations/%s/events?after=%d&queued=%d", id, turn.After, turn.Queued), ""))
	close(hold)
	Equal(t, events.until(t, "done").of("assistant_message").last().Content, "second")
}
