/* zlib, on our allocator. */
#ifndef TPK_FILES_ZLIB_MEMORY_H
#define TPK_FILES_ZLIB_MEMORY_H

#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"
#include "base/unused.h"

/* zlib counts in 32 bits, so larger blocks go to it in pieces. */
enum { ZLIB_PIECE_BYTES = 1 << 30 };

static inline void *allocate_for_zlib(void *context UNUSED, unsigned count, unsigned size) {
    return tpk_allocate(count, size);
}

static inline void release_for_zlib(void *context UNUSED, void *block) {
    tpk_release(block);
}

static inline z_stream new_z_stream(void) {
    return (z_stream){.zalloc = allocate_for_zlib, .zfree = release_for_zlib};
}

#endif
