package web

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// A tour holds each request and its answer against the document that the door serves.
type tour struct {
	door
	router    routers.Router
	unvisited map[string]bool
}

func newTour(d door) *tour {
	document, err := openapi3.NewLoader().LoadFromData([]byte(d.expect(200, d.request("GET /v1/openapi.json", "")).text))
	Check(d.t, err)
	Check(d.t, document.Validate(d.t.Context()))
	for _, schema := range document.Components.Schemas { // so that a field which the document lacks is noticed
		schema.Value.AdditionalProperties.Has = new(false)
	}
	router, err := gorillamux.NewRouter(document)
	Check(d.t, err)
	unvisited := map[string]bool{}
	for _, route := range routes() {
		unvisited[route.pattern] = true
	}
	return &tour{d, router, unvisited}
}

func (v *tour) check(r *http.Request, status int, header http.Header, body string) {
	v.t.Helper()
	route, inPath, err := v.router.FindRoute(r)
	Check(v.t, err)
	options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, ExcludeResponseBody: header.Get("Content-Type") == "text/event-stream"}
	request := &openapi3filter.RequestValidationInput{Request: r, PathParams: inPath, Route: route, Options: options}
	Check(v.t, openapi3filter.ValidateRequest(v.t.Context(), request))
	response := &openapi3filter.ResponseValidationInput{RequestValidationInput: request, Status: status, Header: header, Options: options}
	Check(v.t, openapi3filter.ValidateResponse(v.t.Context(), response.SetBodyBytes([]byte(body))))
	if status < http.StatusBadRequest {
		Equal(v.t, route.Operation.Responses.Status(status) != nil, true)
		delete(v.unvisited, route.Method+" "+route.Path)
	}
}

func (v *tour) visit(status int, line, body string, parts ...string) string {
	v.t.Helper()
	got := v.expect(status, v.request(line, body), parts...)
	v.check(v.request(line, body), status, got.Header, got.text)
	return got.text
}

func (v *tour) memories() {
	v.Model.Add(modeltest.Say("It sums."))
	v.visit(201, "POST /v1/conversations", `{"id":"rated"}`)
	v.visit(200, "POST /v1/conversations/rated/messages", `{"content":"Explain the total"}`)
	v.visit(400, "POST /v1/conversations/rated/feedback", `{"rating":"fine"}`, "good or bad")
	var m struct{ ID string }
	Check(v.t, json.Unmarshal([]byte(v.visit(200, "POST /v1/conversations/rated/feedback", `{"rating":"good"}`, "Explain the total")), &m))
	v.visit(200, "GET /v1/memories?kind=experience&wait=true", "", m.ID)
	v.visit(200, "GET /v1/skills", "", `"forged":[]`)
	v.visit(200, "GET /v1/memories/"+m.ID, "", `"conversation":"rated"`)
	v.visit(200, "DELETE /v1/memories/"+m.ID, "")
	v.visit(404, "GET /v1/memories/"+m.ID, "")
}

func TestEveryRouteWorksAsTheDocumentSays(t *testing.T) {
	d := start(t)
	d.Env = append(d.Env, "JARVIS_SANDBOX=none")
	Commit(t, d.Root)
	v := newTour(d.another("[verify]\ncommands = [\"grep -q 'return 0' cart.py\"]"))
	v.visit(200, "GET /health", "")
	v.visit(200, "GET /v1/openapi.json", "")
	v.visit(200, "GET /v1/workspace", "", `"vcs":"git"`, `"dirty":false`)
	v.visit(200, "GET /v1/providers", "", "anthropic")
	v.index()
	v.todos()
	v.chat()
	v.decisions()
	v.drafts()
	v.memories()
	Equal(t, slices.Sorted(maps.Keys(v.unvisited)), nil)
}

