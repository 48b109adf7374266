#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// One captured node. Rows count from 0.
typedef struct {
  uint32_t start, end;
  uint32_t row, end_row;
  uint16_t capture;
  uint16_t pattern;
  uint32_t opens_match;
} Capture;

typedef struct Arena Arena;

void install_allocator(void);
Arena *arena_new(void);
void arena_delete(Arena *arena);

// Parses source and runs query on it. The captures stay valid until the arena's
// next use. Returns -1 if that takes longer than timeout_micros.
int64_t capture_all(Arena *arena, const void *language, const void *query, const char *source,
                    uint32_t length, uint64_t timeout_micros, Capture **captures, bool *has_error);
