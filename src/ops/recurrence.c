/* Recurrences and their gradients: composites, for which the host has fused kernels. */
#include "ops/recurrence.h"

#include "ops/gradient.h"

const char *const tpk_cell_names[] = {[CELL_LSTM] = "lstm", [CELL_GRU] = "gru", [CELL_SIMPLE] = "simple"};

static ir_type state_type(const ir_type *xw, cell_kind cell) {
    return with_dim(tpk_type_remove(*xw, 1, 1), 1, xw->dims[2] / gate_count(cell));
}

/* The operands as one step sees them. */
typedef struct {
    recurrent_cell cell;
    ir_value *given[RNN_OPERANDS];
    int64_t units;
} cell_step;

static ir_value *gate_of(const cell_step *step, ir_value *gates, int64_t gate) {
    return last_dim(&gates->type) == step->units ? gates
                                                 : tpk_ir_slice(gates, 1, gate * step->units, step->units);
}

/* h U for one gate. The gates share one product unless they see different h. */
static ir_value *product_for(const cell_step *step, ir_value *h, int64_t gate) {
    ir_value *factors = step->given[RNN_FACTORS], *kernel = step->given[RNN_U];
    const unsigned precision = step->cell.flags & PRODUCT_BF16;
    if (!factors && !step->cell.resets_before)
        return gate_of(step, tpk_ir_dot(h, kernel, precision), gate);
    if (factors)
        h = tpk_ir_multiply(h, tpk_ir_reshape(tpk_ir_slice(factors, 1, gate, 1), h->type));
    return tpk_ir_dot(h, gate_of(step, kernel, gate), precision);
}

static ir_value *sum_for(const cell_step *step, int64_t gate) {
    ir_value *product = product_for(step, step->given[RNN_H0], gate);
    return tpk_ir_add(gate_of(step, step->given[RNN_XW], gate), product);
}

static void step_lstm(const cell_step *step, ir_value **next) {
    const ir_activation open = step->cell.gate_activation, squash = step->cell.activation;
    ir_value *input = open(sum_for(step, 0));
    ir_value *kept = tpk_ir_multiply(open(sum_for(step, 1)), step->given[RNN_C0]);
    next[1] = tpk_ir_add(kept, tpk_ir_multiply(input, squash(sum_for(step, 2))));
    ir_value *output = open(sum_for(step, 3));
    next[0] = tpk_ir_multiply(output, squash(next[1]));
}

static void step_gru(const cell_step *step, ir_value **next) {
    ir_value *h = step->given[RNN_H0], *bias = step->given[RNN_BIAS];
    ir_value *update = step->cell.gate_activation(sum_for(step, 0));
    ir_value *reset = step->cell.gate_activation(sum_for(step, 1));
    ir_value *product = product_for(step, step->cell.resets_before ? tpk_ir_multiply(reset, h) : h, 2);
    if (!step->cell.resets_before)
        product =
            tpk_ir_multiply(reset, bias ? tpk_ir_add(product, tpk_ir_broadcast(bias, 0, h->type)) : product);
    ir_value *candidate = step->cell.activation(tpk_ir_add(gate_of(step, step->given[RNN_XW], 2), product));
    ir_value *taken = tpk_ir_multiply(tpk_ir_subtract(tpk_ir_constant_like(h, 1), update), candidate);
    next[0] = tpk_ir_add(tpk_ir_multiply(update, h), taken);
}

static void fill_in_states(ir_value **operands, cell_kind cell) {
    const ir_value *xw = operands[RNN_XW];
    for (int i = RNN_H0; i < RNN_H0 + state_count(cell); i++)
        if (!operands[i])
            operands[i] = tpk_ir_constant(graph_of(xw), state_type(&xw->type, cell), 0);
}

