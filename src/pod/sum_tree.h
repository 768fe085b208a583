/* The order in which replicas are summed: a binary tree over their global numbers.
 *
 * Replicas 2k and 2k + 1 are added first, then such pairs, and so on; what is left when the count is no power
 * of two is added from the right. Any run of replicas reduces to a few whole subtrees, and pushing those
 * gives the same bits as pushing the replicas, so the sum does not depend on how the cores are divided among
 * hosts. */
#ifndef TPK_POD_SUM_TREE_H
#define TPK_POD_SUM_TREE_H

#include "kernels/kernels.h"

/* Enough for any run of 2^15 replicas. */
enum { MAX_SUBTREES = 32 };

typedef struct {
    int64_t first, count;
} replica_range;

/* A stack of subtrees. The caller holds their sums, in slots numbered like the stack. */
typedef struct {
    void (*combine)(void *context, int slot); /* Adds slot + 1 to `slot`. */
    void *context;
    int depth;
    replica_range subtrees[MAX_SUBTREES];
} sum_tree;

/* Gives the stack that pushing these replicas leaves, and returns its depth. */
int tpk_subtrees_of(replica_range replicas, replica_range subtrees[MAX_SUBTREES]);

/* Pushes the subtree that follows the last one; the caller has put its sum in slot `depth`. */
void tpk_tree_push(sum_tree *tree, replica_range next);

/* After the last replica: leaves the total in slot 0. */
void tpk_tree_finish(sum_tree *tree);

/* The slots that summing any run of so many replicas takes. */
int tpk_tree_slots(int64_t count);

/* A running sum of this many floats stays in the L1 cache. */
enum { SUM_COLUMNS = 1024 };

/* A tree over runs of at most SUM_COLUMNS floats. A slot points at the caller's floats until something is
 * added to it. */
typedef struct {
    sum_tree tree;
    const kernel_set *kernels;
    const float *slots[MAX_SUBTREES];
    float *scratch; /* SUM_COLUMNS for each slot. */
    int64_t count;
} column_sum;

void tpk_columns_begin(column_sum *sum, const kernel_set *kernels, float *scratch, int64_t count);
void tpk_columns_push(column_sum *sum, replica_range next, const float *floats);

#endif
