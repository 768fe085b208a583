/* The table of op cases. A new op adds a row here, and the tests of gradients, passes and the host run it. */
#include "support/op_cases.h"

#include "ops/attention.h"

enum { ROWS = CASE_ROWS, STEPS = 4, UNITS = 3 };

static ir_value *unary(trial *t, int function) {
    const bool positive = function == MAP_LOG || function == MAP_SQRT;
    return tpk_ir_unary((map_function)function, ranged_input(t, BATCH(ROWS, 5), positive ? 0.2 : -0.8, 2));
}

static ir_value *binary(trial *t, int function) {
    ir_value *a = ranged_input(t, BATCH(ROWS, 5), -1, 3);
    return tpk_ir_binary((map_function)function, a, ranged_input(t, BATCH(ROWS, 5), 0.5, 2));
}

static ir_value *same_operand_twice(trial *t, int function) {
    ir_value *x = random_input(t, BATCH(ROWS, 5));
    return tpk_ir_binary((map_function)function, x, x);
}

static ir_value *selection(trial *t, int comparison) {
    ir_value *ids = tpk_ir_convert(id_input(t, BATCH(ROWS, 5), 3), IR_F32);
    ir_value *condition = tpk_ir_binary((map_function)comparison, ids, tpk_ir_constant_like(ids, 1));
    ir_value *a = random_input(t, ids->type);
    return tpk_ir_select(condition, a, random_input(t, ids->type));
}

static ir_value *reshape(trial *t, int batched) {
    return batched ? tpk_ir_reshape(random_input(t, BATCH(ROWS, 2, 3)), BATCH(ROWS, 6))
                   : tpk_ir_reshape(random_input(t, FIXED(4, 3)), FIXED(2, 6));
}

static ir_value *broadcast(trial *t, int axis) {
    const ir_type type = BATCH(ROWS, 2, 3, 4);
    return tpk_ir_broadcast(random_input(t, tpk_type_remove(type, axis, 2)), axis, type);
}

static ir_value *broadcast_scalar(trial *t, int width) {
    ir_value *x = random_input(t, BATCH(ROWS, width));
    return tpk_ir_multiply(x, tpk_ir_broadcast(random_input(t, SCALAR), 0, x->type));
}

static ir_value *slice(trial *t, int start) {
    return tpk_ir_slice(random_input(t, BATCH(ROWS, 5, 2)), 1, start, 3);
}

static ir_value *concatenate(trial *t, int axis) {
    const ir_type type = axis == 0 ? FIXED(2, 3, 2) : BATCH(ROWS, 3, 2);
    ir_value *a = random_input(t, type), *b = random_input(t, with_dim(type, axis, 1));
    return tpk_ir_concatenate((ir_value *[]){a, b, a}, 3, axis);
}

static ir_value *reduce_sum(trial *t, int axis) {
    return tpk_ir_reduce_sum(random_input(t, BATCH(ROWS, 2, 3, 4)), axis, 2);
}

static ir_value *reduce_max(trial *t, int axis) {
    return tpk_ir_reduce_max(random_input(t, BATCH(ROWS, 5, 3)), axis);
}

static ir_value *transpose(trial *t, int variant) {
    static const int64_t orders[][4] = {{0, 2, 1, 3}, {0, 3, 1, 2}, {3, 0, 1, 2}};
    return tpk_ir_transpose(random_input(t, variant == 2 ? FIXED(5, 2, 1, 4) : BATCH(ROWS, 2, 3, 4)),
                            orders[variant]);
}

static ir_value *reverse(trial *t, int axis) {
    return tpk_ir_reverse(random_input(t, BATCH(ROWS, 5, 3)), axis);
}

static ir_value *expand(trial *t, int variant) {
    const ir_type types[] = {BATCH(ROWS, 1, 3, 1), FIXED(2, 1, 4), FIXED(1, 1, 3, 4)};
    return tpk_ir_expand(random_input(t, types[variant]), BATCH(ROWS, 2, 3, 4));
}

