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

/* A broadcast or a constant would have to be stored for it, and a sum along the last axis has a better
 * kernel. */
static bool sums_a_product(const ir_rewriter *rewriter, const ir_op *op) {
    const ir_op *product =
        op->def == &tpk_op_reduce_sum ? made_by(op->operands[0], &tpk_op_map[MAP_MULTIPLY]) : NULL;
    if (!product || !applies(rewriter->context, REWRITE_FUSION) ||
        rewriter->uses[product->results->id].count > 1)
        return false;
    for (int i = 0; i < 2; i++)
        if (made_by(product->operands[i], &tpk_op_broadcast) ||
            made_by(product->operands[i], &tpk_op_constant))
            return false;
    const ir_type *type = &product->results->type;
    return span(type, op->attributes.axis + op->attributes.count, type->rank) > 1;
}

static bool select_op(ir_rewriter *rewriter, const ir_op *op) {
    if (tpk_select_recurrent(rewriter, op))
        return true;
    if (sums_a_product(rewriter, op)) {
        ir_value **factors = tpk_ir_mapped_operands(rewriter, op->operands[0]->op);
        return factors && tpk_ir_replace(rewriter, op,
                                         tpk_ir_apply(&tpk_op_sum_of_products, &op->attributes, factors, 2));
    }
    ir_value **operands = tpk_ir_mapped_operands(rewriter, op);
    return operands && tpk_ir_replace(rewriter, op, select_single(rewriter->context, op, operands));
}

const ir_graph *tpk_select_kernels(const ir_graph *graph, const host_target *host) {
    host_target context = *host;
    return tpk_ir_rewrite(graph, select_op, &context);
}
