/* A sparse sum: the rows of a table that one group of a batch adds to, and only those.
 *
 * It starts with an entry for each block of 64 ids, and then has the rows in the order of their ids. Room is
 * planned for the most rows that there can be, but memory that is never written costs nothing. */
#ifndef TPK_CPU_SPARSE_H
#define TPK_CPU_SPARSE_H

#include "cpu/step.h"

/* Lays out a sum for the `count` ids given, and returns its rows. They are not cleared: that would be one
 * more pass over memory that is seldom in cache. `row_of`, with an entry for each row of `table`, is for
 * claim_row. */
float *tpk_sparse_begin(const task *t, void *sum, const ir_type *table, const int32_t *ids, int64_t count,
                        int32_t *row_of);

/* The row of an id. `fresh` tells whether this is the first claim, whose caller must set the row, not add to
 * it. */
static inline int32_t claim_row(int32_t *row_of, int32_t id, bool *fresh) {
    *fresh = row_of[id] < 0;
    return row_of[id] &= INT32_MAX;
}

#endif
