package syntax

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/cespare/xxhash/v2"
)

// A Cause says why a source is set aside instead of parsed. The zero Cause is none.
type Cause uint8

// The causes. The first three are also C's Outcome.
const (
	Crashed Cause = iota + 1
	Stalled
	Exhausted
	BareReturns
)

func (c Cause) String() string {
	return map[Cause]string{
		Crashed:     "it crashes the parser",
		Stalled:     "it stalls the parser",
		Exhausted:   "parsing it takes too much memory",
		BareReturns: "its lines end in a bare CR instead of LF or CRLF",
	}[c]
}

// SetAside returns why Parse is known to refuse a source, or 0. It does not parse.
func (l *Language) SetAside(source []byte) Cause {
	// Git, search and edits all take such a file for one line, and many grammars do not.
	if returns := bytes.Count(source, []byte("\r")); returns > 1 && returns > 2*bytes.Count(source, []byte("\n")) {
		return BareReturns
	}
	return ledger.causeOf(l.keyOf("facts", source))
}

// keyOf goes by content, so that a source is known again on disk, in a buffer and in a draft.
func (l *Language) keyOf(purpose string, source []byte) uint64 {
	return xxhash.Sum64String(purpose+" "+l.Name) ^ xxhash.Sum64(source)
}

// The ledger holds the jobs that were given up. There is one for the process, as there is one handler of crashes.
var ledger = causes{byKey: map[uint64]Cause{}}

type causes struct {
	mu    sync.Mutex
	byKey map[uint64]Cause
	file  *byte // its name, as C reads it
}

const (
	recordSize = 16   // C's Record
	maxRecords = 4096 // older sources are tried again
)

// KeepLedger makes what is set aside last from one process to the next, in a file: the build's name, then
// C's Records. Another build's are dropped. If the file cannot be written, each process finds out for itself.
func KeepLedger(file, build string) {
	header := []byte(build + "\n")
	stored, _ := os.ReadFile(file)
	records, ours := bytes.CutPrefix(stored, header)
	if !ours {
		records = nil
	}
	end := len(records) - len(records)%recordSize // a full disk may have cut the last short
	records = records[max(end-maxRecords*recordSize, 0):end]
	if kept := slices.Concat(header, records); !bytes.Equal(kept, stored) {
		_ = os.MkdirAll(filepath.Dir(file), 0o700)
		_ = os.WriteFile(file, kept, 0o600)
	}
	for ; len(records) > 0; records = records[recordSize:] {
		if outcome := binary.NativeEndian.Uint64(records[8:]); outcome != 0 && outcome <= uint64(Exhausted) {
			ledger.add(binary.NativeEndian.Uint64(records), Cause(outcome))
		}
	}
	ledger.mu.Lock()
	defer ledger.mu.Unlock()
	ledger.file, _ = syscall.BytePtrFromString(file) // a name with a NUL could not be read either
}

func (c *causes) add(key uint64, cause Cause) Cause {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byKey[key] = cause
	return cause
}

func (c *causes) causeOf(key uint64) Cause {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byKey[key]
}

func (c *causes) fileName() *byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.file
}
