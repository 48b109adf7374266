package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"jarvis/index/text"
)

// After so long, a silent standard input is remarked on.
const stdinPatience = 2 * time.Second

// readPrompt returns the given prompt, then what is piped in. Either may be empty.
func (a *app) readPrompt(ctx context.Context, given string) (string, error) {
	if strings.TrimSpace(given) == "" {
		given = ""
	}
	if isTerminal(os.Stdin) {
		return given, nil
	}
	piped, err := a.readStdin(ctx, given != "")
	if err != nil {
		return "", err
	} else if len(piped) > maxPromptBytes {
		return "", errors.New("the prompt is over 16 MiB; save it in the workspace, and name the file instead")
	}
	more := strings.TrimSpace(strings.ReplaceAll(string(text.Decode(piped)), "\r\n", "\n"))
	if given == "" || more == "" {
		return given + more, nil
	}
	return given + "\n\n" + more, nil
}

// readStdin waits for the end of a pipe, since `make test | jarvis run …` may be silent for minutes.
// A socket is what ssh or a parent program leaves open by chance, so a silent one is left if it is optional.
func (a *app) readStdin(ctx context.Context, optional bool) ([]byte, error) {
	info, err := os.Stdin.Stat()
	if err != nil {
		return nil, err
	}
	var piped []byte
	began, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		input := bufio.NewReader(os.Stdin)
		_, _ = input.Peek(1) // ReadAll reports a failure
		close(began)
		var err error
		piped, err = io.ReadAll(io.LimitReader(input, maxPromptBytes+1))
		ended <- err
	}()
	leaves := optional && info.Mode()&fs.ModeSocket != 0
	for patience := time.After(stdinPatience); ; {
		select {
		case <-began:
			began, leaves = nil, false
		case err := <-ended:
			if optional && len(piped) == 0 { // nohup leaves one that cannot be read
				return nil, nil
			}
			return piped, err
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-patience:
			if leaves {
				a.note("nothing came on standard input, so the prompt goes alone; add </dev/null to skip this wait")
				return nil, nil
			}
			a.note("waiting for standard input to end, since it is part of the prompt; add </dev/null if it is not")
		}
	}
}

// interruptible gives up on a read of standard input, which itself cannot be interrupted, when ctx ends.
func interruptible[T any](ctx context.Context, read func() (T, error)) (none T, err error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case err := <-done:
		return value, err
	}
}

// readLine reads no further than its line, since the key may follow.
func readLine() (string, error) {
	var line []byte
	for next := make([]byte, 1); ; line = append(line, next[0]) {
		if _, err := io.ReadFull(os.Stdin, next); err != nil || next[0] == '\n' {
			return string(line), err
		}
	}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
