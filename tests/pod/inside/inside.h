/* Tests that run on four ranks at once. Each rank runs them all, and judges its own results. */
#ifndef TESTS_POD_INSIDE_H
#define TESTS_POD_INSIDE_H

#include "support/models.h"

enum { WORLD = 4 };

int world_rank(void);

/* Compiles on groups of `ranks` neighbouring ranks. The last group has what is left. */
#define COMPILE_ON_RANKS(model, ranks, cores, ...) \
    compile_on_ranks(model, ranks, cores, TPK_OPTS(compile, __VA_ARGS__))
void compile_on_ranks(tpk_model *model, int ranks, int64_t cores, const tpk_compile_options *options);

/* The same folder on every rank. */
const char *shared_folder(void);

int test_same_bits(void);
int test_faults(void);

/* Trains on all the ranks, of which rank 1 ends in the way named. Returns the exit status. */
int lose_a_rank(const char *how);

#endif
