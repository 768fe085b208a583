/* The buffer plan: where each value of a schedule lives. */
#ifndef TPK_CPU_BUFFER_PLAN_H
#define TPK_CPU_BUFFER_PLAN_H

#include "cpu/schedule.h"
#include "ops/ops.h"

/* A reshape is another name for its operand's memory. */
static inline const ir_value *owner_of(const ir_value *value) {
    while (made_by(value, &tpk_op_reshape))
        value = value->op->operands[0];
    return value;
}

static inline bool is_per_replica(const ir_op *op) {
    return op->results[0].scope == SCOPE_REPLICA;
}

static inline bool is_kept(const host_target *host, const ir_op *op) {
    return applies(host, REWRITE_KEPT_TABLES) && op->results[0].scope == SCOPE_STATE;
}

/* Fills in the buffers that have no place yet, the temporaries (whose sizes are given by op id), their total
 * sizes and the kept key. */
void tpk_plan_buffers(schedule *plan, const size_t *temporary_bytes);

#endif
