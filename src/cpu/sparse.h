/* A sparse sum: the rows of a table that one group of a batch adds to, and only those.
 *
 * It starts with an entry for each block of 64 ids, and then has the rows in the order of their ids. Room is
 * planned for the most rows that there can be, but memory that is never written costs nothing. */
#ifndef TPK_CPU_SPARSE_H
#define TPK_CPU_SPARSE_H

#include "cpu/step.h"

/* Lays out a sum, all zero, for the `count` ids given, and returns its rows. Sets row_of[id] to the place of
 * each of those ids; it has an entry for each row of `table`. */
float *tpk_sparse_begin(const task *t, void *sum, const ir_type *table, const int32_t *ids, int64_t count,
                        int32_t *row_of);

#endif
