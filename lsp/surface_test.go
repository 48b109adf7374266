package lsp

import (
	"reflect"
	"strings"
	"testing"

	"jarvis/index/testkit"
)

// The other commands take the types of lsp/wire, which daemon/client lists.
func TestSurfaceOfLSP(t *testing.T) {
	var offered []string
	for name := range handlers {
		offered = append(offered, "serves "+name)
	}
	for name := range commands {
		offered = append(offered, "command "+name)
	}
	for field := range reflect.TypeFor[askArguments]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		offered = append(offered, "command jarvis.ask "+name)
	}
	testkit.Surface(t, "lsp", offered)
}
