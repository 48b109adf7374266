// Tree-sitter runs only through this interface: in an arena, and under a guard.

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// arena.c

enum { CLASSES = 64 };

typedef struct {
  char *base;
  size_t size, used;
  size_t wanted; // more than size where address space is limited
  void *free[CLASSES];
} Arena;

// Where this thread's blocks come from. Without one, as when a query is compiled, it is the C heap.
extern _Thread_local Arena *current_arena;

void install_allocator(void);
// Forgets every block, and makes room for the tree of so many bytes of source.
void arena_reset(Arena *arena, size_t source_bytes);
void arena_unmap(Arena *arena);
void *reallocate(void *block, size_t size);

// guard.c

// Why a job was given up. The values are those of Go's Cause.
typedef enum { DONE, CRASHED, STALLED, EXHAUSTED } Outcome;

typedef struct {
  const void *language;
  const void *query;  // if set, the results are its Captures, and otherwise Nodes
  bool only_faults;   // leave out the Nodes with no error in them
  bool uses_heap;     // the grammar's scanner calls malloc
  uint64_t patience;  // in nanoseconds of the thread's CPU time
  uint64_t key;       // stands for the job in the ledger
  const char *ledger; // a file that gains a Record if the job is given up, or NULL

  // They stay valid until the arena is reset.
  void *results;
  uint32_t count;
  bool has_error;
} Job;

typedef struct { uint64_t key, outcome; } Record;

void install_guard(void);
Outcome run_guarded(Arena *arena, Job *job, const char *source, uint32_t length);
// Has a thread give its job up, if that has used its time.
void remind(pthread_t thread);
_Noreturn void give_up(Outcome outcome);

// tree.c

// Rows count from 0.
typedef struct { uint32_t start, end, row, end_row; } Extent;

typedef struct {
  Extent extent;
  uint16_t capture, pattern;
  uint32_t opens_match;
} Capture;

// Nodes are listed parents first.
typedef struct {
  Extent extent;
  const char *type, *field; // the grammar's own strings; field may be NULL
  uint32_t parent;          // a place in the list
  uint32_t next;            // the place after its last descendant
  bool named, leaf, missing, error;
} Node;

void read_tree(Job *job, const char *source, uint32_t length);