/* The recurrence as a scan of primitives. */
static void build_scan(recurrent_cell cell, ir_value *const *operands, ir_value **results) {
    static const struct {
        const char *name;
        int operand;
    } order[] = {{"h", RNN_H0}, {"c", RNN_C0},      {"xw", RNN_XW},          {"mask", RNN_MASK},
                 {"u", RNN_U},  {"bias", RNN_BIAS}, {"factors", RNN_FACTORS}};
    ir_value *full[RNN_OPERANDS], *scanned[RNN_OPERANDS], *next[MAX_STATES];
    for (int i = 0; i < RNN_OPERANDS; i++)
        full[i] = operands[i];
    fill_in_states(full, cell.cell);
    const ir_type state = state_type(&full[RNN_XW]->type, cell.cell);
    ir_graph *graph = graph_of(full[RNN_XW]), *body = tpk_ir_graph_new(graph->module);
    cell_step step = {.cell = cell, .units = state.dims[1]};
    for (int i = 0, count = 0; i < RNN_OPERANDS; i++) {
        const int operand = order[i].operand;
        if (!full[operand])
            continue;
        const ir_type type = (scanned[count++] = full[operand])->type;
        step.given[operand] = tpk_ir_parameter(
            body, order[i].name,
            operand == RNN_XW || operand == RNN_MASK ? tpk_type_remove(type, 1, 1) : type, SCOPE_REPLICA);
    }
    if (cell.cell == CELL_LSTM)
        step_lstm(&step, next);
    else if (cell.cell == CELL_GRU)
        step_gru(&step, next);
    else
        next[0] = cell.activation(sum_for(&step, 0));
    const int states = (int)state_count(cell.cell);
    for (int i = 0; i < states; i++) {
        if (step.given[RNN_MASK])
            next[i] = tpk_ir_select(tpk_ir_broadcast(step.given[RNN_MASK], 1, state), next[i],
                                    step.given[RNN_H0 + i]);
        tpk_ir_output(body, next[i], UPDATES_NOTHING);
    }
    tpk_ir_output(body, next[0], UPDATES_NOTHING);
    const ir_op *scan = tpk_ir_scan(body, scanned, states, full[RNN_MASK] ? 2 : 1,
                                    cell.flags & RNN_REVERSE ? SCAN_REVERSE : 0);
    results[RNN_H] = result_of(scan, 0);
    results[RNN_C] = states > 1 ? result_of(scan, 1) : tpk_ir_constant(graph, state, 0);
    results[RNN_SEQUENCE] = result_of(scan, states);
    results[RNN_TAPE] = tpk_ir_constant(graph, with_dim(state, 1, 0), 0);
}

static const char *infer_forward(const ir_op *op, ir_type *results) {
    const ir_type *xw = operand_type(op, RNN_XW);
    const int64_t gates = gate_count(cell_of(op));
    if (xw->element != IR_F32 || xw->rank != 3 || xw->dims[1] < 1 || xw->dims[2] % gates != 0)
        return "the inputs must be floats of shape (batch, steps, gates * units)";
    const ir_type state = state_type(xw, cell_of(op));
    if (!is_absent_or(op, RNN_U, matrix_type(state.dims[1], xw->dims[2])) ||
        !is_absent_or(op, RNN_H0, state) || !is_absent_or(op, RNN_C0, state) ||
        !is_absent_or(op, RNN_BIAS, tpk_type_remove(state, 0, 1)) ||
        !is_absent_or(op, RNN_MASK, with_element(tpk_type_remove(*xw, 2, 1), IR_BOOL)) ||
        !is_absent_or(op, RNN_FACTORS, tpk_type_insert(state, 1, gates)))
        return "the recurrent kernel, a state or a mask does not fit the inputs";
    if ((op->operands[RNN_C0] && cell_of(op) != CELL_LSTM) ||
        (op->operands[RNN_BIAS] && cell_of(op) != CELL_GRU))
        return "it has an operand of another kind of cell";
    results[RNN_SEQUENCE] = with_dim(*xw, 2, state.dims[1]);
    results[RNN_H] = results[RNN_C] = state;
    results[RNN_TAPE] = with_dim(state, 1, 0);
    return NULL;
}

static void decompose_forward(const ir_op *op, ir_value *const *operands, ir_value **results) {
    build_scan((recurrent_cell){cell_of(op), tpk_ir_tanh, tpk_ir_sigmoid, op->attributes.flags, false},
               operands, results);
}

