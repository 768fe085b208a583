/* The choice of kernels for recurrences. */
#include "cpu/recurrent.h"

/* How far back a recurrence's inputs are followed to their ids. */
enum { MAX_FOLLOWED_OPS = 24 };

/* The gather that gives a recurrence its inputs, if the kernel can read through it. */
static const ir_op *input_gather(const ir_op *recurrence) {
    const ir_op *gather = made_by(recurrence->operands[RNN_XW], &tpk_op_gather);
    return gather && operand_type(gather, 0)->rank == 2 ? gather : NULL;
}

/* The scatter that undoes that gather, if nothing else wants the gradient of the inputs. */
static const ir_op *gradient_scatter(const ir_rewriter *rewriter, const ir_op *gradient) {
    const ir_op *gather = input_gather(gradient);
    const ir_op *user = rewriter->uses[gradient->results[RNN_XW].id].only_user;
    return gather && user && user->def == &tpk_op_scatter_add && user->operands[1] == gather->operands[1]
               ? user
               : NULL;
}

static bool treats_rows_alike(const ir_op *recurrence) {
    return !recurrence->operands[RNN_H0] && !recurrence->operands[RNN_C0] &&
           !recurrence->operands[RNN_MASK] && !recurrence->operands[RNN_FACTORS];
}

static bool is_same_for_all_rows(const ir_value *value) {
    return made_by(value, &tpk_op_constant) || !is_batched(&value->type) ||
           (made_by(value, &tpk_op_broadcast) && is_same_for_all_rows(value->op->operands[0]));
}

/* Ids such that rows which agree in them, up to some step of a walk in this direction, agree in the sequence
 * up to that step; NULL if none are known. `budget` counts down the ops that may still be looked at. */
static ir_value *deciding_ids(const ir_value *sequence, unsigned direction, int *budget) {
    const ir_op *op = sequence->op;
    if (--*budget < 0 || sequence->type.rank != 3)
        return NULL;
    if (op->def == &tpk_op_gather)
        return operand_type(op, 1)->rank == 2 ? op->operands[1] : NULL;
    const bool recurs = op->def == &tpk_op_recurrence && treats_rows_alike(op) &&
                        (op->attributes.flags & RNN_REVERSE) == direction;
    if (recurs || (op->def == &tpk_op_dot && !has_flag(op, DOT_OVER_ROWS)))
        return deciding_ids(op->operands[0], direction, budget);
    ir_value *ids = NULL;
    for (int i = 0; is_elementwise(op) && i < op->operand_count; i++) {
        if (is_same_for_all_rows(op->operands[i]))
            continue;
        ir_value *own = deciding_ids(op->operands[i], direction, budget);
        if (!own || (ids && ids != own))
            return NULL;
        ids = own;
    }
    return ids;
}

/* Whether a value, or any batch that is made from it, leaves the graph. */
static bool shows_rows(const ir_value *value) {
    const ir_graph *graph = graph_of(value);
    bool *reached = tpk_ir_allocate(graph->module, graph->value_count, sizeof *reached), shown = false;
    if (!reached)
        return true;
    reached[value->id] = true;
    for (int i = value->op->id + 1; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        for (int j = 0; j < op->operand_count; j++)
            for (int k = 0; op->operands[j] && reached[op->operands[j]->id] && k < op->result_count; k++)
                reached[op->results[k].id] = is_batched(&op->results[k].type);
    }
    for (int i = 0; i < graph->output_count; i++)
        shown |= reached[graph->outputs[i].value->id];
    return shown;
}

/* In a shared prefix the rows' gradients are mixed. Their inputs there are the same function of the weights,
 * so that changes no sum over the rows; but nothing else may be wanted of them. */
static ir_value *prefix_keys(const ir_rewriter *rewriter, const ir_op *recurrence) {
    const ir_uses *tape = &rewriter->uses[recurrence->results[RNN_TAPE].id];
    if (!applies(rewriter->context, REWRITE_SHARED_PREFIX) || !treats_rows_alike(recurrence) ||
        (tape->count > 0 && (!tape->only_user || !is_batched(operand_type(recurrence, RNN_XW)) ||
                             shows_rows(&tape->only_user->results[RNN_XW]))))
        return NULL;
    return deciding_ids(recurrence->operands[RNN_XW], recurrence->attributes.flags & RNN_REVERSE,
                        &(int){MAX_FOLLOWED_OPS});
}

static ir_attributes attributes_for(const host_target *host, const ir_op *op) {
    const int64_t units = operand_type(op, RNN_U)->dims[0];
    return (ir_attributes){.name = op->attributes.name,
                           .size = units,
                           .count = round_up(units, host->kernels->lanes),
                           .sequences = operand_type(op, RNN_XW)->dims[1],
                           .flags =
                               op->attributes.flags | (op->operands[RNN_FACTORS] ? RECURRENT_DROPOUT : 0)};
}

