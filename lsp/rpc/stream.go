package rpc

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.lsp.dev/jsonrpc2"
)

// DefaultFrameBytes is the most bytes in a frame, unless [limits].frame_bytes says otherwise.
const DefaultFrameBytes = 64 << 20

// LSP has two header fields. A line is bounded by the reader's buffer.
const maxHeaderLines = 16

// ErrBroken marks a frame after which the next cannot be found.
var ErrBroken = errors.New("a broken frame")

// A Stream implements jsonrpc2.Stream. It reads frames itself, since the library would
// allocate whatever a header asks for, and hang up on a whole frame that holds a wrong message.
type Stream struct {
	jsonrpc2.Stream // writes, and closes
	// Limit is the most bytes in a frame that is read. Only the reader may change it.
	Limit int

	in *bufio.Reader
}

// NewStream reads frames of up to limit bytes.
func NewStream(conn io.ReadWriteCloser, limit int) *Stream {
	return &Stream{Stream: jsonrpc2.NewHeaderStream(conn), Limit: limit, in: bufio.NewReader(conn)}
}

// Read returns the next message. It answers what is JSON but no message, and reads on.
// It answers a broken frame too, so that the sender learns why it is cut off.
func (s *Stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		var message jsonrpc2.Message
		body, err := s.next()
		if err == nil {
			message, err = jsonrpc2.DecodeMessage(body)
		}
		if errors.Is(err, jsonrpc2.ErrParse) {
			err = fmt.Errorf("%w: its %d bytes are not one JSON object; check its Content-Length", ErrBroken, len(body))
		}
		switch {
		case errors.Is(err, ErrBroken):
			s.refuse(ctx, jsonrpc2.ParseError, err.Error())
		case err != nil && body != nil:
			s.refuse(ctx, jsonrpc2.InvalidRequest, "not a JSON-RPC 2.0 request or response; send one message in each frame")
			continue
		}
		return message, int64(len(body)), err
	}
}

func (s *Stream) refuse(ctx context.Context, code jsonrpc2.Code, message string) {
	_, _ = s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, jsonrpc2.NewError(code, message))) // the sender may be gone
}

func (s *Stream) next() ([]byte, error) {
	length, err := s.header()
	if err != nil {
		return nil, err
	} else if length > uint64(s.Limit) {
		return nil, fmt.Errorf("%w: %s", ErrBroken, tooLarge(length, s.Limit))
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return nil, err
	}
	return body, nil
}

func (s *Stream) header() (length uint64, err error) {
	for range maxHeaderLines {
		line, err := s.in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
		field := strings.TrimSpace(string(line))
		if field == "" && length > 0 && err == nil {
			return length, nil
		}
		name, value, named := strings.Cut(field, ":")
		if err == nil && strings.EqualFold(name, "Content-Length") {
			length, err = strconv.ParseUint(strings.TrimSpace(value), 10, 64)
		}
		if err != nil || !named || strings.HasPrefix(name, "{") {
			return 0, fmt.Errorf("%w: expected a Content-Length header, but found %.40q", ErrBroken, cmp.Or(field, "\n"))
		}
	}
	return 0, fmt.Errorf("%w: its header does not end", ErrBroken)
}

func tooLarge(length uint64, limit int) string {
	return fmt.Sprintf("a message of %d bytes is over the limit of %d; send less, or raise [limits].frame_bytes and run `jarvis stop`", length, limit)
}
