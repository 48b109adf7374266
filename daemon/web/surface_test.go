package web

import (
	"fmt"
	"reflect"
	"regexp"
	"testing"

	. "jarvis/index/testkit"
)

// Fields of nested types are those of lsp/wire, which daemon/client lists.
func TestSurfaceOfRoutes(t *testing.T) {
	var offered []string
	for _, r := range routes() {
		offered = append(offered, fmt.Sprint(r.pattern, " ", r.status))
		for verb, body := range map[string]reflect.Type{" takes ": r.request, " gives ": r.response} {
			if body != nil && body.Kind() == reflect.Slice {
				verb, body = verb+"[].", body.Elem()
			}
			if body != nil && body.Kind() == reflect.Struct {
				for _, f := range fieldsOf(body) {
					offered = append(offered, r.pattern+verb+f.name)
				}
			}
		}
	}
	for name, handler := range new(chatSocket).handlers() {
		offered = append(offered, "GET /v1/chat/ws frame "+name)
		for _, f := range fieldsOf(handler.fields) {
			offered = append(offered, "GET /v1/chat/ws frame "+name+" takes "+f.name)
		}
	}
	for prefix, body := range map[string]reflect.Type{"GET /v1/chat/ws notice has ": reflect.TypeFor[notice](), "error has ": reflect.TypeFor[fault]()} {
		for _, f := range fieldsOf(body) {
			offered = append(offered, prefix+f.name)
		}
	}
	for _, source := range []struct{ file, pattern, line string }{
		{"chatsocket.go", `notice\{Type: "(\w+)"`, "GET /v1/chat/ws notice $1"},
		{"fault.go", `kind\{"(\w+)", http\.(\w+)`, "error $1 $2"},
		{"server.go", `mount\("(GET /ui/)"`, "$1"},
		{"sse.go", `"(Jarvis-\w+)"`, "header $1"},
	} {
		pattern := regexp.MustCompile(source.pattern)
		for _, found := range pattern.FindAllString(Read(t, ".", source.file), -1) {
			offered = append(offered, pattern.ReplaceAllString(found, source.line))
		}
	}
	Surface(t, "routes", offered)
}
