/* The infeed: checking the caller's arrays, and turning some of their rows into a program's argument. */
#ifndef TPK_RUNTIME_INFEED_H
#define TPK_RUNTIME_INFEED_H

#include "base/pool.h"
#include "ir/type.h"

/* The values from `low` to `high`: only the whole ones, or else all of them and NaN too. */
typedef struct {
    int32_t low, high;
    bool whole;
} value_range;

/* The index of the first element that is not in the range; -1 if there is none. */
int64_t tpk_find_outside(thread_pool *pool, const tpk_array *array, value_range allowed);

/* The elements in each row of an array of this shape. */
static inline int64_t row_elements(const tpk_shape *shape) {
    return checked_product(shape->dims + 1, shape->rank - 1);
}

/* The rows order[first] to order[first + count - 1]; with no order, those numbers themselves. */
typedef struct {
    const int64_t *order;
    int64_t first, count;
} row_selection;

/* Gives the selected rows, at least one, as `element`s. Copies of the last follow up to `padded_rows`: a
 * layer may have no finite gradient at a row of zeros. Returns the array's own memory if that is already so,
 * and otherwise fills and returns `staging`. */
const void *tpk_feed_rows(thread_pool *pool, const tpk_array *array, row_selection rows, int64_t padded_rows,
                          ir_element element, void *staging);

#endif
