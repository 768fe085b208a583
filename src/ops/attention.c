/* Attention and its gradient: composites, so that the host need not store a score for each query and key. */
#include "ops/attention.h"

#include "ops/gradient.h"

/* Between (batch, steps, heads, size) and (batch, heads, steps, size). */
static ir_value *swap_heads(ir_value *x) {
    if (x->type.rank == 4 && (x->type.dims[1] == 1 || x->type.dims[2] == 1))
        return tpk_ir_reshape(x, with_dim(with_dim(x->type, 1, x->type.dims[2]), 2, x->type.dims[1]));
    return tpk_ir_transpose(x, (const int64_t[TPK_MAX_RANK]){0, 2, 1, 3});
}

ir_value *tpk_ir_attention_weights(ir_value *const operands[ATTENTION_OPERANDS], double scale,
                                   unsigned precision) {
    ir_value *scores = tpk_ir_batched_dot(swap_heads(operands[ATTENTION_QUERY]),
                                          swap_heads(operands[ATTENTION_KEY]), precision | TRANSPOSE_B);
    scores = tpk_ir_scale(scores, scale);
    if (operands[ATTENTION_BIAS])
        scores = tpk_ir_add(scores, tpk_ir_expand(operands[ATTENTION_BIAS], scores->type));
    return tpk_ir_softmax(scores);
}

ir_value *tpk_ir_attend(ir_value *weights, ir_value *const operands[ATTENTION_OPERANDS], unsigned precision) {
    if (operands[ATTENTION_FACTORS])
        weights = tpk_ir_multiply(weights, operands[ATTENTION_FACTORS]);
    return swap_heads(tpk_ir_batched_dot(weights, swap_heads(operands[ATTENTION_VALUE]), precision));
}

static const char *infer_forward(const ir_op *op, ir_type *results) {
    const ir_type *query = operand_type(op, ATTENTION_QUERY), *value = operand_type(op, ATTENTION_VALUE);
    const int64_t queries = query->dims[1], heads = query->dims[2], keys = value->dims[1];
    if (query->element != IR_F32 || query->rank != 4 || element_count(query) < 1 || element_count(value) < 1)
        return "it takes floats of rank 4";
    const ir_type key = with_dim(*query, 1, keys);
    if (!is_absent_or(op, ATTENTION_KEY, key) ||
        !is_absent_or(op, ATTENTION_VALUE, with_dim(key, 3, value->dims[3])))
        return "the queries, keys and values do not fit each other";
    const ir_type scores = {IR_F32, query->rows, 4, {query->dims[0], heads, queries, keys}};
    ir_type bias = scores;
    for (int axis = 1; axis <= 2 && op->operands[ATTENTION_BIAS]; axis++)
        bias.dims[axis] = operand_type(op, ATTENTION_BIAS)->dims[axis] == 1 ? 1 : bias.dims[axis];
    if (!is_absent_or(op, ATTENTION_BIAS, bias) || !is_absent_or(op, ATTENTION_FACTORS, scores))
        return "the bias or the factors do not fit the scores";
    results[0] = with_dim(*query, 3, value->dims[3]);
    return element_count(&scores) < 0 ? "it would have more than 2^40 scores" : NULL;
}

static void decompose_forward(const ir_op *op, ir_value *const *operands, ir_value **results) {
    const unsigned precision = op->attributes.flags;
    results[0] = tpk_ir_attend(tpk_ir_attention_weights(operands, op->attributes.number, precision), operands,
                               precision);
}

static void differentiate(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *operands[ATTENTION_GRADIENT_OPERANDS] = {[ATTENTION_D_OUTPUT] = d_results[0]};
    for (int i = 0; i < ATTENTION_OPERANDS; i++)
        operands[i] = op->operands[i];
    const ir_op *gradient = tpk_ir_emit(op->graph, &tpk_op_attention_gradient, &op->attributes, operands,
                                        ATTENTION_GRADIENT_OPERANDS, ATTENTION_GRADIENTS);
    for (int i = 0; i < ATTENTION_GRADIENTS; i++)
        d_operands[i] = result_of(gradient, i);
}

const ir_op_def tpk_op_attention = {.name = "attention",
                                    .flag_names = {"bf16"},
                                    .infer = infer_forward,
                                    .decompose = decompose_forward,
                                    .gradient = differentiate};

ir_value *tpk_ir_attention(ir_value *const operands[ATTENTION_OPERANDS], double scale, unsigned precision) {
    return tpk_ir_apply(&tpk_op_attention, &(ir_attributes){.number = scale, .flags = precision}, operands,
                        ATTENTION_OPERANDS);
}

static const char *infer_gradient(const ir_op *op, ir_type *results) {
    const char *complaint = infer_forward(op, results);
    if (!complaint && !is_absent_or(op, ATTENTION_D_OUTPUT, results[0]))
        complaint = "the gradient does not fit the result";
    for (int i = 0; i < ATTENTION_GRADIENTS; i++)
        results[i] = *operand_type(op, i);
    return complaint;
}

static void decompose_gradient(const ir_op *op, ir_value *const *operands, ir_value **results) {
    ir_value *output = NULL, *d_output = operands[ATTENTION_D_OUTPUT];
    decompose_forward(op, operands, &output);
    tpk_ir_pull_back(graph_of(operands[0]), (gradient_list){&output, &d_output, 1},
                     (gradient_list){operands, results, ATTENTION_GRADIENTS});
}

const ir_op_def tpk_op_attention_gradient = {.name = "attention_gradient",
                                             .flag_names = {"bf16"},
                                             .infer = infer_gradient,
                                             .decompose = decompose_gradient};
