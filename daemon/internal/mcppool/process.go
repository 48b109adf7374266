package mcppool

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"jarvis/agent/shadow"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

const (
	maxLineBytes = 16 << 20
	maxRubbish   = 1000 // lines in a row
	maxUnread    = 256  // messages
	maxLastWords = 300
	maxKept      = 8 << 10     // of standard error: more than is shown, since a key that is cut cannot be found and hidden
	exitTime     = time.Second // that a server gets to end by itself
)

// A process is a server on standard input and output. Nothing that it starts outlives it, or the daemon.
type process struct {
	run       *shadow.Run
	input     *os.File
	output    *io.PipeReader
	lastWords atomic.Pointer[string] // the end of its standard error
	redact    func(string) string
	garbled   atomic.Pointer[error]
}

func startProcess(server wire.MCPServer, dir string, environ []string, redact func(string) string, note func(error)) (*process, sdk.Transport, error) {
	command := "exec"
	for _, word := range append([]string{server.Command}, server.Args...) {
		command += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'" // syntax.Quote has no POSIX form for a line's end
	}
	theirs, input, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer theirs.Close() //nolint:errcheck // the process has its own
	output, printed := io.Pipe()
	p := &process{input: input, output: output, redact: redact}
	p.lastWords.Store(new(""))
	p.run, err = shadow.Serve(command, dir, environ, theirs, func(stream string, piece []byte) {
		if stream == "stdout" {
			_, _ = printed.Write(piece) // once nobody reads, it is dropped
		} else {
			said := *p.lastWords.Load() + text.WithoutColour(string(piece))
			p.lastWords.Store(new(said[max(len(said)-maxKept, 0):]))
		}
	})
	if err != nil {
		return nil, nil, errors.Join(err, input.Close())
	}
	messages, sifted := io.Pipe()
	go func() {
		<-p.run.Done()
		_ = printed.Close()
	}()
	go func() {
		if err := p.sift(sifted, note); err != nil {
			p.garbled.Store(&err)
		}
		_, _ = output.Close(), sifted.Close()
	}()
	return p, &sdk.IOTransport{Reader: messages, Writer: p.queue(), MaxLineLength: -1}, nil
}

// An outbox takes messages without waiting for the server to read them. The library's writes heed neither a time limit nor a cancel.
type outbox struct {
	io.Closer
	messages chan []byte
}

func (o outbox) Write(message []byte) (int, error) {
	select {
	case o.messages <- bytes.Clone(message):
		return len(message), nil
	default:
		return 0, errors.New("it does not read what it is sent")
	}
}

func (p *process) queue() outbox {
	o := outbox{p.input, make(chan []byte, maxUnread)}
	go func() {
		for {
			select {
			case message := <-o.messages:
				_, _ = p.input.Write(message) // a server that has gone shows as the end of its output
			case <-p.run.Done():
				return
			}
		}
	}()
	return o
}

// sift passes on the lines that are messages. Many servers also log to standard output, and the library would hang up at the first such line.
func (p *process) sift(messages io.Writer, note func(error)) error {
	lines, rubbish, noted := bufio.NewScanner(p.output), 0, false
	for lines.Buffer(nil, maxLineBytes); lines.Scan(); {
		line := bytes.TrimSpace(lines.Bytes())
		if _, err := jsonrpc.DecodeMessage(line); err == nil && json.Valid(line) { // the library reads only the first value
			if _, err := fmt.Fprintf(messages, "%s\n", line); err != nil {
				return nil
			}
			rubbish = 0
			continue
		}
		fault := func() error {
			return fmt.Errorf("it prints what is not MCP, such as %q", text.Abridge(p.redact(string(line)), 80))
		}
		if rubbish++; rubbish == maxRubbish {
			return fmt.Errorf("%w; check that its command starts a server on standard input and output", fault())
		} else if !noted && len(line) > 0 {
			note(fault())
			noted = true
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("it sent a message of over %d MiB; ask it for less", maxLineBytes>>20)
	}
	return nil
}

func (p *process) hasExited() bool {
	select {
	case <-p.run.Done():
		return true
	default:
		return false
	}
}

// explain returns the failure itself if the process is well, as far as can be told.
func (p *process) explain(failure error) error {
	if garbled := p.garbled.Load(); garbled != nil {
		return *garbled
	}
	select {
	case <-p.run.Done():
	case <-time.After(exitTime / 4): // a broken pipe shows before the exit does
		return failure
	}
	code, err := p.run.Wait()
	if err != nil {
		return err
	}
	said := strings.Join(strings.Fields(p.redact(*p.lastWords.Load())), " ")
	said = strings.ToValidUTF8(said[max(len(said)-maxLastWords, 0):], "")
	exit := strings.TrimSuffix(fmt.Sprintf("it exited with code %d: %s", code, said), ": ")
	if code == 0 { // as it does when the library hangs up on it, for a reason of its own
		return fmt.Errorf("%w; %s", failure, exit)
	}
	return errors.New(exit)
}

func (p *process) stop() {
	_, _ = p.input.Close(), p.output.Close()
	select {
	case <-p.run.Done():
	case <-time.After(exitTime):
		p.run.Stop()
	}
}
