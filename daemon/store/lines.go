package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// A lineFile holds one JSON value on each line, and grows only at its end.
type lineFile struct {
	path    string
	end     int64 // of the lines that count; what follows was left by a write that failed
	unended bool  // the last of them has no line break
}

// readLines gives each value to accept, until it returns false. A last line that was cut short does not count.
func readLines[T any](path string, accept func(T) bool) (lineFile, error) {
	f := lineFile{path: path}
	content, err := os.ReadFile(path)
	if err != nil {
		return f, err
	}
	text := bytes.TrimPrefix(content, []byte("\ufeff"))
	offset, number := len(content)-len(text), 0
	for line := range bytes.Lines(text) {
		offset, number = offset+len(line), number+1
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		unended := line[len(line)-1] != '\n'
		if unended && !json.Valid(line) {
			break
		}
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			return f, damaged(path, fmt.Errorf("line %d: %w", number, err))
		}
		if !accept(value) {
			break
		}
		f.end, f.unended = int64(offset), unended
	}
	return f, nil
}

func damaged(path string, cause error) error {
	return verdict{fmt.Errorf("%s is damaged (%w); mend it, or restore it from a backup", path, cause)}
}

// with writes values after the lines that count, flushes them to the disk, and returns the file in which they count too.
func (f lineFile) with(values ...any) (lineFile, error) {
	var text bytes.Buffer
	if f.unended {
		text.WriteByte('\n')
	}
	for _, value := range values {
		if err := json.NewEncoder(&text).Encode(value); err != nil {
			return f, err
		}
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return f, err
	}
	defer file.Close() //nolint:errcheck // Sync has it
	if err := f.cut(file); err != nil {
		return f, err
	}
	if _, err = file.Write(text.Bytes()); err == nil {
		err = file.Sync()
	}
	if err != nil {
		return f, errors.Join(err, f.cut(file)) // a whole line may be there, and the next start would count it
	}
	return lineFile{path: f.path, end: f.end + int64(text.Len())}, nil
}

// cut removes what follows the lines that count.
func (f lineFile) cut(file *os.File) error {
	info, err := file.Stat()
	switch {
	case err != nil || info.Size() == f.end:
		return err
	case info.Size() < f.end:
		return damaged(f.path, errors.New("another program has shortened it"))
	}
	return file.Truncate(f.end)
}
