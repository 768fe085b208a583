/* The LSTM's recurrence and its gradient: composites, for which the host has fused kernels. */
#include "ops/recurrence.h"
#include "ops/gradient.h"

static ir_type state_type(const ir_type *xw) {
    return with_dim(tpk_type_remove(*xw, 1, 1), 1, xw->dims[2] / 4);
}

static void fill_in_states(ir_value *const *operands, ir_value *full[LSTM_OPERANDS]) {
    const ir_value *xw = full[LSTM_XW] = operands[LSTM_XW];
    full[LSTM_U] = operands[LSTM_U];
    for (int i = LSTM_H0; i <= LSTM_C0; i++)
        full[i] = operands[i] ? operands[i] : tpk_ir_constant(graph_of(xw), state_type(&xw->type), 0);
}

/* The recurrence as a scan of primitives. */
static void build_scan(ir_value *const *operands, ir_activation activation, ir_activation gate_activation,
                       unsigned flags, ir_value **results) {
    ir_value *full[LSTM_OPERANDS];
    fill_in_states(operands, full);
    const ir_type *xw = &full[LSTM_XW]->type, state = state_type(xw);
    const int64_t units = state.dims[1];
    ir_graph *graph = graph_of(full[LSTM_XW]), *body = tpk_ir_graph_new(graph->module);
    ir_value *h = tpk_ir_parameter(body, "h", state, SCOPE_REPLICA);
    ir_value *c = tpk_ir_parameter(body, "c", state, SCOPE_REPLICA);
    ir_value *x = tpk_ir_parameter(body, "xw", tpk_type_remove(*xw, 1, 1), SCOPE_REPLICA);
    ir_value *u = tpk_ir_parameter(body, "u", full[LSTM_U]->type, SCOPE_REPLICA);

    ir_value *z = tpk_ir_add(x, tpk_ir_dot(h, u, flags));
    ir_value *input = gate_activation(tpk_ir_slice(z, 1, 0, units));
    ir_value *forget = gate_activation(tpk_ir_slice(z, 1, units, units));
    ir_value *candidate = activation(tpk_ir_slice(z, 1, 2 * units, units));
    ir_value *output = gate_activation(tpk_ir_slice(z, 1, 3 * units, units));
    ir_value *kept = tpk_ir_multiply(forget, c);
    ir_value *next_c = tpk_ir_add(kept, tpk_ir_multiply(input, candidate));
    ir_value *next_h = tpk_ir_multiply(output, activation(next_c));
    tpk_ir_output(body, next_h, UPDATES_NOTHING);
    tpk_ir_output(body, next_c, UPDATES_NOTHING);
    tpk_ir_output(body, next_h, UPDATES_NOTHING);

    ir_value *scanned[] = {full[LSTM_H0], full[LSTM_C0], full[LSTM_XW], full[LSTM_U]};
    const ir_op *scan = tpk_ir_scan(body, scanned, 2, 1, 0);
    results[LSTM_H] = result_of(scan, 0);
    results[LSTM_C] = result_of(scan, 1);
    results[LSTM_SEQUENCE] = result_of(scan, 2);
    results[LSTM_TAPE] = tpk_ir_constant(graph, with_dim(state, 1, 0), 0);
}

static bool is_absent_or(const ir_op *op, int operand, const ir_type *type) {
    return !op->operands[operand] || tpk_type_equal(operand_type(op, operand), type);
}

static const char *infer_forward(const ir_op *op, ir_type *results) {
    const ir_type *xw = operand_type(op, LSTM_XW);
    if (xw->element != IR_F32 || xw->rank != 3 || xw->dims[1] < 1 || xw->dims[2] % 4 != 0)
        return "the inputs must be floats of shape (batch, steps, 4 units)";
    const ir_type state = state_type(xw), u = matrix_type(state.dims[1], xw->dims[2]);
    if (!is_absent_or(op, LSTM_U, &u) || !is_absent_or(op, LSTM_H0, &state) ||
        !is_absent_or(op, LSTM_C0, &state))
        return "the recurrent kernel or a state does not fit the inputs";
    results[LSTM_SEQUENCE] = with_dim(*xw, 2, state.dims[1]);
    results[LSTM_H] = results[LSTM_C] = state;
    results[LSTM_TAPE] = with_dim(state, 1, 0);
    return NULL;
}

