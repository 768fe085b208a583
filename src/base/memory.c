/* The allocator, on the C library's. */
#include "base/memory.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static _Atomic uint64_t allocations;

/* Counts a request and gives its size, which is at least 1; false if no object can be that large. */
static bool admit(size_t count, size_t size, size_t *bytes) {
    atomic_fetch_add_explicit(&allocations, 1, memory_order_relaxed);
    if (__builtin_mul_overflow(count, size, bytes) || *bytes > PTRDIFF_MAX)
        return false;
    if (*bytes == 0)
        *bytes = 1;
    return true;
}

void *tpk_allocate(size_t count, size_t size) {
    size_t bytes = 0;
    return admit(count, size, &bytes) ? calloc(1, bytes) : NULL;
}

void *tpk_allocate_aligned(size_t count, size_t size) {
    size_t bytes = 0;
    void *block = NULL;
    return admit(count, size, &bytes) && posix_memalign(&block, ALIGNMENT, bytes) == 0 ? block : NULL;
}

void *tpk_allocate_hot(size_t bytes) {
    enum { HUGE_PAGE = 2 << 20 };
    void *block = NULL;
    if (bytes < HUGE_PAGE)
        return tpk_allocate_aligned(bytes, 1);
    if (!admit(bytes, 1, &bytes) || posix_memalign(&block, HUGE_PAGE, bytes) != 0)
        return NULL;
    madvise(block, bytes - bytes % HUGE_PAGE, MADV_HUGEPAGE); /* Only a hint. */
    return block;
}

void *tpk_reallocate(void *block, size_t count, size_t size) {
    size_t bytes = 0;
    return admit(count, size, &bytes) ? realloc(block, bytes) : NULL;
}

char *tpk_copy_string(const char *text) {
    const size_t bytes = strlen(text) + 1;
    char *copy = tpk_allocate(bytes, 1);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

void tpk_release(void *block) {
    free(block);
}

uint64_t tpk_allocation_count(void) {
    return atomic_load_explicit(&allocations, memory_order_relaxed);
}
