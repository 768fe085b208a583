/* The allocator: the user's, or else the C library's. */
#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/options.h"
#include "tpukeras/allocator.h"

enum { HUGE_PAGE = 2 << 20 };

static tpk_allocator_options custom; /* Zeroed if there is none. */
static _Atomic uint64_t allocations;
static _Atomic int64_t held_blocks;

tpk_status tpk_set_allocator(const tpk_allocator_options *options) {
    tpk_allocator_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_allocator_options"));
    if (options && !(given.allocate && given.reallocate && given.release))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "an allocator needs allocate, reallocate and release");
    if (held_blocks != 0)
        return TPK_FAIL(TPK_ERROR_STATE,
                        "the allocator cannot change while the library holds %lld blocks of the present one",
                        (long long)held_blocks);
    custom = given;
    return TPK_OK;
}

/* Counts a request and gives its size, which is at least 1; false if no object can be that large. */
static bool admit(size_t count, size_t size, size_t *bytes) {
    atomic_fetch_add_explicit(&allocations, 1, memory_order_relaxed);
    if (__builtin_mul_overflow(count, size, bytes) || *bytes > PTRDIFF_MAX)
        return false;
    if (*bytes == 0)
        *bytes = 1;
    return true;
}

static void *hold(void *block) {
    if (block)
        atomic_fetch_add_explicit(&held_blocks, 1, memory_order_relaxed);
    return block;
}

static void *obtain(size_t bytes, size_t alignment) {
    void *block = NULL;
    if (custom.allocate)
        return hold(custom.allocate(bytes, alignment, custom.user_data));
    return posix_memalign(&block, alignment, bytes) == 0 ? hold(block) : NULL;
}

void *tpk_allocate(size_t count, size_t size) {
    size_t bytes = 0;
    if (!admit(count, size, &bytes))
        return NULL;
    if (!custom.allocate)
        return hold(calloc(1, bytes));
    void *block = obtain(bytes, _Alignof(max_align_t));
    return block ? memset(block, 0, bytes) : NULL;
}

void *tpk_allocate_aligned(size_t count, size_t size) {
    size_t bytes = 0;
    return admit(count, size, &bytes) ? obtain(bytes, ALIGNMENT) : NULL;
}

/* Gives the system a hint about the whole pages within a block. It is free to refuse. */
static void advise(char *block, size_t bytes, int advice) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = -(uintptr_t)block % page;
    madvise(block + skipped, (bytes - skipped) / page * page, advice);
}

/* How the user's memory is paged is the user's affair. */
static bool takes_advice(const void *block, size_t bytes) {
    return block && bytes >= HUGE_PAGE && !custom.allocate;
}

void *tpk_allocate_hot(size_t bytes) {
    if (bytes < HUGE_PAGE)
        return tpk_allocate_aligned(bytes, 1);
    void *block = admit(bytes, 1, &bytes) ? obtain(bytes, HUGE_PAGE) : NULL;
    if (takes_advice(block, bytes))
        advise(block, bytes - bytes % HUGE_PAGE, MADV_HUGEPAGE);
    return block;
}

void *tpk_about_to_fill(void *block, size_t bytes) {
    if (!takes_advice(block, bytes))
        return block;
    advise(block, bytes, MADV_HUGEPAGE);
#ifdef MADV_POPULATE_WRITE /* Since Linux 5.14. */
    advise(block, bytes, MADV_POPULATE_WRITE);
#endif
    return block;
}

void *tpk_reallocate(void *block, size_t count, size_t size) {
    size_t bytes = 0;
    if (!admit(count, size, &bytes))
        return NULL;
    if (!block)
        return obtain(bytes, _Alignof(max_align_t));
    return custom.reallocate ? custom.reallocate(block, bytes, custom.user_data) : realloc(block, bytes);
}

char *tpk_copy_string(const char *text) {
    const size_t bytes = strlen(text) + 1;
    char *copy = tpk_allocate(bytes, 1);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

void tpk_release(void *block) {
    if (!block)
        return;
    atomic_fetch_sub_explicit(&held_blocks, 1, memory_order_relaxed);
    if (custom.release)
        custom.release(block, custom.user_data);
    else
        free(block);
}

uint64_t tpk_allocation_count(void) {
    return atomic_load_explicit(&allocations, memory_order_relaxed);
}
