/* The rows that fit, evaluate and predict run on. */
#ifndef TPUKERAS_DATA_H
#define TPUKERAS_DATA_H

#include "tpukeras/array.h"

/* Every array has the same number of rows as its first dimension.
 * Shapes, types and ids are all checked before the first step, so such a mistake leaves the weights
 * untouched. */
typedef struct tpk_data {
    size_t struct_size;
    const tpk_array *x; /* An array for each of the model's inputs. */
    size_t x_count;     /* Zero means one. */
    /* An array for each output; a last dimension of 1 may be left out. predict ignores it. */
    const tpk_array *y;
    size_t y_count; /* Zero means one. */
    /* Optional, of shape (rows). The loss is the sum of weight * loss over the rows, divided by the number
     * of rows; metrics are not weighted. */
    const tpk_array *sample_weight;
} tpk_data;

/* TPK_DATA(.x = &reviews, .y = &labels) makes a temporary tpk_data. */
#define TPK_DATA(...) (&(const tpk_data){.struct_size = sizeof(tpk_data), __VA_ARGS__})

#endif
