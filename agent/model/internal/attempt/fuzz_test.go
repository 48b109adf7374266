package attempt

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"jarvis/index/testkit"
)

// How the network divides a stream makes no difference.
func FuzzFrames(f *testing.F) {
	f.Add("\ufeffdata: {}\r\n\r\n: waiting\n\nevent: x\ndata: [1,\ndata: 2]\n\ndata: [DONE]\n\ndata: late\n\n")
	f.Add("{}\r\n\n{\"done\":true}")
	f.Fuzz(func(t *testing.T, stream string) {
		for _, read := range []func(io.Reader) Frames{Events, Lines} {
			gather := func(from io.Reader) (all []string) {
				for frame, err := range read(from) {
					if err != nil {
						return append(all, err.Error())
					} else if !IsBlank(string(frame)) {
						all = append(all, string(frame))
					}
				}
				return all
			}
			testkit.Equal(t, gather(iotest.OneByteReader(strings.NewReader(stream))), gather(strings.NewReader(stream)))
		}
	})
}

// A message comes out of each service's envelope as it went in, and no number in it can make a wait or a window negative.
func FuzzRefusal(f *testing.F) {
	f.Add("maximum context length is 8192", "3")
	f.Add("prompt is too long: 9 tokens > 99999999999999999999", "Wed, 21 Oct 2015 07:28:00 GMT")
	f.Fuzz(func(t *testing.T, message, retryAfter string) {
		if len(message) < 3 || !utf8.ValidString(message) {
			t.Skip("no service sends it")
		}
		quoted, _ := json.Marshal(message)
		for _, form := range []string{`{"error":{"message":@}}`, `[{"error":{"code":429,"message":@}}]`, `{"error":@}`, `{"type":"error","message":@}`, `{"response":{"error":{"message":@}}}`} {
			r, declared := refusalIn([]byte(strings.Replace(form, "@", string(quoted), 1)))
			r.header = http.Header{"Retry-After": {retryAfter}}
			testkit.Equal(t, []any{declared, r.message, r.wait() >= 0, r.window() >= 0}, []any{true, message, true, true})
		}
	})
}
