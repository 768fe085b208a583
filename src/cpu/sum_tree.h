/* The order in which replicas are summed: a binary tree over their global numbers.
 *
 * Replicas 2k and 2k + 1 are added first, then such pairs, and so on; what is left when the count is no power
 * of two is added from the right. Any run of replicas reduces to a few whole subtrees, and pushing those
 * gives the same bits as pushing the replicas, so the sum does not depend on how the cores are divided among
 * hosts. */
#ifndef TPK_CPU_SUM_TREE_H
#define TPK_CPU_SUM_TREE_H

#include <stdint.h>

/* Enough for any run of 2^15 replicas. */
enum { MAX_SUBTREES = 32 };

typedef struct {
    int64_t first, count;
} subtree;

/* A stack of subtrees. The caller holds their sums, in slots numbered like the stack. */
typedef struct {
    void (*combine)(void *context, int slot); /* Adds slot + 1 to `slot`. */
    void *context;
    int depth;
    subtree subtrees[MAX_SUBTREES];
} sum_tree;

/* Pushes the subtree that follows the last one; the caller has put its sum in slot `depth`. */
void tpk_tree_push(sum_tree *tree, subtree next);

/* After the last replica: leaves the total in slot 0. */
void tpk_tree_finish(sum_tree *tree);

/* The slots that summing replicas 0 to count - 1 takes. */
int tpk_tree_slots(int64_t count);

#endif
