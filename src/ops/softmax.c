/* Softmax and its logarithm: composites, whose gradients are simpler than their decompositions'. */
#include "ops/ops.h"

static ir_value *along_rows(ir_value *per_row, const ir_value *like) {
    return tpk_ir_broadcast(per_row, like->type.rank - 1, like->type);
}

static ir_value *row_sums(ir_value *x) {
    return along_rows(tpk_ir_reduce_sum(x, x->type.rank - 1, 1), x);
}

static const char *infer_softmax(const ir_op *op, ir_type *results) {
    results[0] = *operand_type(op, 0);
    const bool fits = results->element == IR_F32 && results->rank >= 2 && last_dim(results) > 0;
    return fits ? NULL : "it takes floats of rank 2 or more";
}

static ir_value *below_largest(ir_value *x) {
    return tpk_ir_subtract(x, along_rows(tpk_ir_reduce_max(x, x->type.rank - 1), x));
}

static void decompose(const ir_op *op, ir_value *const *operands, ir_value **results) {
    (void)op;
    ir_value *powers = tpk_ir_unary(MAP_EXP, below_largest(operands[0]));
    results[0] = tpk_ir_divide(powers, row_sums(powers));
}

static void differentiate(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *y = &op->results[0];
    d_operands[0] =
        tpk_ir_multiply(y, tpk_ir_subtract(d_results[0], row_sums(tpk_ir_multiply(d_results[0], y))));
}

const ir_op_def tpk_op_softmax = {
    .name = "softmax", .infer = infer_softmax, .decompose = decompose, .gradient = differentiate};

ir_value *tpk_ir_softmax(ir_value *x) {
    return tpk_ir_apply(&tpk_op_softmax, NULL, &x, 1);
}

static void decompose_logarithm(const ir_op *op, ir_value *const *operands, ir_value **results) {
    (void)op;
    ir_value *x = below_largest(operands[0]);
    ir_value *total = tpk_ir_reduce_sum(tpk_ir_unary(MAP_EXP, x), x->type.rank - 1, 1);
    results[0] = tpk_ir_subtract(x, along_rows(tpk_ir_unary(MAP_LOG, total), x));
}

static void differentiate_logarithm(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *shares = tpk_ir_unary(MAP_EXP, &op->results[0]);
    d_operands[0] = tpk_ir_subtract(d_results[0], tpk_ir_multiply(shares, row_sums(d_results[0])));
}

const ir_op_def tpk_op_log_softmax = {.name = "log_softmax",
                                      .infer = infer_softmax,
                                      .decompose = decompose_logarithm,
                                      .gradient = differentiate_logarithm};

ir_value *tpk_ir_log_softmax(ir_value *x) {
    return tpk_ir_apply(&tpk_op_log_softmax, NULL, &x, 1);
}
