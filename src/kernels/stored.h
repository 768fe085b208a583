/* Floats in memory, where they may be narrowed to bfloat16. */
#ifndef TPK_KERNELS_STORED_H
#define TPK_KERNELS_STORED_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const void *data;
    bool narrow; /* Each is the upper two bytes of a float. */
} stored_floats;

static inline stored_floats stored_at(stored_floats x, int64_t index) {
    return (stored_floats){(const char *)x.data + index * (x.narrow ? 2 : 4), x.narrow};
}

/* Copies `rows` runs of `count` elements, as floats. */
typedef struct {
    float *to;
    stored_floats from;
    int64_t to_stride, from_stride, rows, count;
    bool bf16; /* Rounds them. */
} row_copy;

#endif