static ir_value *times_iota(trial *t, int axis) {
    ir_value *x = random_input(t, BATCH(ROWS, 5, 3));
    return tpk_ir_multiply(x, tpk_ir_iota(t->graph, x->type, axis));
}

static ir_value *fold_time(trial *t, int steps) {
    ir_value *x = random_input(t, BATCH(ROWS, steps, 3));
    ir_value *folded = tpk_ir_reshape(x, SHAPED(-steps, ROWS * steps, 3));
    return tpk_ir_reshape(tpk_ir_softmax(tpk_ir_dot(folded, random_input(t, FIXED(3, 3)), 0)), x->type);
}

/* The rows meet in a sum, and each then reads that sum. */
static ir_value *centre(trial *t, int width) {
    ir_value *x = random_input(t, BATCH(ROWS, width));
    ir_value *mean = tpk_ir_scale(tpk_ir_reduce_sum(x, 0, 1), 1.0 / ROWS);
    return tpk_ir_tanh(tpk_ir_subtract(x, tpk_ir_broadcast(mean, 0, x->type)));
}

static ir_value *dot(trial *t, int flags) {
    ir_value *a = random_input(t, BATCH(ROWS, 2, 3));
    const ir_type b = flags == DOT_OVER_ROWS ? BATCH(ROWS, 2, 5) : flags ? FIXED(5, 3) : FIXED(3, 5);
    return tpk_ir_dot(a, random_input(t, b), (unsigned)flags);
}

static ir_value *batched_dot(trial *t, int flags) {
    ir_value *a = random_input(t, flags & TRANSPOSE_A ? BATCH(ROWS, 2, 3, 4) : BATCH(ROWS, 2, 4, 3));
    ir_value *b = random_input(t, flags & TRANSPOSE_B ? BATCH(ROWS, 2, 5, 3) : BATCH(ROWS, 2, 3, 5));
    return tpk_ir_batched_dot(a, b, (unsigned)flags);
}

static ir_type table_type(int rank) {
    return rank == 1 ? FIXED(7) : rank == 2 ? FIXED(7, 3) : FIXED(7, 3, 2);
}

static ir_value *gather(trial *t, int rank) {
    ir_value *ids = id_input(t, BATCH(ROWS, 2), 6);
    return tpk_ir_gather(random_input(t, table_type(rank)), ids);
}

static ir_value *gather_without_batch(trial *t, int count) {
    ir_value *ids = id_input(t, FIXED(count), 6);
    return tpk_ir_gather(random_input(t, table_type(2)), ids);
}

static ir_value *scatter_add(trial *t, int width) {
    ir_value *ids = id_input(t, BATCH(ROWS, 2), 6);
    return tpk_ir_scatter_add(random_input(t, BATCH(ROWS, 2, width)), ids, FIXED(7, width));
}

static ir_value *body_parameter(ir_graph *body, ir_type type) {
    return tpk_ir_parameter(body, NULL, type, SCOPE_REPLICA);
}

/* Two carries that trade places, a sequence of floats and one of ids, and whole operands with and without
 * the batch. */
static ir_value *scan(trial *t, int flags) {
    const ir_type state = BATCH(ROWS, UNITS);
    const ir_type types[] = {state,
                             state,
                             BATCH(ROWS, STEPS, UNITS),
                             with_element(BATCH(ROWS, STEPS), IR_I32),
                             FIXED(UNITS, UNITS),
                             FIXED(5, UNITS),
                             state};
    ir_graph *body = tpk_ir_graph_new(t->module);
    ir_value *operands[TPK_COUNT(types)], *in[TPK_COUNT(types)];
    for (size_t i = 0; i < TPK_COUNT(types); i++) {
        operands[i] = types[i].element == IR_I32 ? id_input(t, types[i], 5) : random_input(t, types[i]);
        in[i] = body_parameter(body, i == 2 || i == 3 ? tpk_type_remove(types[i], 1, 1) : types[i]);
    }
    ir_value *input = tpk_ir_add(in[2], tpk_ir_gather(in[5], in[3]));
    ir_value *next = tpk_ir_tanh(tpk_ir_add(input, tpk_ir_dot(in[1], in[4], 0)));
    give(next);
    give(in[0]);
    give(tpk_ir_multiply(next, in[6]));
    const ir_op *op = tpk_ir_scan(body, operands, 2, 2, (unsigned)flags);
    ir_value *last = tpk_ir_multiply(result_of(op, 0), result_of(op, 1));
    return tpk_ir_add(result_of(op, 2), tpk_ir_broadcast(last, 1, types[2]));
}

