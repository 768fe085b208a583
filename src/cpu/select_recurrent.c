/* The choice of kernels for recurrences. */
#include "cpu/recurrent.h"

/* The gather that gives an LSTM its inputs, if the kernel can read through it. */
static const ir_op *input_gather(const ir_op *lstm) {
    const ir_op *gather = made_by(lstm->operands[LSTM_XW], &tpk_op_gather);
    return gather && operand_type(gather, 0)->rank == 2 ? gather : NULL;
}

/* The scatter that undoes that gather, if nothing else wants the gradient of the inputs. */
static const ir_op *gradient_scatter(const ir_rewriter *rewriter, const ir_op *gradient) {
    const ir_op *gather = input_gather(gradient);
    const ir_op *user = rewriter->uses[gradient->results[LSTM_XW].id].only_user;
    return gather && user && user->def == &tpk_op_scatter_add && user->operands[1] == gather->operands[1]
               ? user
               : NULL;
}

/* In a shared prefix the rows' gradients are mixed, so only their sums by id may be wanted. */
static bool can_share_prefix(const ir_rewriter *rewriter, const ir_op *lstm) {
    if (!input_gather(lstm) || lstm->operands[LSTM_H0] || lstm->operands[LSTM_C0])
        return false;
    const ir_uses *tape = &rewriter->uses[lstm->results[LSTM_TAPE].id];
    const ir_op *gradient = tape->only_user;
    if (!gradient)
        return tape->count == 0;
    return rewriter->uses[gradient->results[LSTM_XW].id].count == 0 || gradient_scatter(rewriter, gradient);
}

static void map_results(ir_rewriter *rewriter, const ir_op *op, const ir_op *replacement) {
    for (int i = 0; i < op->result_count; i++)
        rewriter->map[op->results[i].id] = result_of(replacement, i);
}

static ir_attributes lstm_attributes(const host_target *host, const ir_op *op) {
    const int64_t units = operand_type(op, LSTM_U)->dims[0];
    return (ir_attributes){
        .size = units, .count = round_up(units, host->kernels->lanes), .flags = op->attributes.flags};
}

static ir_value *pack_recurrent_kernel(const ir_rewriter *rewriter, const ir_op *op) {
    const host_target *host = rewriter->context;
    ir_attributes attributes = lstm_attributes(host, op);
    attributes.flags |= packing_flag(host, op->operands[LSTM_XW]);
    ir_value *kernel = tpk_ir_mapped(rewriter, op->operands[LSTM_U]);
    return tpk_ir_apply(&tpk_op_recurrent_pack, &attributes, &kernel, 1);
}

static void select_lstm(ir_rewriter *rewriter, const ir_op *op) {
    const host_target *host = rewriter->context;
    const ir_op *gather = input_gather(op);
    ir_attributes attributes = lstm_attributes(host, op);
    ir_value *operands[FORWARD_OPERANDS] = {
        [FORWARD_INPUTS] = tpk_ir_mapped(rewriter, gather ? gather->operands[0] : op->operands[LSTM_XW]),
        [FORWARD_PACKED] = pack_recurrent_kernel(rewriter, op),
        [FORWARD_H0] = tpk_ir_mapped(rewriter, op->operands[LSTM_H0]),
        [FORWARD_C0] = tpk_ir_mapped(rewriter, op->operands[LSTM_C0]),
        [FORWARD_INDEX] = gather ? tpk_ir_mapped(rewriter, gather->operands[1]) : NULL};
    if (applies(host, REWRITE_SHARED_PREFIX) && can_share_prefix(rewriter, op)) {
        const bool fixed =
            operands[FORWARD_INPUTS]->scope == SCOPE_STATE && operands[FORWARD_PACKED]->scope == SCOPE_STATE;
        if (applies(host, REWRITE_KEPT_TABLES) && fixed &&
            rewriter->uses[op->results[LSTM_TAPE].id].count == 0) {
            ir_attributes prefix = attributes;
            prefix.sequences = operand_type(op, LSTM_XW)->dims[1];
            operands[FORWARD_PREFIX] = tpk_ir_apply(&tpk_op_recurrent_prefix, &prefix, operands, 2);
        }
        attributes.flags |= LSTM_SHARED_PREFIX;
    }
    map_results(rewriter, op,
                tpk_ir_emit(rewriter->target, &tpk_op_recurrent_forward, &attributes, operands,
                            FORWARD_OPERANDS, LSTM_RESULTS));
}

static void select_lstm_gradient(ir_rewriter *rewriter, const ir_op *op) {
    const ir_op *scatter = gradient_scatter(rewriter, op);
    ir_attributes attributes = lstm_attributes(rewriter->context, op);
    attributes.sequences = operand_type(op, LSTM_XW)->dims[1];
    if (scatter)
        attributes.type = scatter->attributes.type;
    ir_value *operands[BACKWARD_OPERANDS] = {
        [BACKWARD_TAPE] = tpk_ir_mapped(rewriter, op->operands[LSTM_FROM_TAPE]),
        [BACKWARD_PACKED] = pack_recurrent_kernel(rewriter, op),
        [BACKWARD_INDEX] = scatter ? tpk_ir_mapped(rewriter, scatter->operands[1]) : NULL,
        [BACKWARD_D_SEQUENCE] = tpk_ir_mapped(rewriter, op->operands[LSTM_D_SEQUENCE]),
        [BACKWARD_D_H] = tpk_ir_mapped(rewriter, op->operands[LSTM_D_H]),
        [BACKWARD_D_C] = tpk_ir_mapped(rewriter, op->operands[LSTM_D_C])};
    map_results(rewriter, op,
                tpk_ir_emit(rewriter->target, &tpk_op_recurrent_backward, &attributes, operands,
                            BACKWARD_OPERANDS, LSTM_OPERANDS));
}

bool tpk_has_recurrent_kernel(const ir_op *op) {
    return op->def == &tpk_op_lstm_scan || op->def == &tpk_op_lstm_scan_gradient;
}

bool tpk_select_recurrent(ir_rewriter *rewriter, const ir_op *op) {
    if (op->def == &tpk_op_lstm_scan)
        select_lstm(rewriter, op);
    else if (op->def == &tpk_op_lstm_scan_gradient)
        select_lstm_gradient(rewriter, op);
    return tpk_has_recurrent_kernel(op);
}
