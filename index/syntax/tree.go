package syntax

// #include "tree.h"
// void tree_sitter_lua_external_scanner_deserialize(void *scanner, const char *state, unsigned length);
import "C"

import (
	"runtime"
	"slices"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// A span is a range of bytes. The zero span stands for none.
type span struct{ start, end uint32 }

func (s span) holds(offset uint32) bool { return s.start <= offset && offset < s.end }

// A capture has the layout of C.Capture.
type capture struct {
	span
	row, endRow uint32
	index       uint16
	pattern     uint16
	opensMatch  uint32
}

// A node has the layout of C.Node.
type node struct {
	span
	row, endRow         uint32
	kindName, fieldName *C.char
	parent, next        uint32
	named, leaf         bool
	missing, error      bool
}

func (n *node) kind() string  { return C.GoString(n.kindName) }
func (n *node) field() string { return C.GoString(n.fieldName) }

// A job is one run of a grammar over a source.
type job struct {
	language   *Language
	source     []byte
	key        uint64        // see keyOf
	patience   time.Duration // of CPU time
	query      *sitter.Query // if it is set the results are captures, and otherwise nodes
	onlyFaults bool          // leave out the nodes with no error in them
}

func init() { C.install_allocator() }

var installGuard = sync.OnceFunc(func() { C.install_guard() })

// Lua's scanner keeps its state in C globals.
var luaScanner sync.Mutex

// run passes a job's results to use, which must not keep them. If the job is given up, it says why.
func run[Result capture | node](j job, use func(results []Result, hasError bool)) Cause {
	if cause := ledger.causeOf(j.key); cause != 0 {
		return cause
	}
	installGuard()
	arena := takeArena()
	defer returnArena(arena)
	work := C.Job{
		language: handle(j.language.grammar()), only_faults: C.bool(j.onlyFaults), uses_heap: C.bool(j.language.usesHeap),
		patience: C.uint64_t(j.patience), key: C.uint64_t(j.key),
	}
	if j.query != nil {
		work.query = handle(j.query)
	}
	if file := ledger.fileName(); file != nil {
		var pinned runtime.Pinner
		defer pinned.Unpin()
		pinned.Pin(file)
		work.ledger = (*C.char)(unsafe.Pointer(file))
	}
	if j.language.Name == "lua" {
		luaScanner.Lock()
		defer luaScanner.Unlock()
		// Otherwise it would begin inside the string that the last source left open.
		C.tree_sitter_lua_external_scanner_deserialize(nil, &new([2]C.char)[0], 2)
	}
	stop := remindEvery(j.patience / 4)
	cause := Cause(C.run_guarded(arena, &work, (*C.char)(unsafe.Pointer(unsafe.SliceData(j.source))), C.uint32_t(len(j.source)))) //nolint:gocritic // about code that cgo generates
	stop()
	if cause != 0 {
		return ledger.add(j.key, cause)
	}
	use(unsafe.Slice((*Result)(work.results), work.count), bool(work.has_error))
	return 0
}

// walk visits the nodes of a source's tree, parents first. A source that is set aside has none.
func walk(j job, visit func(n, parent *node) (enter bool)) {
	j.source = append(slices.Clip(j.source), '\n') // some grammars need the last line ended
	run(j, func(nodes []node, _ bool) {
		for i := 0; i < len(nodes); i++ {
			if n := &nodes[i]; !visit(n, &nodes[n.parent]) {
				i = int(n.next) - 1
			}
		}
	})
}

// remindEvery has the calling thread check its job's time, until stop is called.
// Tree-sitter's own limit does not reach a loop in a scanner, or in a query.
func remindEvery(interval time.Duration) (stop func()) {
	runtime.LockOSThread()
	var mu sync.Mutex // held while the thread is signalled, so that it cannot have ended
	var timer *time.Timer
	thread := C.pthread_self()
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(interval, func() {
		mu.Lock()
		defer mu.Unlock()
		if timer != nil {
			C.remind(thread)
			timer.Reset(interval)
		}
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		timer.Stop()
		timer = nil
		runtime.UnlockOSThread()
	}
}

var arenas struct {
	sync.Mutex
	idle []*C.Arena
}

func takeArena() (arena *C.Arena) {
	arenas.Lock()
	defer arenas.Unlock()
	last := len(arenas.idle) - 1
	if last < 0 {
		return new(C.Arena)
	}
	arena, arenas.idle = arenas.idle[last], arenas.idle[:last]
	return arena
}

func returnArena(arena *C.Arena) {
	arenas.Lock()
	defer arenas.Unlock()
	arenas.idle = append(arenas.idle, arena)
}

// ReleaseMemory gives back what parsing keeps for the next file.
func ReleaseMemory() {
	arenas.Lock()
	defer arenas.Unlock()
	for _, arena := range arenas.idle {
		C.arena_unmap(arena)
	}
	arenas.idle = nil
}

// handle returns the C object behind one of the binding's, which is its first field.
func handle[T sitter.Language | sitter.Query](wrapper *T) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(wrapper))
}
