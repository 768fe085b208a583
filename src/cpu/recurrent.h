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

/* lstm_forward.c and lstm_backward.c. In each op `size` is the units and `count` is the width of a state. */

extern const ir_op_def tpk_op_recurrent_pack, tpk_op_recurrent_prefix, tpk_op_recurrent_forward,
    tpk_op_recurrent_backward;

/* With an index, the inputs are a table and the index gives its row for each step. The results are those of
 * lstm_scan, but the tape is real. */
enum {
    FORWARD_INPUTS,
    FORWARD_PACKED,
    FORWARD_H0,
    FORWARD_C0,
    FORWARD_INDEX,
    FORWARD_PREFIX,
    FORWARD_OPERANDS
};

/* Beside PRODUCT_BF16: rows that begin with the same ids run that beginning once. */
enum { LSTM_SHARED_PREFIX = 2 };

/* The results are those of lstm_scan_gradient. With an index the first is a sparse sum, over the table of the
 * `type` attribute. `sequences` is the number of steps. */
enum {
    BACKWARD_TAPE,
    BACKWARD_PACKED,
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
