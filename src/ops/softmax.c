/* Softmax over the last dimension: a composite, whose gradient is simpler than its decomposition's. */
#include "ops/ops.h"

static const char *check_rows(const ir_type *x) {
    return x->element == IR_F32 && x->rank >= 2 && last_dim(x) > 0 ? NULL
                                                                   : "it takes floats of rank 2 or more";
}

static ir_value *along_rows(ir_value *per_row, const ir_value *like) {
    return tpk_ir_broadcast(per_row, like->type.rank - 1, like->type);
}

static ir_value *row_sums(ir_value *x) {
    return along_rows(tpk_ir_reduce_sum(x, x->type.rank - 1, 1), x);
}

static const char *infer_softmax(const ir_op *op, ir_type *results) {
    results[0] = *operand_type(op, 0);
    return check_rows(results);
}

static void decompose(const ir_op *op, ir_value *const *operands, ir_value **results) {
    (void)op;
    ir_value *largest = along_rows(tpk_ir_reduce_max(operands[0], operands[0]->type.rank - 1), operands[0]);
    ir_value *powers = tpk_ir_unary(MAP_EXP, tpk_ir_subtract(operands[0], largest));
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
