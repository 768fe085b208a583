/* Layer normalization and its gradient: composites, so that the host can take a row through each in
 * one pass. */
#include "ops/gradient.h"
#include "ops/ops.h"

enum { X, GAMMA, BETA, OPERANDS, D_OUTPUT = BETA };

static const char *check_operands(const ir_op *op, int vectors) {
    const ir_type *x = operand_type(op, X);
    if (x->element != IR_F32 || x->rank < 2 || last_dim(x) < 1)
        return "it takes floats of rank 2 or more";
    const ir_type vector = {.rank = 1, .dims = {last_dim(x)}};
    for (int i = GAMMA; i < OPERANDS; i++)
        if (!tpk_type_equal(operand_type(op, i), i <= vectors ? &vector : x))
            return "an operand does not fit the first";
    return NULL;
}

static const char *infer_forward(const ir_op *op, ir_type *results) {
    results[0] = *operand_type(op, X);
    return check_operands(op, 2);
}

static void decompose_forward(const ir_op *op, ir_value *const *operands, ir_value **results) {
    const ir_type *type = &operands[X]->type;
    const int last = type->rank - 1;
    ir_value *mean = tpk_ir_reduce_mean(operands[X], last, 1);
    ir_value *centered = tpk_ir_subtract(operands[X], tpk_ir_broadcast(mean, last, *type));
    ir_value *variance = tpk_ir_reduce_mean(tpk_ir_multiply(centered, centered), last, 1);
    ir_value *deviation = tpk_ir_unary(MAP_SQRT, tpk_ir_shift(variance, op->attributes.number));
    ir_value *standard = tpk_ir_divide(centered, tpk_ir_broadcast(deviation, last, *type));
    results[0] = tpk_ir_add(tpk_ir_multiply(standard, tpk_ir_broadcast(operands[GAMMA], 0, *type)),
                            tpk_ir_broadcast(operands[BETA], 0, *type));
}

static void differentiate(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *operands[OPERANDS] = {op->operands[X], op->operands[GAMMA], d_results[0]};
    const ir_op *gradient =
        tpk_ir_emit(op->graph, &tpk_op_layer_norm_gradient, &op->attributes, operands, OPERANDS, OPERANDS);
    for (int i = 0; i < OPERANDS; i++)
        d_operands[i] = result_of(gradient, i);
}

const ir_op_def tpk_op_layer_norm = {
    .name = "layer_norm", .infer = infer_forward, .decompose = decompose_forward, .gradient = differentiate};

ir_value *tpk_ir_layer_norm(ir_value *x, ir_value *gamma, ir_value *beta, double epsilon) {
    return tpk_ir_apply(&tpk_op_layer_norm, &(ir_attributes){.number = epsilon},
                        (ir_value *[]){x, gamma, beta}, OPERANDS);
}

static const char *infer_gradient(const ir_op *op, ir_type *results) {
    results[X] = *operand_type(op, X);
    results[GAMMA] = results[BETA] = *operand_type(op, GAMMA);
    return check_operands(op, 1);
}

/* No gradient depends on beta's values. */
static void decompose_gradient(const ir_op *op, ir_value *const *operands, ir_value **results) {
    ir_value *inputs[OPERANDS] = {operands[X], operands[GAMMA], tpk_ir_constant_like(operands[GAMMA], 0)};
    ir_value *output = NULL, *d_output = operands[D_OUTPUT];
    decompose_forward(op, inputs, &output);
    tpk_ir_pull_back(graph_of(d_output), (gradient_list){&output, &d_output, 1},
                     (gradient_list){inputs, results, OPERANDS});
}

const ir_op_def tpk_op_layer_norm_gradient = {.name = "layer_norm_gradient",
                                              .infer = infer_gradient,
                                              .decompose = decompose_gradient,
                                              .sums_rows = true};
