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
	for _, frame := range regexp.MustCompile(`"(\w+)": frameOf`).FindAllStringSubmatch(Read(t, ".", "chatsocket.go"), -1) {
		offered = append(offered, "GET /v1/chat/ws frame "+frame[1])
	}
	Surface(t, "routes", offered)
}
