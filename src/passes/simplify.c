/* Simplification. No rule here changes a result's value. */
#include "ir/rewrite.h"
#include "ops/ops.h"
#include "passes/passes.h"

static bool is_constant(const ir_value *value, double number) {
    return made_by(value, &tpk_op_constant) && value->op->attributes.number == number;
}

static ir_value *simpler(ir_graph *graph, const ir_op *op, ir_value *const *operands) {
    const bool moves_elements =
        op->def == &tpk_op_broadcast || op->def == &tpk_op_reshape || op->def == &tpk_op_slice;
    if (moves_elements && made_by(operands[0], &tpk_op_constant))
        return tpk_ir_constant(graph, op->results[0].type, operands[0]->op->attributes.number);
    if (op->def == &tpk_op_reshape && made_by(operands[0], &tpk_op_reshape))
        return tpk_ir_reshape(operands[0]->op->operands[0], op->results[0].type);
    if (op->def == &tpk_op_map[MAP_MULTIPLY] && is_constant(operands[0], 1))
        return operands[1];
    if ((op->def == &tpk_op_map[MAP_MULTIPLY] || op->def == &tpk_op_map[MAP_DIVIDE]) &&
        is_constant(operands[1], 1))
        return operands[0];
    return NULL;
}

static bool simplify_op(ir_rewriter *rewriter, const ir_op *op) {
    ir_value **operands = tpk_ir_mapped_operands(rewriter, op);
    return operands && tpk_ir_replace(rewriter, op, simpler(rewriter->target, op, operands));
}

const ir_graph *tpk_simplify(const ir_graph *graph) {
    return tpk_ir_rewrite(tpk_ir_rewrite(graph, simplify_op, NULL), NULL, NULL);
}
