/* The infeed: checking the caller's arrays, and turning some of their rows into a program's argument. */
#ifndef TPK_RUNTIME_INFEED_H
#define TPK_RUNTIME_INFEED_H

#include "base/pool.h"
#include "ir/type.h"

/* The index of the first element that is not a whole number from `low` to `high`; -1 if there is none. */
int64_t tpk_find_bad_integer(thread_pool *pool, const tpk_array *array, int32_t low, int32_t high);

/* The rows order[first] to order[first + count - 1]; with no order, those numbers themselves. */
typedef struct {
    const int64_t *order;
    int64_t first, count;
} row_selection;

/* Gives the selected rows as `element`s, followed by rows of zeros up to `padded_rows`. Returns the array's
 * own memory if that is already so, and otherwise fills and returns `staging`. */
const void *tpk_feed_rows(thread_pool *pool, const tpk_array *array, row_selection rows, int64_t padded_rows,
                          ir_element element, void *staging);

#endif
