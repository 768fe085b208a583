/* The host's ops for recurrences. */
#ifndef TPK_CPU_RECURRENT_H
#define TPK_CPU_RECURRENT_H

#include "cpu/step.h"
#include "ir/rewrite.h"
#include "ops/recurrence.h"

/* Whether the op is a recurrence, or the gradient of one, that these can run. */
bool tpk_has_recurrent_kernel(const ir_op *op);

/* A rule that puts them in place of such an op. Its context is the host_target. */
bool tpk_select_recurrent(ir_rewriter *rewriter, const ir_op *op);

/* Each has a recurrence's name and flags. `size` is the units, `count` the width of a state, and `sequences`
 * the number of steps. */
extern const ir_op_def tpk_op_recurrent_pack, tpk_op_recurrent_prefix, tpk_op_recurrent_forward,
    tpk_op_recurrent_backward;

/* A further flag: it has factors. */
enum { RECURRENT_DROPOUT = 4 };

/* The results are those of the recurrence, but the tape is real. */
enum {
    FORWARD_INPUTS,
    FORWARD_PACKED,
    FORWARD_H0,
    FORWARD_C0,
    FORWARD_MASK,
    FORWARD_FACTORS,
    FORWARD_INDEX,  /* With this, the inputs are a table and it gives their row for each step. */
    FORWARD_KEYS,   /* With this, rows that begin with the same keys run that beginning once. */
    FORWARD_PREFIX, /* With this, they may instead take their state from a kept run of key 0. */
    FORWARD_OPERANDS
};

/* The results are those of the recurrence's gradient. With an index the first is a sparse sum, over the table
 * of the `type` attribute. */
enum {
    BACKWARD_TAPE,
    BACKWARD_PACKED,
    BACKWARD_MASK,
    BACKWARD_FACTORS,
    BACKWARD_INDEX,
    BACKWARD_D_SEQUENCE,
    BACKWARD_D_H,
    BACKWARD_D_C,
    BACKWARD_OPERANDS
};

void tpk_lower_recurrent_pack(lowering *lower);
void tpk_lower_recurrent_prefix(lowering *lower);
void tpk_lower_recurrent_forward(lowering *lower);
void tpk_lower_recurrent_backward(lowering *lower);

#endif
