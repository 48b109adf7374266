package syntax

// #include "capture.h"
import "C"

import (
	"errors"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// Ordinary files parse at megabytes a second. One that takes this long has stalled the grammar.
const parseTimeout = 10 * time.Second

// ErrStalled is returned for a file that the grammar cannot get through.
var ErrStalled = errors.New("parsing it took too long")

// A capture has the layout of C.Capture.
type capture struct {
	span
	row, endRow uint32
	index       uint16
	pattern     uint16
	opensMatch  uint32
}

// A span is a range of bytes. The zero span stands for none.
type span struct{ start, end uint32 }

func (s span) holds(offset uint32) bool { return s.start <= offset && offset < s.end }

func init() { C.install_allocator() }

var arenas struct {
	sync.Mutex
	idle []*C.Arena
}

// ReleaseMemory gives back what parsing keeps for the next file.
func ReleaseMemory() {
	arenas.Lock()
	defer arenas.Unlock()
	for _, arena := range arenas.idle {
		C.arena_delete(arena)
	}
	arenas.idle = nil
}

// captureAll parses source and passes the query's captures to use, which must not keep them.
func captureAll(grammar *sitter.Language, query *sitter.Query, source []byte, use func(captures []capture, hasError bool)) error {
	var arena *C.Arena
	arenas.Lock()
	if last := len(arenas.idle) - 1; last >= 0 {
		arena, arenas.idle = arenas.idle[last], arenas.idle[:last]
	} else {
		arena = C.arena_new()
	}
	arenas.Unlock()
	defer func() {
		arenas.Lock()
		defer arenas.Unlock()
		arenas.idle = append(arenas.idle, arena)
	}()

	var captures *C.Capture
	var hasError C.bool
	count := C.capture_all(arena, handle(grammar), handle(query), (*C.char)(unsafe.Pointer(unsafe.SliceData(source))),
		C.uint32_t(len(source)), C.uint64_t(parseTimeout.Microseconds()), &captures, &hasError) //nolint:gocritic // about code that cgo generates
	if count < 0 {
		return ErrStalled
	}
	use(unsafe.Slice((*capture)(unsafe.Pointer(captures)), count), bool(hasError))
	return nil
}

// handle returns the C object behind one of the binding's, which is its first field.
func handle[T sitter.Language | sitter.Query](wrapper *T) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(wrapper))
}
