/* The batches that a workload's steps cycle through. */
#ifndef BENCH_BATCHES_H
#define BENCH_BATCHES_H

#include "workloads.h"

typedef struct {
    tpk_array x, y; /* Of shape (batches, rows, ...), with four bytes a value. */
    /* What holds their values: the data set where it can be viewed in place, else memory of their own. */
    tpk_imdb *imdb;
    void *x_memory, *y_memory;
} batches;

/* Gives fewer batches than the workload asks for if the reviews run out. */
batches make_batches(const workload *work);
void free_batches(batches *all);

/* Views the batch that step number `step` takes from batches.x or batches.y. */
tpk_array batch_for_step(const tpk_array *all, int64_t step);

int64_t count_values(const tpk_shape *shape);

#endif