static void differentiate(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *operands[RNN_GRADIENT_OPERANDS] = {[RNN_FROM_TAPE] = &op->results[RNN_TAPE],
                                                 [RNN_D_SEQUENCE] = d_results[RNN_SEQUENCE],
                                                 [RNN_D_H] = d_results[RNN_H],
                                                 [RNN_D_C] =
                                                     cell_of(op) == CELL_LSTM ? d_results[RNN_C] : NULL};
    for (int i = 0; i < RNN_OPERANDS; i++)
        operands[i] = op->operands[i];
    const ir_op *gradient = tpk_ir_emit(op->graph, &tpk_op_recurrence_gradient, &op->attributes, operands,
                                        RNN_GRADIENT_OPERANDS, RNN_GRADIENTS);
    for (int i = 0; i < RNN_GRADIENTS; i++)
        d_operands[i] = result_of(gradient, i);
}

const ir_op_def tpk_op_recurrence = {.name = "recurrence",
                                     .flag_names = {"bf16", "reverse"},
                                     .infer = infer_forward,
                                     .decompose = decompose_forward,
                                     .gradient = differentiate};

static const char *infer_gradient(const ir_op *op, ir_type *results) {
    ir_type forward[RNN_RESULTS];
    const char *complaint = infer_forward(op, forward);
    if (complaint)
        return complaint;
    for (int i = 0; i < RNN_TAPE; i++)
        if (!is_absent_or(op, RNN_D_SEQUENCE + i, forward[i]))
            return "a gradient does not fit its result";
    results[RNN_XW] = *operand_type(op, RNN_XW);
    results[RNN_U] = *operand_type(op, RNN_U);
    results[RNN_H0] = results[RNN_C0] = forward[RNN_H];
    results[RNN_BIAS] = tpk_type_remove(forward[RNN_H], 0, 1);
    return NULL;
}

/* Runs the recurrence again and differentiates that, so the tape is not needed. */
static void decompose_gradient(const ir_op *op, ir_value *const *operands, ir_value **results) {
    ir_graph *graph = graph_of(operands[RNN_XW]);
    ir_value *inputs[RNN_OPERANDS], *outputs[RNN_RESULTS];
    for (int i = 0; i < RNN_OPERANDS; i++)
        inputs[i] = operands[i];
    fill_in_states(inputs, cell_of(op));
    /* Equal ops are merged, and two absent states must not become one value with one gradient. */
    if (inputs[RNN_C0] == inputs[RNN_H0])
        inputs[RNN_C0] = tpk_ir_scale(inputs[RNN_C0], 0);
    decompose_forward(op, inputs, outputs);
    for (int i = RNN_C0; i < RNN_GRADIENTS; i++)
        if (!inputs[i])
            inputs[i] = tpk_ir_constant(graph, op->results[i].type, 1);
    ir_value *d_outputs[] = {operands[RNN_D_SEQUENCE], operands[RNN_D_H], operands[RNN_D_C]};
    tpk_ir_pull_back(graph, (gradient_list){outputs, d_outputs, RNN_TAPE},
                     (gradient_list){inputs, results, RNN_GRADIENTS});
}

const ir_op_def tpk_op_recurrence_gradient = {.name = "recurrence_gradient",
                                              .flag_names = {"bf16", "reverse"},
                                              .infer = infer_gradient,
                                              .decompose = decompose_gradient,
                                              .sums_rows = true};

void tpk_ir_recurrence(recurrent_cell cell, ir_value *const operands[RNN_OPERANDS],
                       ir_value *results[RNN_RESULTS]) {
    if (cell.activation != tpk_ir_tanh ||
        (cell.cell != CELL_SIMPLE && cell.gate_activation != tpk_ir_sigmoid) || cell.resets_before) {
        build_scan(cell, operands, results);
        return;
    }
    const ir_op *op = tpk_ir_emit(graph_of(operands[RNN_XW]), &tpk_op_recurrence,
                                  &(ir_attributes){.name = tpk_cell_names[cell.cell], .flags = cell.flags},
                                  operands, RNN_OPERANDS, RNN_RESULTS);
    for (int i = 0; i < RNN_RESULTS; i++)
        results[i] = result_of(op, i);
}
