package acp

import (
	"bytes"
	"io"
	"sync/atomic"
)

// The library hangs up at a line this long, and does not say why.
const maxLineBytes = 10 << 20

// An input waits until it is open: the library reads as soon as it is made, before a handler could have the connection.
type input struct {
	io.Reader
	open      chan struct{}
	lineBytes atomic.Int64 // since the last line's end
}

func (in *input) Read(p []byte) (int, error) {
	<-in.open
	n, err := in.Reader.Read(p)
	end := bytes.LastIndexByte(p[:n], '\n')
	if end >= 0 {
		in.lineBytes.Store(0)
	}
	in.lineBytes.Add(int64(n - end - 1))
	return n, err
}