static ir_value *pack_weights(const ir_rewriter *rewriter, const ir_op *op) {
    const host_target *host = rewriter->context;
    ir_attributes attributes = attributes_for(host, op);
    attributes.sequences = 0;
    attributes.flags = (attributes.flags & PRODUCT_BF16) | packing_flag(host, op->operands[RNN_XW]);
    ir_value *weights[] = {tpk_ir_mapped(rewriter, op->operands[RNN_U]),
                           tpk_ir_mapped(rewriter, op->operands[RNN_BIAS])};
    return tpk_ir_apply(&tpk_op_recurrent_pack, &attributes, weights, 2);
}

static void select_forward(ir_rewriter *rewriter, const ir_op *op) {
    const host_target *host = rewriter->context;
    const ir_op *gather = input_gather(op);
    const ir_attributes attributes = attributes_for(host, op);
    ir_value *operands[FORWARD_OPERANDS] = {
        [FORWARD_INPUTS] = tpk_ir_mapped(rewriter, gather ? gather->operands[0] : op->operands[RNN_XW]),
        [FORWARD_PACKED] = pack_weights(rewriter, op),
        [FORWARD_H0] = tpk_ir_mapped(rewriter, op->operands[RNN_H0]),
        [FORWARD_C0] = tpk_ir_mapped(rewriter, op->operands[RNN_C0]),
        [FORWARD_MASK] = tpk_ir_mapped(rewriter, op->operands[RNN_MASK]),
        [FORWARD_FACTORS] = tpk_ir_mapped(rewriter, op->operands[RNN_FACTORS]),
        [FORWARD_INDEX] = gather ? tpk_ir_mapped(rewriter, gather->operands[1]) : NULL,
        [FORWARD_KEYS] = tpk_ir_mapped(rewriter, prefix_keys(rewriter, op))};
    const bool fixed =
        operands[FORWARD_INPUTS]->scope == SCOPE_STATE && operands[FORWARD_PACKED]->scope == SCOPE_STATE;
    if (gather && operands[FORWARD_KEYS] && fixed && applies(host, REWRITE_KEPT_TABLES) &&
        rewriter->uses[op->results[RNN_TAPE].id].count == 0) {
        ir_attributes prefix = attributes;
        prefix.flags &= PRODUCT_BF16;
        operands[FORWARD_PREFIX] = tpk_ir_apply(&tpk_op_recurrent_prefix, &prefix, operands, 2);
    }
    tpk_ir_replace_all(rewriter, op,
                       tpk_ir_emit(rewriter->target, &tpk_op_recurrent_forward, &attributes, operands,
                                   FORWARD_OPERANDS, RNN_RESULTS));
}

static void select_backward(ir_rewriter *rewriter, const ir_op *op) {
    const ir_op *scatter = gradient_scatter(rewriter, op);
    ir_attributes attributes = attributes_for(rewriter->context, op);
    if (scatter)
        attributes.type = scatter->attributes.type;
    ir_value *operands[BACKWARD_OPERANDS] = {
        [BACKWARD_TAPE] = tpk_ir_mapped(rewriter, op->operands[RNN_FROM_TAPE]),
        [BACKWARD_PACKED] = pack_weights(rewriter, op),
        [BACKWARD_MASK] = tpk_ir_mapped(rewriter, op->operands[RNN_MASK]),
        [BACKWARD_FACTORS] = tpk_ir_mapped(rewriter, op->operands[RNN_FACTORS]),
        [BACKWARD_INDEX] = scatter ? tpk_ir_mapped(rewriter, scatter->operands[1]) : NULL,
        [BACKWARD_D_SEQUENCE] = tpk_ir_mapped(rewriter, op->operands[RNN_D_SEQUENCE]),
        [BACKWARD_D_H] = tpk_ir_mapped(rewriter, op->operands[RNN_D_H]),
        [BACKWARD_D_C] = tpk_ir_mapped(rewriter, op->operands[RNN_D_C])};
    tpk_ir_replace_all(rewriter, op,
                       tpk_ir_emit(rewriter->target, &tpk_op_recurrent_backward, &attributes, operands,
                                   BACKWARD_OPERANDS, RNN_GRADIENTS));
}

bool tpk_has_recurrent_kernel(const ir_op *op) {
    return op->def == &tpk_op_recurrence || op->def == &tpk_op_recurrence_gradient;
}

bool tpk_select_recurrent(ir_rewriter *rewriter, const ir_op *op) {
    if (op->def == &tpk_op_recurrence)
        select_forward(rewriter, op);
    else if (op->def == &tpk_op_recurrence_gradient)
        select_backward(rewriter, op);
    return tpk_has_recurrent_kernel(op);
}
