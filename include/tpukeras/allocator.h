/* Giving the library an allocator of your own. docs/serving.md lists what does not go through it. */
#ifndef TPUKERAS_ALLOCATOR_H
#define TPUKERAS_ALLOCATOR_H

#include "tpukeras/status.h"

/* All three are required, and may be called on several threads at once. No size is 0 and no block is NULL.
 * When one of the first two returns NULL, the library's call fails with TPK_ERROR_MEMORY. */
typedef struct tpk_allocator_options {
    size_t struct_size;
    /* `alignment` is a power of two from that of max_align_t to 2 MiB. `bytes` need not be a multiple of
     * it. */
    void *(*allocate)(size_t bytes, size_t alignment, void *user_data);
    /* As realloc. It is given only blocks that were asked for with the alignment of max_align_t. */
    void *(*reallocate)(void *block, size_t bytes, void *user_data);
    void (*release)(void *block, void *user_data);
    void *user_data;
} tpk_allocator_options;

/* Sets the whole process's allocator; NULL restores the C library's. No other thread may be in the library.
 * While the library holds any memory this is TPK_ERROR_STATE, so call it first. */
TPK_API tpk_status tpk_set_allocator(const tpk_allocator_options *options);

#endif
