/* Seeded batches for a case. */
#ifndef TESTS_PARITY_BATCH_H
#define TESTS_PARITY_BATCH_H

#include "cases.h"

/* `data` points into the rest. Every array has four bytes a value. */
typedef struct {
    tpk_data data;
    tpk_array x[MAX_ENDS], y[MAX_ENDS], sample_weight;
    void *memory[2 * MAX_ENDS + 1];
    size_t memory_count;
} batch;

/* The same step always gets the same batch, and each step its own, so that words come and go. */
batch *make_batch(const parity_case *spec, const tpk_shape output_shapes[MAX_ENDS], int step);
void free_batch(batch *self);

#endif
