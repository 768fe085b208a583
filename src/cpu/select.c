/* The choice of kernels: packed products, convolutions, fused recurrences and sparse sums. */
#include "cpu/convolution.h"
#include "cpu/recurrent.h"

static ir_value *select_single(const host_target *host, const ir_op *op, ir_value *const *operands) {
    if (op->def == &tpk_op_dot && !has_flag(op, DOT_OVER_ROWS))
        return tpk_ir_packed_dot(operands[0], operands[1], op->attributes.flags, host);
    if (op->def == &tpk_op_convolution)
        return tpk_select_convolution(host, op, operands);
    if (op->def == &tpk_op_scatter_add) {
        const bool already_summed = operands[0]->type.element == IR_I32; /* By a recurrence. */
        ir_value *sum =
            already_summed ? operands[0] : tpk_ir_sparse_sum(operands[0], operands[1], op->attributes.type);
        return tpk_ir_merge(sum, op->attributes.type, 0);
    }
    if (op->def == &tpk_op_all_reduce && made_by(operands[0], &tpk_op_merge) &&
        !operands[0]->op->attributes.flags)
        return tpk_ir_merge(operands[0]->op->operands[0], operands[0]->type, MERGE_REPLICAS);
    return NULL;
}

static bool select_op(ir_rewriter *rewriter, const ir_op *op) {
    if (tpk_select_recurrent(rewriter, op))
        return true;
    ir_value **operands = tpk_ir_mapped_operands(rewriter, op);
    return operands && tpk_ir_replace(rewriter, op, select_single(rewriter->context, op, operands));
}

const ir_graph *tpk_select_kernels(const ir_graph *graph, const host_target *host) {
    host_target context = *host;
    return tpk_ir_rewrite(graph, select_op, &context);
}
