/* An arena: many small objects that are freed together. */
#ifndef TPK_BASE_ARENA_H
#define TPK_BASE_ARENA_H

#include "base/error.h"

/* A zeroed arena is empty and ready. */
typedef struct {
    struct arena_block *newest;
} arena;

/* Zeroed, and aligned for any type. NULL if out of memory. */
void *tpk_arena_allocate(arena *memory, size_t count, size_t size);

/* Returns an array with room for one item more than `count`: `items` itself, or a larger copy of it.
 * `items` is NULL when `count` is 0, and otherwise came from this function. NULL if out of memory. */
void *tpk_arena_grow(arena *memory, void *items, size_t count, size_t size);

/* Formats a string. NULL if out of memory. */
char *tpk_arena_format(arena *memory, const char *format, ...) TPK_PRINTF(2, 3);

/* Frees every object, and leaves the arena empty. */
void tpk_arena_clear(arena *memory);

#endif