/* No carry, and a composite in the body. */
static ir_value *scan_as_map(trial *t, int flags) {
    ir_graph *body = tpk_ir_graph_new(t->module);
    ir_value *logits = body_parameter(body, BATCH(ROWS, 2));
    give(tpk_ir_sigmoid_cross_entropy(logits, body_parameter(body, BATCH(ROWS, 2))));
    ir_value *sequence = random_input(t, BATCH(ROWS, STEPS, 2)), *labels = random_input(t, BATCH(ROWS, 2));
    return result_of(tpk_ir_scan(body, (ir_value *[]){sequence, labels}, 0, 1, (unsigned)flags), 0);
}

static ir_value *cross_entropy(trial *t, int largest_logit) {
    ir_value *logits = ranged_input(t, BATCH(ROWS, 3), -largest_logit, largest_logit);
    return tpk_ir_sigmoid_cross_entropy(logits, ranged_input(t, logits->type, 0, 1));
}

static ir_value *softmax(trial *t, int largest_logit) {
    return tpk_ir_softmax(ranged_input(t, BATCH(ROWS, 2, 5), largest_logit - 4, largest_logit));
}

static ir_value *log_softmax(trial *t, int largest_logit) {
    return tpk_ir_log_softmax(ranged_input(t, BATCH(ROWS, 2, 5), -largest_logit, largest_logit));
}

/* Whole numbers below 3, which no gradient is asked for. */
static ir_value *constants(trial *t, ir_type type) {
    return tpk_ir_convert(id_input(t, type, 3), IR_F32);
}

/* Variant 0 has no bias, 1 a bias for each key, and 2 a bias and a factor for each score. */
static ir_value *attention(trial *t, int variant) {
    ir_value *operands[ATTENTION_OPERANDS] = {random_input(t, BATCH(ROWS, 3, 2, 4))};
    operands[ATTENTION_KEY] = random_input(t, BATCH(ROWS, 5, 2, 4));
    operands[ATTENTION_VALUE] = random_input(t, BATCH(ROWS, 5, 2, 3));
    if (variant > 0)
        operands[ATTENTION_BIAS] = constants(t, variant == 1 ? BATCH(ROWS, 1, 1, 5) : BATCH(ROWS, 2, 3, 5));
    if (variant > 1)
        operands[ATTENTION_FACTORS] = constants(t, BATCH(ROWS, 2, 3, 5));
    return tpk_ir_attention(operands, 0.7, 0);
}

static ir_value *layer_norm(trial *t, int width) {
    ir_value *x = ranged_input(t, BATCH(ROWS, 2, width), 1, 3), *gamma = random_input(t, FIXED(width));
    return tpk_ir_layer_norm(x, gamma, random_input(t, FIXED(width)), 0.01);
}

