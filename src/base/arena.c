/* An arena as a list of blocks. */
#include "base/arena.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

#ifndef __has_feature /* Clang has this in place of gcc's macro for AddressSanitizer. */
#define __has_feature(name) 0
#endif

enum { BLOCK_BYTES = 16384, FIRST_CAPACITY = 8 };

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    _Alignas(max_align_t) char bytes[];
};

void *tpk_arena_allocate(arena *memory, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    bytes = (bytes + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
    struct arena_block *block = memory->newest;
    if (!block || block->capacity - block->used < bytes) {
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
        const size_t capacity = bytes; /* A block for each object, so that an overrun is seen. */
#else
        const size_t capacity = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
#endif
        block = tpk_allocate(1, sizeof *block + capacity);
        if (!block)
            return NULL;
        block->older = memory->newest;
        block->capacity = capacity;
        memory->newest = block;
    }
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

void *tpk_arena_grow(arena *memory, void *items, size_t count, size_t size) {
    /* Capacities are powers of two, so the count alone tells when an array is full. */
    if (count == 0)
        return tpk_arena_allocate(memory, FIRST_CAPACITY, size);
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
        return items;
    void *larger = tpk_arena_allocate(memory, 2 * count, size);
    return larger ? memcpy(larger, items, count * size) : NULL;
}

char *tpk_arena_format(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : tpk_arena_allocate(memory, (size_t)length + 1, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

void tpk_arena_clear(arena *memory) {
    while (memory->newest) {
        struct arena_block *older = memory->newest->older;
        tpk_release(memory->newest);
        memory->newest = older;
    }
}
