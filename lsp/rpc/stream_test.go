package rpc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"go.lsp.dev/jsonrpc2"

	. "jarvis/index/testkit"
)

func framed(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

const ping = `{"jsonrpc":"2.0","method":"ping"}`

// readAll returns how many messages were read, what was answered, and what ended the reading.
func readAll(t *testing.T, in io.Reader) (int, string, error) {
	var answers bytes.Buffer
	stream := NewStream(struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), &answers}, 1<<10)
	for n := 0; ; n++ {
		message, _, err := stream.Read(t.Context())
		if err != nil {
			return n, answers.String(), err
		}
		_, err = jsonrpc2.EncodeMessage(message)
		Check(t, err)
	}
}

func TestAWrongMessageInAWholeFrameCostsOnlyItself(t *testing.T) {
	n, answers, err := readAll(t, strings.NewReader(framed(`{"id":1,"method":"a"}`)+framed("["+ping+"]")+"content-type: x\ncontent-length:33\n\n"+ping))
	Equal(t, n, 1)
	Equal(t, strings.Count(answers, "-32600"), 2)
	Equal(t, errors.Is(err, io.EOF), true)
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestABrokenFrameIsRefusedBeforeMemoryIsTakenForIt(t *testing.T) {
	for start, cause := range map[string]string{
		"Content-Length: 1000000000\r\n\r\n":              "[limits].frame_bytes",
		"Content-Length: 99999999999999999999999\r\n\r\n": "expected a Content-Length",
		"Content-Length: -1\r\n\r\n":                      "expected a Content-Length",
		"Content-Length: 9\r\n\r\n":                       "not one JSON object",
		"X: ":                                             "expected a Content-Length",
		"\r\n":                                            "expected a Content-Length",
		ping + "\n":                                       "expected a Content-Length",
		strings.Repeat("X: y\r\n", 100):                   "does not end",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		n, answers, err := readAll(t, io.MultiReader(strings.NewReader(framed(ping)+start), endless('x')))
		runtime.ReadMemStats(&after)
		Equal(t, n, 1)
		Equal(t, errors.Is(err, ErrBroken), true)
		Contains(t, answers, "-32700", cause)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<20 {
			t.Errorf("%q took %d bytes", start, taken)
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add(framed(ping) + framed(`{"jsonrpc":"2.0","id":"a","error":{"code":1,"message":""}}`))
	f.Add(framed("[]") + "Content-Length: 2000\r\n\r\n")
	f.Fuzz(func(t *testing.T, input string) {
		n, answers, _ := readAll(t, strings.NewReader(input))
		inPieces, sameAnswers, _ := readAll(t, iotest.OneByteReader(strings.NewReader(input)))
		Equal(t, inPieces, n)
		Equal(t, sameAnswers, answers)
	})
}
