package attempt

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"

	sse "github.com/tmaxmax/go-sse"
)

// One frame may hold a whole reply.
const maxFrame = 16 << 20

// Frames are the JSON values of a stream.
type Frames = iter.Seq2[[]byte, error]

// Events reads server-sent events.
func Events(body io.Reader) Frames {
	return func(yield func([]byte, error) bool) {
		for e, err := range sse.Read(body, &sse.ReadConfig{MaxEventSize: maxFrame}) {
			if e.Data == "[DONE]" || !yield([]byte(e.Data), err) {
				return
			}
		}
	}
}

// Lines reads one value from each line.
func Lines(body io.Reader) Frames {
	return func(yield func([]byte, error) bool) {
		lines := bufio.NewScanner(body)
		lines.Buffer(nil, maxFrame)
		for lines.Scan() {
			if !yield(lines.Bytes(), nil) {
				return
			}
		}
		yield(nil, lines.Err())
	}
}

// Read hands each frame to take, until take says that it was the last, or a frame holds an error.
func Read[F any](a *Attempt, frames Frames, take func(F) (last bool)) error {
	for data, err := range frames {
		if err != nil {
			return err
		}
		if len(bytes.TrimSpace(data)) == 0 {
			continue
		}
		var frame F
		// A field of an unforeseen type is skipped, as an unknown one is.
		if malformed, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &frame)); ok {
			return malformed
		}
		a.response.frames++
		last := take(frame) // first, since usage may come with an error
		if refused, ok := refusalIn(data); ok {
			return refused
		} else if last {
			break
		}
	}
	return nil
}
