/* Cross-entropy from logits: a composite, because the plain formula overflows. */
#include "ops/ops.h"

static const char *infer(const ir_op *op, ir_type *results) {
    results[0] = *operand_type(op, 0);
    const bool fit = results->element == IR_F32 && tpk_type_equal(results, operand_type(op, 1));
    return fit ? NULL : "the logits and labels must be floats of one shape";
}

/* max(x, 0) - x z + log(1 + exp(-|x|)) */
static void decompose(const ir_op *op, ir_value *const *operands, ir_value **results) {
    (void)op;
    ir_value *x = operands[0], *z = operands[1];
    ir_value *positive = tpk_ir_at_least(x, 0);
    ir_value *tail = tpk_ir_unary(MAP_EXP, tpk_ir_unary(MAP_NEGATE, tpk_ir_unary(MAP_ABS, x)));
    ir_value *linear = tpk_ir_subtract(positive, tpk_ir_multiply(x, z));
    results[0] = tpk_ir_add(linear, tpk_ir_unary(MAP_LOG1P, tail));
}

static void differentiate(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *x = op->operands[0], *z = op->operands[1];
    d_operands[0] = tpk_ir_multiply(d_results[0], tpk_ir_subtract(tpk_ir_sigmoid(x), z));
    d_operands[1] = tpk_ir_multiply(d_results[0], tpk_ir_unary(MAP_NEGATE, x));
}

const ir_op_def tpk_op_sigmoid_cross_entropy = {
    .name = "sigmoid_cross_entropy", .infer = infer, .decompose = decompose, .gradient = differentiate};

ir_value *tpk_ir_sigmoid_cross_entropy(ir_value *logits, ir_value *labels) {
    return tpk_ir_apply(&tpk_op_sigmoid_cross_entropy, NULL, (ir_value *[]){logits, labels}, 2);
}
