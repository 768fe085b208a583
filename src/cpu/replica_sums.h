/* Sums over replicas: how they are taken a wave of replicas at a time, and sent between the ranks of a pod.
 *
 * A host with many replicas runs them in *waves*. A *phase* is a run of ops through which one wave goes
 * before the next starts, so a value that is used only within its phase needs memory for one wave alone. Each
 * replica's gradient is such a value: the op that sums it keeps the stack of the sum tree from wave
 * to wave. */
#ifndef TPK_CPU_REPLICA_SUMS_H
#define TPK_CPU_REPLICA_SUMS_H

#include "cpu/step.h"

static inline bool sums_replicas(const ir_op *op) {
    return op->def == &tpk_op_all_reduce || (op->def == &tpk_op_merge && has_flag(op, MERGE_REPLICAS));
}

/* phases.c */

/* By op id. NULL if the module fails. */
const op_phase *tpk_find_phases(const schedule *plan);

/* all_reduce.c */

/* Adds the step of an op that sums replicas, with the memory for its stack. */
void tpk_add_replica_sum(lowering *lower, step added, size_t scratch_bytes);

/* Sets the tree's stack to what the waves before this one have left. */
void tpk_resume_sum(const task *t, sum_tree *tree);

/* Finishes the tree if no other wave or rank has anything to add. The task then stores each of its slots. */
void tpk_pause_sum(const task *t, sum_tree *tree);

/* Where a slot of the stack is kept. The first is the op's result. */
float *tpk_stack_slot(const task *t, int slot);

/* buckets.c */

/* The sums that have their places in the exchange, but no step yet that sends them. */
typedef struct {
    int64_t first; /* The bucket ends where the exchange does. */
    const ir_op *last_sum;
} open_bucket;

/* Places the result of the sum that has just been lowered, and sends the bucket if it is full. */
void tpk_add_to_bucket(lowering *lower, open_bucket *bucket);

/* Adds the steps that send the open bucket and wait for all, if any sum is on its way. */
void tpk_await_buckets(schedule *plan, open_bucket *bucket);

#endif
