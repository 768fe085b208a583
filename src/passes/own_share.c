/* Leaving the last sums over the cores out of a per-core program, for the caller to take. A linear function
 * of a sum over the cores is the sum of that function of each core's part. */
#include "ir/rewrite.h"
#include "ops/ops.h"
#include "passes/passes.h"

enum { ALL_OPERANDS = -1, EITHER_OPERAND = -2, LAST_TWO_OPERANDS = -3 };

/* The operands in which an op is linear, all together, while the others are held. */
static const struct {
    const ir_op_def *def;
    int operands;
} linear_ops[] = {
    {&tpk_op_map[MAP_ADD], ALL_OPERANDS},
    {&tpk_op_map[MAP_SUBTRACT], ALL_OPERANDS},
    {&tpk_op_map[MAP_NEGATE], 0},
    {&tpk_op_map[MAP_MULTIPLY], EITHER_OPERAND},
    {&tpk_op_map[MAP_DIVIDE], 0},
    {&tpk_op_map[MAP_SELECT], LAST_TWO_OPERANDS},
    {&tpk_op_dot, EITHER_OPERAND},
    {&tpk_op_batched_dot, EITHER_OPERAND},
    {&tpk_op_concatenate, ALL_OPERANDS},
    {&tpk_op_reshape, 0},
    {&tpk_op_broadcast, 0},
    {&tpk_op_slice, 0},
    {&tpk_op_transpose, 0},
    {&tpk_op_reverse, 0},
    {&tpk_op_reduce_sum, 0},
    {&tpk_op_scatter_add, 0},
};

/* `shares`, by value id, has those that differ between replicas. No linear op has an optional operand. */
static bool is_shared_operand(const ir_op *op, int index, ir_value *const *shares) {
    for (size_t i = 0; i < TPK_COUNT(linear_ops); i++) {
        const int operands = linear_ops[i].operands;
        if (linear_ops[i].def == op->def)
            return operands == EITHER_OPERAND      ? index == (shares[op->operands[0]->id] ? 0 : 1)
                   : operands == LAST_TWO_OPERANDS ? index > 0
                                                   : operands == ALL_OPERANDS || operands == index;
    }
    return false;
}

static ir_value *share_of(ir_value *value, ir_value *const *shares, int64_t replicas) {
    return shares[value->id] ? shares[value->id] : tpk_ir_scale(value, 1 / (double)replicas);
}

/* NULL if the result is best shared equally. */
static ir_value *share_result(const ir_op *op, ir_value *const *shares, int64_t replicas) {
    if (op->def == &tpk_op_all_reduce)
        return op->operands[0];
    bool differs = false;
    for (int i = 0; i < op->operand_count; i++)
        differs |= is_shared_operand(op, i, shares) && shares[op->operands[i]->id];
    if (!differs || op->results[0].scope == SCOPE_REPLICA)
        return NULL;
    ir_value **operands = tpk_ir_value_list(op->graph->module, op->operand_count);
    for (int i = 0; operands && i < op->operand_count; i++)
        operands[i] =
            is_shared_operand(op, i, shares) ? share_of(op->operands[i], shares, replicas) : op->operands[i];
    return operands ? tpk_ir_apply(op->def, &op->attributes, operands, op->operand_count) : NULL;
}

const ir_graph *tpk_give_own_shares(const ir_graph *per_core, int first, int count, int64_t replicas) {
    const ir_graph *graph = tpk_ir_rewrite(per_core, NULL, NULL);
    ir_value **shares = tpk_ir_value_list(graph->module, graph->value_count);
    if (!shares)
        return &graph->module->empty_graph;
    const int op_count = graph->op_count;
    for (int i = 0; i < op_count; i++)
        if (graph->ops[i]->result_count == 1)
            shares[graph->ops[i]->results[0].id] = share_result(graph->ops[i], shares, replicas);
    for (int i = first; i < first + count; i++)
        graph->outputs[i].value = share_of(graph->outputs[i].value, shares, replicas);
    return tpk_ir_rewrite(graph, NULL, NULL);
}
