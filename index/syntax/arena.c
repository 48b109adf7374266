// Tree-sitter's allocator. A third of parsing is malloc and free, so a tree is
// built in an arena that is simply forgotten afterwards. That also bounds its
// memory, and lets a parse be abandoned at any point.

#include "tree.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

enum {
  RESERVED = 512 << 20, // address space only; a dense 2 MiB file uses about a third of it
  PER_BYTE = 256,       // of a source that is larger than that
  RETAINED = 24 << 20,  // pages past this go back to the system after each file
  HEADER = 8,           // before each block: its class
  SMALL_CLASSES = 32,   // in steps of 8 bytes; larger blocks double
};

_Thread_local Arena *current_arena;

static inline unsigned class_of(size_t size) {
  return size < SMALL_CLASSES * 8 ? (size + 7 + !size) / 8 : SMALL_CLASSES + (64u - __builtin_clzll(size - 1)) - 8;
}

static inline size_t capacity_of(unsigned class) {
  return class <= SMALL_CLASSES ? class * 8 : (size_t)256 << (class - SMALL_CLASSES);
}

static void *checked(void *block) {
  if (!block) abort(); // as tree-sitter's own allocator does
  return block;
}

static void *allocate(size_t size) {
  Arena *arena = current_arena;
  if (!arena) return checked(malloc(size + !size));
  if (size >= arena->size) give_up(EXHAUSTED);
  unsigned class = class_of(size);
  char *block = arena->free[class];
  if (block) {
    arena->free[class] = *(void **)block;
    return block;
  }
  if (arena->used + HEADER + capacity_of(class) > arena->size) give_up(EXHAUSTED);
  block = arena->base + arena->used + HEADER;
  arena->used += HEADER + capacity_of(class);
  block[-1] = class;
  return block;
}

// A scanner that has overrun a buffer may pass anything for a block.
static inline unsigned class_at(const Arena *arena, const char *block) {
  if ((uintptr_t)block - (uintptr_t)arena->base >= arena->used || (unsigned char)block[-1] >= CLASSES) give_up(CRASHED);
  return block[-1];
}

static void release(void *block) {
  Arena *arena = current_arena;
  if (!arena) {
    free(block);
  } else if (block) {
    unsigned class = class_at(arena, block);
    *(void **)block = arena->free[class];
    arena->free[class] = block;
  }
}

static void *allocate_zeroed(size_t count, size_t size) { return memset(allocate(count * size), 0, count * size); }

void *reallocate(void *block, size_t size) {
  if (!block) return allocate(size);
  if (!current_arena) return checked(realloc(block, size + !size));
  size_t capacity = capacity_of(class_at(current_arena, block));
  if (size <= capacity) return block;
  void *grown = memcpy(allocate(size), block, capacity);
  release(block);
  return grown;
}

void install_allocator(void) { ts_set_allocator(allocate, allocate_zeroed, reallocate, release); }

static char *map(char *at, size_t size) {
  return mmap(at, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1, 0);
}

void arena_unmap(Arena *arena) {
  if (arena->size) munmap(arena->base, arena->size);
  *arena = (Arena){0};
}

void arena_reset(Arena *arena, size_t source_bytes) {
  size_t wanted = source_bytes * PER_BYTE > RESERVED ? source_bytes * PER_BYTE : RESERVED;
  if (wanted != arena->wanted) {
    arena_unmap(arena);
    arena->size = wanted;
    while (arena->size && (arena->base = map(NULL, arena->size)) == MAP_FAILED) arena->size /= 2;
  } else if (arena->used > RETAINED) {
    map(arena->base + RETAINED, arena->size - RETAINED);
  }
  *arena = (Arena){.base = arena->base, .size = arena->size, .wanted = wanted};
}