static const op_case cases[] = {
    {"negate", unary, MAP_NEGATE},
    {"abs", unary, MAP_ABS},
    {"exp", unary, MAP_EXP},
    {"log", unary, MAP_LOG},
    {"log1p", unary, MAP_LOG1P},
    {"sqrt", unary, MAP_SQRT},
    {"tanh", unary, MAP_TANH},
    {"logistic", unary, MAP_LOGISTIC},
    {"erf", unary, MAP_ERF},
    {"add", binary, MAP_ADD},
    {"subtract", binary, MAP_SUBTRACT},
    {"multiply", binary, MAP_MULTIPLY},
    {"divide", binary, MAP_DIVIDE},
    {"maximum", binary, MAP_MAXIMUM},
    {"minimum", binary, MAP_MINIMUM},
    {"square", same_operand_twice, MAP_MULTIPLY},
    {"maximum of equals", same_operand_twice, MAP_MAXIMUM},
    {"select by greater", selection, MAP_GREATER},
    {"select by equal", selection, MAP_EQUAL},
    {"reshape", reshape, false},
    {"reshape a batch", reshape, true},
    {"broadcast over the batch", broadcast, 0},
    {"broadcast in the middle", broadcast, 1},
    {"broadcast at the end", broadcast, 2},
    {"broadcast a scalar", broadcast_scalar, 3},
    {"slice the front", slice, 0},
    {"slice the middle", slice, 1},
    {"slice the end", slice, 2},
    {"concatenate rows", concatenate, 0},
    {"concatenate in the middle", concatenate, 1},
    {"concatenate at the end", concatenate, 2},
    {"sum the batch", reduce_sum, 0},
    {"sum the middle", reduce_sum, 1},
    {"sum the end", reduce_sum, 2},
    {"largest in the middle", reduce_max, 1},
    {"largest at the end", reduce_max, 2},
    {"transpose whole runs", transpose, 0},
    {"transpose the last axis", transpose, 1},
    {"transpose without a batch", transpose, 2},
    {"reverse the middle", reverse, 1},
    {"reverse the end", reverse, 2},
    {"expand a batch", expand, 0},
    {"expand to more axes", expand, 1},
    {"expand over the batch", expand, 2},
    {"iota in the middle", times_iota, 1},
    {"iota at the end", times_iota, 2},
    {"fold time into the batch", fold_time, 4},
    {"centre the batch", centre, 3},
    {"dot", dot, 0},
    {"dot transposed", dot, DOT_TRANSPOSED},
    {"dot over rows", dot, DOT_OVER_ROWS},
    {"batched dot", batched_dot, 0},
    {"batched dot, a transposed", batched_dot, TRANSPOSE_A},
    {"batched dot, b transposed", batched_dot, TRANSPOSE_B},
    {"batched dot, both transposed", batched_dot, TRANSPOSE_A | TRANSPOSE_B},
    {"gather scalars", gather, 1},
    {"gather rows", gather, 2},
    {"gather matrices", gather, 3},
    {"gather without a batch", gather_without_batch, 9},
    {"scatter_add", scatter_add, 3},
    {"scan", scan, 0},
    {"scan in reverse", scan, SCAN_REVERSE},
    {"scan without carries", scan_as_map, 0},
    {"softmax", softmax, 2},
    {"softmax of large logits", softmax, 100},
    {"log-softmax", log_softmax, 2},
    {"log-softmax of distant logits", log_softmax, 200},
    {"attention", attention, 0},
    {"attention with a bias by key", attention, 1},
    {"attention with a bias and factors", attention, 2},
    {"layer normalization", layer_norm, 5},
    {"cross-entropy", cross_entropy, 3},
    {"cross-entropy of large logits", cross_entropy, 200},
};

const op_case *op_case_at(int index) {
    if ((size_t)index < TPK_COUNT(cases))
        return &cases[index];
    index -= (int)TPK_COUNT(cases);
    for (int i = 0; image_case_at(i); i++)
        if (index-- == 0)
            return image_case_at(i);
    return recurrence_case_at(index);
}

trial differentiated_case(const op_case *row) {
    trial t = trial_begin(1);
    ir_value *result = row->build(&t, row->variant);
    const int inputs = t.graph->parameter_count;
    ir_value *loss = weighted_total(&t, result);
    give_gradients(loss, inputs);
    give(result);
    give(loss);
    return t;
}