func (v *tour) index() {
	for query, wants := range map[string]string{
		"": `"files":2`, "/definitions?name=total": "cart.py", "/references?name=total": "pay.py", "/symbols?name=tot": "total", "/outline?path=cart.py": "total",
		"/grep?pattern=TOTAL(&literal=true&ignore_case=true&glob=pay.*": `[{"path":"pay.py","line":2`, "/impact?subject=cart.py": "pay.py",
		"/locate?task=total&limit=1": "cart.py", "/map?tokens=500": "total", "/unparsed?name=total": "[]",
	} {
		v.visit(200, "GET /v1/index"+query, "", wants)
	}
}

func (v *tour) todos() {
	id := decoded[wire.Todo](v.t, v.visit(201, "POST /v1/todos", fmt.Sprintf(`{"title":"<i>ship</i>","workspace":%q}`, v.Root))).ID
	v.visit(200, "PATCH /v1/todos/"+id, `{"status":"blocked"}`, "<i>ship</i>", "blocked")
	v.visit(200, "GET /v1/todos?status=blocked&workspace="+url.QueryEscape(v.Root), "", "<i>ship</i>")
	v.visit(200, "DELETE /v1/todos/"+id, "")
	v.visit(404, "DELETE /v1/todos/"+id, "")
}

func (v *tour) chat() {
	v.Model.Add(modeltest.Say("one"), modeltest.Say("two"), modeltest.Use("fs.read", modeltest.Args{"path": "pay.py"}), modeltest.Say("three"), modeltest.Say("four"))
	v.Model.Summarise(func(modeltest.Request) modeltest.Step { return modeltest.Say("They counted.") })
	v.visit(200, "POST /v1/chat/completions", `{"model":"any","messages":[{"role":"user","content":"count"}]}`, "one")
	v.visit(200, "POST /v1/chat/completions/stream", `{"messages":[{"role":"user","content":"count"}]}`, "two", `"type":"done"`)
	v.visit(201, "POST /v1/conversations", `{"id":"talk","system":"Be brief."}`, `"id":"talk"`)
	v.visit(409, "POST /v1/conversations", `{"id":"talk"}`)
	v.visit(200, "POST /v1/conversations/talk/messages", `{"content":"`+strings.Repeat("count ", 500)+`"}`, "three")
	v.visit(200, "POST /v1/conversations/talk/messages/stream", `{"content":"on"}`, "four")
	v.visit(200, "GET /v1/conversations/talk", "", `"turns":2`, "Be brief.")
	v.visit(200, "GET /v1/conversations/talk/messages", "", "tool_call_id")
	v.visit(200, "GET /v1/conversations/talk/prompts", "", `"number":2`)
	v.visit(200, "POST /v1/conversations/talk/compact", "", "tokens_after")
	v.visit(200, "POST /v1/conversations/talk/rewind", `{"number":2}`, `"prompt":"on"`)
	v.visit(200, "DELETE /v1/conversations/talk", "")
	for range 20 {
		v.expect(201, v.request("POST /v1/conversations", ""))
	}
	for query, count := range map[string]int{"": 20, "?limit=21": 21} {
		Equal(v.t, len(decoded[[]wire.Listed](v.t, v.visit(200, "GET /v1/conversations"+query, ""))), count)
	}
	v.dial("/v1/chat/ws")
	v.check(v.request("GET /v1/chat/ws", ""), http.StatusSwitchingProtocols, nil, "")
}

// begin runs a route that begins a turn, and subscribes to it.
func (v *tour) begin(line, body string) (path string, events source) {
	turn := decoded[wire.Turn](v.t, v.visit(202, line, body))
	path = "/v1/conversations/" + turn.Conversation
	subscribe := fmt.Sprintf("GET %s/events?after=%d", path, turn.After)
	events, _ = v.listen(v.request(subscribe, ""))
	v.check(v.request(subscribe, ""), 200, http.Header{"Content-Type": {"text/event-stream"}}, "")
	return path, events
}

