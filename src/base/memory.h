/* The allocator. All the library's own memory comes from here, and goes back through tpk_release. */
#ifndef TPK_BASE_MEMORY_H
#define TPK_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* A cache line, and the widest vector. */
enum { ALIGNMENT = 64, LINE_FLOATS = ALIGNMENT / sizeof(float) };

/* Each of these returns NULL if there is no memory or count * size overflows, and never for a size of 0. */

/* Zeroed. */
void *tpk_allocate(size_t count, size_t size);

/* Aligned to ALIGNMENT and not cleared, so pages that are never written take no memory. */
void *tpk_allocate_aligned(size_t count, size_t size);

/* The same for memory that every step goes through. It is in huge pages where the system allows, which spares
 * the misses of address translation. */
void *tpk_allocate_hot(size_t bytes);

/* Says that all of a block is about to be written, and returns it. A large one then gets its pages at once,
 * which is faster than a fault for each. */
void *tpk_about_to_fill(void *block, size_t bytes);

/* Resizes a block from tpk_allocate, or makes one from NULL. New bytes are not cleared. */
void *tpk_reallocate(void *block, size_t count, size_t size);

char *tpk_copy_string(const char *text);

void tpk_release(void *block);

/* How many blocks the process has been given. Tests use it to show that a step allocates nothing. */
uint64_t tpk_allocation_count(void);

#endif