static void decompose_forward(const ir_op *op, ir_value *const *operands, ir_value **results) {
    build_scan(operands, tpk_ir_tanh, tpk_ir_sigmoid, op->attributes.flags, results);
}

static void differentiate(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *operands[LSTM_GRADIENT_OPERANDS] = {[LSTM_FROM_TAPE] = &op->results[LSTM_TAPE],
                                                  [LSTM_D_SEQUENCE] = d_results[LSTM_SEQUENCE],
                                                  [LSTM_D_H] = d_results[LSTM_H],
                                                  [LSTM_D_C] = d_results[LSTM_C]};
    for (int i = 0; i < LSTM_OPERANDS; i++)
        operands[i] = op->operands[i];
    const ir_op *gradient = tpk_ir_emit(op->graph, &tpk_op_lstm_scan_gradient, &op->attributes, operands,
                                        LSTM_GRADIENT_OPERANDS, LSTM_OPERANDS);
    for (int i = 0; i < LSTM_OPERANDS; i++)
        d_operands[i] = result_of(gradient, i);
}

const ir_op_def tpk_op_lstm_scan = {.name = "lstm_scan",
                                    .flag_names = {"bf16"},
                                    .infer = infer_forward,
                                    .decompose = decompose_forward,
                                    .gradient = differentiate};

static const char *infer_gradient(const ir_op *op, ir_type *results) {
    ir_type forward[LSTM_RESULTS];
    const char *complaint = infer_forward(op, forward);
    if (complaint)
        return complaint;
    for (int i = 0; i < LSTM_TAPE; i++)
        if (!is_absent_or(op, LSTM_D_SEQUENCE + i, &forward[i]))
            return "a gradient does not fit its result";
    results[LSTM_XW] = *operand_type(op, LSTM_XW);
    results[LSTM_U] = *operand_type(op, LSTM_U);
    results[LSTM_H0] = results[LSTM_C0] = forward[LSTM_H];
    return NULL;
}

/* Runs the recurrence again and differentiates that, so the tape is not needed. */
static void decompose_gradient(const ir_op *op, ir_value *const *operands, ir_value **results) {
    ir_graph *graph = graph_of(operands[LSTM_XW]);
    ir_value *inputs[LSTM_OPERANDS], *outputs[LSTM_RESULTS];
    fill_in_states(operands, inputs);
    /* Equal ops are merged, and two absent states must not become one value with one gradient. */
    if (inputs[LSTM_C0] == inputs[LSTM_H0])
        inputs[LSTM_C0] = tpk_ir_scale(inputs[LSTM_C0], 0);
    decompose_forward(op, inputs, outputs);
    ir_value *d_outputs[] = {operands[LSTM_D_SEQUENCE], operands[LSTM_D_H], operands[LSTM_D_C]};
    tpk_ir_pull_back(graph, (gradient_list){outputs, d_outputs, LSTM_TAPE},
                     (gradient_list){inputs, results, LSTM_OPERANDS});
}

const ir_op_def tpk_op_lstm_scan_gradient = {.name = "lstm_scan_gradient",
                                             .flag_names = {"bf16"},
                                             .infer = infer_gradient,
                                             .decompose = decompose_gradient,
                                             .sums_rows = true};

void tpk_ir_lstm(ir_value *const operands[LSTM_OPERANDS], ir_activation activation,
                 ir_activation gate_activation, unsigned flags, ir_value *results[LSTM_RESULTS]) {
    if (activation != tpk_ir_tanh || gate_activation != tpk_ir_sigmoid) {
        build_scan(operands, activation, gate_activation, flags, results);
        return;
    }
    const ir_op *op = tpk_ir_emit(graph_of(operands[LSTM_XW]), &tpk_op_lstm_scan,
                                  &(ir_attributes){.flags = flags}, operands, LSTM_OPERANDS, LSTM_RESULTS);
    for (int i = 0; i < LSTM_RESULTS; i++)
        results[i] = result_of(op, i);
}
