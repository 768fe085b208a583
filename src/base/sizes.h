/* Arithmetic on sizes and counts. */
#ifndef TPK_BASE_SIZES_H
#define TPK_BASE_SIZES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TPK_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* No tensor has more elements than this, so a count of its bytes cannot overflow. */
#define MAX_ELEMENTS (INT64_C(1) << 40)

static inline int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t ceil_div(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

static inline int64_t round_up(int64_t a, int64_t multiple) {
    return ceil_div(a, multiple) * multiple;
}

/* The product of `count` dimensions; -1 if one is negative or the product passes MAX_ELEMENTS. */
static inline int64_t checked_product(const int64_t *dims, int count) {
    int64_t product = 1;
    for (int i = 0; i < count; i++)
        if (dims[i] < 0 || __builtin_mul_overflow(product, dims[i], &product) || product > MAX_ELEMENTS)
            return -1;
    return product;
}

#endif