func (v *tour) decisions() {
	v.Model.Add(modeltest.Use("shell.exec", modeltest.Args{"command": "echo up; tail -f /dev/null", "background": true}),
		modeltest.Use("user.ask", modeltest.Args{"question": "Which?"}), modeltest.Step{Text: "held", Hold: make(chan struct{})})
	path, events := v.begin("POST /v1/turns", `{"prompt":"serve it","attended":true}`)
	id := events.until(v.t, "approval_request").last().ID
	v.visit(200, "GET /v1/overview", "", "tail -f")
	v.visit(200, "POST "+path+"/approvals/"+id, `{"approve":true,"scope":"workspace"}`)
	v.visit(200, "POST "+path+"/questions/"+events.until(v.t, "question").last().ID, `{"content":"either"}`, "Which?")
	events.until(v.t, "delta")
	job := decoded[wire.Status](v.t, v.visit(200, "GET /v1/status", "", `"running":true`)).Jobs[0]
	v.visit(200, fmt.Sprint("DELETE /v1/jobs/", job.ID), "", "tail -f")
	v.visit(202, "POST /v1/turns", `{"prompt":"later","queue":true,"conversation":"`+job.Conversation+`"}`)
	v.visit(200, "DELETE "+path+"/queue", "", "later")
	v.visit(200, "POST "+path+"/cancel", "")
	v.visit(200, "GET /v1/grants", "", "tail")
}

func (v *tour) drafts() {
	v.Model.Add(edit, modeltest.Say("edited"), modeltest.Say("left it"), modeltest.Say("left that too"))
	path, events := v.begin("POST /v1/turns", `{"prompt":"change it"}`)
	events.until(v.t, "done")
	hunk := decoded[wire.Draft](v.t, v.visit(200, "GET "+path+"/draft", "")).Hunks[0].ID
	v.visit(200, "GET "+path+"/draft/file?path=cart.py", "", "return 0", "return 1")
	v.visit(200, "POST "+path+"/draft/verify", "", `"status":"failed"`)
	v.visit(400, "GET /v1/export?what=snapshot&paths=cart.py", "", "exported whole")
	patch, err := json.Marshal(decoded[wire.Document](v.t, v.visit(200, "GET /v1/export?what=patch", "")))
	Check(v.t, err)
	importPatch := func() string {
		return "/v1/conversations/" + decoded[wire.Draft](v.t, v.visit(200, "POST /v1/import", string(patch))).Conversation
	}
	v.visit(200, "POST "+importPatch()+"/draft/reject", `{"reason":"no"}`, "return 1")
	imported := importPatch()
	v.visit(200, "POST "+path+"/draft/accept", `{"hunks":["`+hunk+`"]}`)
	Contains(v.t, Read(v.t, v.Root, "cart.py"), "return 1")
	v.visit(200, "POST /v1/undo", "")
	Contains(v.t, Read(v.t, v.Root, "cart.py"), "return 0")
	v.visit(200, "POST /v1/redo", "")

	Write(v.t, v.Root, "cart.py", "def total():\n    return 2\n")
	v.visit(200, "POST /v1/check", "", `"status":"failed"`)
	_, events = v.begin("POST "+imported+"/draft/retry", "")
	events.until(v.t, "done")
	_, events = v.begin("POST /v1/fix", "")
	events.until(v.t, "done")
}

func TestTheDocListsEveryRoute(t *testing.T) {
	var documented, served []string
	for _, row := range regexp.MustCompile("(?m)^\\| (`[A-Z]+ /[^|]*)").FindAllStringSubmatch(Read(t, "../..", "docs/http.md"), -1) {
		documented = append(documented, strings.Split(strings.Trim(row[1], "` "), "`, `")...)
	}
	for _, route := range routes() {
		served = append(served, route.pattern)
	}
	slices.Sort(documented)
	slices.Sort(served)
	Equal(t, documented, served)
}
