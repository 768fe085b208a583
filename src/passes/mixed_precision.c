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

/* A loop's gradient must go through the very states that the loop did, and a maximum's looks for an equal. */
static bool needs_exact_operands(const ir_op *op) {
    return op->def == &tpk_op_recurrence_gradient || op->def == &tpk_op_scan ||
           op->def == &tpk_op_map[MAP_EQUAL];
}

typedef struct {
    int layer_ops, forward_ops;
    bool *is_saved; /* By value id. */
} rounding;

static bool reads_saved(const rounding *self, const ir_op *op, int operand) {
    const ir_value *x = op->operands[operand];
    return x && op->id >= self->forward_ops && x->op->id < self->layer_ops && !needs_exact_operands(op);
}

/* A saved value is rounded as soon as it is made, so that the builder has that op when the gradient asks. */
static bool round_saved(ir_rewriter *rewriter, const ir_op *op) {
    const rounding *self = rewriter->context;
    ir_value **operands = tpk_ir_mapped_operands(rewriter, op);
    if (!operands)
        return false;
    for (int i = 0; i < op->operand_count; i++)
        if (reads_saved(self, op, i))
            operands[i] = tpk_round_activation(operands[i]);
    tpk_ir_remake(rewriter, op, NULL, operands);
    for (int i = 0; i < op->result_count; i++)
        if (self->is_saved[op->results[i].id])
            tpk_round_activation(tpk_ir_mapped(rewriter, &op->results[i]));
    return true;
}

ir_graph *tpk_round_saved_values(const ir_graph *graph, int layer_ops, int forward_ops) {
    rounding self = {layer_ops, forward_ops,
                     tpk_ir_allocate(graph->module, graph->value_count, sizeof(bool))};
    if (!self.is_saved)
        return &graph->module->empty_graph;
    for (int i = forward_ops; i < graph->op_count; i++)
        for (int j = 0; j < graph->ops[i]->operand_count; j++)
            if (reads_saved(&self, graph->ops[i], j))
                self.is_saved[graph->ops[i]->operands[j]->id] = true;
    return tpk_ir_rewrite(graph, round_saved, &self);
}
