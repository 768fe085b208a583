/* What mixed precision does to a differentiated graph. */
#include "ir/rewrite.h"
#include "ops/recurrence.h"
#include "passes/passes.h"

/* An embedding's rows need no storing: the host's rewrites read them from the table. */
static bool is_from_table(const ir_value *x) {
    return made_by(x, &tpk_op_gather);
}

static bool is_worth_rounding(const ir_value *x) {
    if (made_by(x, &tpk_op_reshape))
        return is_worth_rounding(x->op->operands[0]);
    const ir_op_def *def = x->op->def;
    return x->type.element == IR_F32 && is_batched(&x->type) && !is_from_table(x) &&
           def != &tpk_op_map[MAP_ROUND] && def != &tpk_op_parameter && def != &tpk_op_constant &&
           def != &tpk_op_broadcast;
}

ir_value *tpk_round_activation(ir_value *x) {
    if (!is_worth_rounding(x))
        return x;
    if (made_by(x, &tpk_op_reshape))
        return tpk_ir_reshape(tpk_round_activation(x->op->operands[0]), x->type);
    return tpk_ir_unary(MAP_ROUND, x);
}

bool tpk_is_activation(const ir_value *x) {
    return made_by(x, &tpk_op_reshape) ? tpk_is_activation(x->op->operands[0])
                                       : made_by(x, &tpk_op_map[MAP_ROUND]) || is_from_table(x);
}

/* A loop keeps its own states, and the host's rewrites look through what feeds it. */
static bool is_loop(const ir_op *op) {
    return op->def == &tpk_op_recurrence || op->def == &tpk_op_recurrence_gradient || op->def == &tpk_op_scan;
}

typedef struct {
    int layer_ops, forward_ops;
    bool *is_saved; /* By value id. */
} rounding;

/* The layers go on from the rounded value too, so that the other need not be stored. The loss does not. */
static bool round_saved(ir_rewriter *rewriter, const ir_op *op) {
    const rounding *self = rewriter->context;
    const bool is_loss = op->id >= self->layer_ops && op->id < self->forward_ops;
    ir_value **operands = tpk_ir_mapped_operands(rewriter, op);
    if (!operands || is_loss || is_loop(op) || op->def == &tpk_op_map[MAP_ROUND])
        return false;
    for (int i = 0; i < op->operand_count; i++)
        if (op->operands[i] && self->is_saved[op->operands[i]->id])
            operands[i] = tpk_round_activation(operands[i]);
    tpk_ir_remake(rewriter, op, NULL, operands);
    return true;
}

ir_graph *tpk_round_saved_values(const ir_graph *graph, int layer_ops, int forward_ops) {
    rounding self = {layer_ops, forward_ops,
                     tpk_ir_allocate(graph->module, graph->value_count, sizeof(bool))};
    const ir_uses *uses = tpk_ir_find_uses(graph);
    if (!self.is_saved || !uses)
        return &graph->module->empty_graph;
    for (int i = forward_ops; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        for (int j = 0; !is_loop(op) && tpk_ir_is_live(uses, op) && j < op->operand_count; j++) {
            const ir_value *x = op->operands[j];
            while (made_by(x, &tpk_op_reshape))
                x = x->op->operands[0];
            if (x && x->op->id < layer_ops)
                self.is_saved[x->id] = true;
        }
    }
    return tpk_ir_rewrite(graph, round_saved, &self);
}
