package mcppool

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	. "jarvis/index/testkit"
)

// Whatever else a server prints, the library gets its messages and nothing more.
func FuzzSift(f *testing.F) {
	const message = `{"jsonrpc":"2.0","id":1,"result":{}}`
	f.Add("Listening…\r\n{\"level\":\"info\"}\n\n " + message + "\r")
	f.Add(message + " and more")
	f.Fuzz(func(t *testing.T, noise string) {
		if strings.Count(noise, "\n") >= maxRubbish-1 {
			t.Skip("that ends the server")
		}
		output, printed := io.Pipe()
		go func() { _, _ = io.WriteString(printed, noise+"\n"+message); _ = printed.Close() }()
		var passed strings.Builder
		Check(t, (&process{output: output, redact: strings.Clone}).sift(&passed, func(error) {}))
		Equal(t, strings.HasSuffix(passed.String(), message+"\n"), true)
		for line := range strings.Lines(passed.String()) {
			_, err := jsonrpc.DecodeMessage([]byte(line))
			Check(t, err)
			Equal(t, json.Valid([]byte(line)), true)
		}
	})
}

// Any schema becomes a plain object's, which is then left as it is.
func FuzzObjectSchema(f *testing.F) {
	f.Add(`{"$schema":"x","anyOf":[{"properties":{"a":{}}},1],"properties":{"b":{"type":"string"}},"required":["b"]}`)
	f.Add(`true`)
	f.Fuzz(func(t *testing.T, written string) {
		var given any
		if json.Unmarshal([]byte(written), &given) != nil {
			t.Skip("the library refuses it")
		}
		var got map[string]any
		Check(t, json.Unmarshal([]byte(objectSchema(given)), &got))
		Equal(t, []any{got["type"], got["anyOf"], got["oneOf"], got["allOf"], propertiesOf(got) != nil}, []any{"object", nil, nil, nil, true})
		for name, property := range propertiesOf(given) {
			Equal(t, propertiesOf(got)[name], property)
		}
		Equal(t, objectSchema(got), objectSchema(given))
	})
}
