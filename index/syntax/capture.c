// Parsing and querying a file in one call from Go.
//
// Through the binding, each capture costs several cgo calls and a cached node,
// and a third of parsing is malloc and free. Here a tree is built in an arena
// that is simply forgotten afterwards.

#include "capture.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

// The binding links tree-sitter in, but does not export its header.
typedef struct { uint32_t context[4]; const void *id, *tree; } Node;
typedef struct { uint32_t row, column; } Point;
typedef struct { Node node; uint32_t index; } Captured;
typedef struct { uint32_t id; uint16_t pattern, count; const Captured *captures; } Match;
void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const void *language);
void ts_parser_set_timeout_micros(void *parser, uint64_t micros);
void *ts_parser_parse_string(void *parser, const void *old_tree, const char *source, uint32_t length);
void ts_tree_delete(void *tree);
Node ts_tree_root_node(const void *tree);
uint32_t ts_node_start_byte(Node), ts_node_end_byte(Node);
bool ts_node_has_error(Node);
Point ts_node_start_point(Node), ts_node_end_point(Node);
void *ts_query_cursor_new(void);
void ts_query_cursor_delete(void *cursor);
void ts_query_cursor_exec(void *cursor, const void *query, Node node);
bool ts_query_cursor_next_match(void *cursor, Match *match);

enum {
  RESERVED = 512 << 20, // address space only; a 2 MiB file uses about a third of it
  RETAINED = 24 << 20,  // pages past this go back to the system after each file
  HEADER = 8,           // before each block: its class
  SMALL_CLASSES = 32,   // in steps of 8 bytes; larger blocks double
  CLASSES = 64,
};

struct Arena {
  char *base;
  size_t size, used;
  void *free[CLASSES];
  bool overflowed; // some of the tree is in the C heap
  Capture *captures;
};

// Set only during capture_all, which keeps its thread. Queries are compiled in the C heap.
static _Thread_local Arena *current;

static inline unsigned class_of(size_t size) {
  return size < SMALL_CLASSES * 8 ? (size + 7 + !size) / 8 : SMALL_CLASSES + (64u - __builtin_clzll(size - 1)) - 8;
}

static inline size_t capacity_of(unsigned class) {
  return class <= SMALL_CLASSES ? class * 8 : (size_t)256 << (class - SMALL_CLASSES);
}

static inline bool owns(const Arena *arena, const void *block) {
  return arena && (uintptr_t)block - (uintptr_t)arena->base < arena->size;
}

static void *checked(void *block) {
  if (!block) abort(); // as tree-sitter's own allocator does
  return block;
}

static void *allocate(size_t size) {
  Arena *arena = current;
  if (arena && size < arena->size) {
    unsigned class = class_of(size);
    char *block = arena->free[class];
    if (block) {
      arena->free[class] = *(void **)block;
      return block;
    }
    if (arena->used + HEADER + capacity_of(class) <= arena->size) {
      block = arena->base + arena->used + HEADER;
      arena->used += HEADER + capacity_of(class);
      block[-1] = class;
      return block;
    }
  }
  if (arena) arena->overflowed = true;
  return checked(malloc(size + !size));
}

static void release(void *block) {
  Arena *arena = current;
  if (!owns(arena, block)) {
    free(block);
    return;
  }
  unsigned class = ((char *)block)[-1];
  *(void **)block = arena->free[class];
  arena->free[class] = block;
}

static void *allocate_zeroed(size_t count, size_t size) { return memset(allocate(count * size), 0, count * size); }

static void *reallocate(void *block, size_t size) {
  if (!block) return allocate(size);
  if (!owns(current, block)) return checked(realloc(block, size + !size));
  size_t capacity = capacity_of(((char *)block)[-1]);
  if (size <= capacity) return block;
  void *grown = memcpy(allocate(size), block, capacity);
  release(block);
  return grown;
}

void install_allocator(void) { ts_set_allocator(allocate, allocate_zeroed, reallocate, release); }

static char *map(char *at, size_t size) {
  return mmap(at, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1, 0);
}

// Where address space is limited, the arena is empty and every block comes from the C heap.
Arena *arena_new(void) {
  Arena *arena = checked(calloc(1, sizeof(Arena)));
  arena->base = map(NULL, RESERVED);
  arena->size = arena->base == MAP_FAILED ? 0 : RESERVED;
  return arena;
}

static void arena_reset(Arena *arena) {
  if (!owns(arena, arena->captures)) free(arena->captures);
  if (arena->used > RETAINED) map(arena->base + RETAINED, RESERVED - RETAINED);
  *arena = (Arena){.base = arena->base, .size = arena->size};
}

void arena_delete(Arena *arena) {
  arena_reset(arena);
  if (arena->size) munmap(arena->base, arena->size);
  free(arena);
}

static uint64_t now_micros(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static int64_t run_query(Arena *arena, const void *query, const void *tree, uint64_t deadline) {
  void *cursor = ts_query_cursor_new();
  ts_query_cursor_exec(cursor, query, ts_tree_root_node(tree));
  int64_t count = 0, capacity = 0;
  for (Match match; ts_query_cursor_next_match(cursor, &match);) {
    if (match.id % 256 == 255 && now_micros() > deadline) {
      count = -1;
      break;
    }
    if (count + match.count > capacity) {
      capacity = 2 * (count + match.count) + 1024;
      arena->captures = reallocate(arena->captures, capacity * sizeof(Capture));
    }
    for (unsigned i = 0; i < match.count; i++) {
      Node node = match.captures[i].node;
      arena->captures[count++] = (Capture){
          ts_node_start_byte(node), ts_node_end_byte(node), ts_node_start_point(node).row, ts_node_end_point(node).row,
          match.captures[i].index, match.pattern, i == 0};
    }
  }
  ts_query_cursor_delete(cursor);
  return count;
}

int64_t capture_all(Arena *arena, const void *language, const void *query, const char *source,
                    uint32_t length, uint64_t timeout_micros, Capture **captures, bool *has_error) {
  uint64_t deadline = now_micros() + timeout_micros;
  arena_reset(arena);
  current = arena;
  // A parser is used once: after a time-out, its next tree would be wrong.
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, timeout_micros);
  void *tree = ts_parser_parse_string(parser, NULL, source, length);
  ts_parser_delete(parser); // a grammar's scanner may hold memory from the C heap
  int64_t count = tree ? run_query(arena, query, tree, deadline) : -1;
  *has_error = tree && ts_node_has_error(ts_tree_root_node(tree));
  if (tree && arena->overflowed) ts_tree_delete(tree);
  current = NULL;
  *captures = arena->captures;
  return count;
}
