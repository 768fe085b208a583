/* Reductions, over dimensions and over replicas. */
#include <math.h>

#include "ops/ops.h"

static const char *infer_reduce_sum(const ir_op *op, ir_type *results) {
    const ir_attributes *a = &op->attributes;
    const ir_type *x = operand_type(op, 0);
    if (a->axis < 0 || a->count < 1 || a->axis + a->count > x->rank)
        return "the dimensions are out of range";
    results[0] = with_element(tpk_type_remove(*x, a->axis, a->count), IR_F32);
    return is_float(x) ? NULL : "only floats can be summed";
}

static tpk_status evaluate_reduce_sum(const ir_evaluation *e) {
    const ir_attributes *a = &e->op->attributes;
    const ir_type *x = operand_type(e->op, 0);
    const int64_t inner = span(x, a->axis + a->count, x->rank), block = span(x, a->axis, x->rank);
    const int64_t count = element_count(x);
    for (int64_t i = 0; i < count; i++)
        e->results[0][i / block * inner + i % inner] += e->operands[0][i];
    return TPK_OK;
}

static void differentiate_reduce_sum(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] = has_flag(op, WITHIN_CORE)
                        ? tpk_ir_broadcast_within_core(d_results[0], *operand_type(op, 0))
                        : tpk_ir_broadcast(d_results[0], op->attributes.axis, *operand_type(op, 0));
}

const ir_op_def tpk_op_reduce_sum = {.name = "reduce_sum",
                                     .flag_names = {"within_core"},
                                     .infer = infer_reduce_sum,
                                     .evaluate = evaluate_reduce_sum,
                                     .gradient = differentiate_reduce_sum,
                                     .sums_rows = true};

ir_value *tpk_ir_reduce_sum(ir_value *x, int64_t axis, int64_t count) {
    return count == 0
               ? x
               : tpk_ir_apply(&tpk_op_reduce_sum, &(ir_attributes){.axis = axis, .count = count}, &x, 1);
}

ir_value *tpk_ir_reduce_mean(ir_value *x, int64_t axis, int64_t count) {
    return tpk_ir_scale(tpk_ir_reduce_sum(x, axis, count), 1 / (double)span(&x->type, axis, axis + count));
}

ir_value *tpk_ir_sum_within_core(ir_value *x, int64_t count) {
    return tpk_ir_apply(&tpk_op_reduce_sum, &(ir_attributes){.count = count, .flags = WITHIN_CORE}, &x, 1);
}

static const char *infer_reduce_max(const ir_op *op, ir_type *results) {
    const ir_type *x = operand_type(op, 0);
    const int64_t axis = op->attributes.axis;
    if (axis < (x->rows != ROWS_FIXED) || axis >= x->rank || x->dims[axis] < 1)
        return "the axis is the batch, empty or out of range";
    results[0] = tpk_type_remove(*x, axis, 1);
    return x->element == IR_F32 ? NULL : "it takes floats";
}

static tpk_status evaluate_reduce_max(const ir_evaluation *e) {
    const ir_type *x = operand_type(e->op, 0);
    const int64_t inner = span(x, e->op->attributes.axis + 1, x->rank);
    const int64_t block = span(x, e->op->attributes.axis, x->rank), count = element_count(x);
    for (int64_t i = 0; i < count; i++) {
        double *largest = &e->results[0][i / block * inner + i % inner];
        if (i % block < inner || e->operands[0][i] > *largest || isnan(e->operands[0][i]))
            *largest = e->operands[0][i];
    }
    return TPK_OK;
}

/* Equal maxima share the gradient, as in TensorFlow and JAX. */
static void differentiate_reduce_max(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *x = op->operands[0];
    const int64_t axis = op->attributes.axis;
    ir_value *chosen =
        tpk_ir_convert(tpk_ir_binary(MAP_EQUAL, x, tpk_ir_broadcast(&op->results[0], axis, x->type)), IR_F32);
    ir_value *share = tpk_ir_divide(d_results[0], tpk_ir_reduce_sum(chosen, axis, 1));
    d_operands[0] = tpk_ir_multiply(chosen, tpk_ir_broadcast(share, axis, x->type));
}

const ir_op_def tpk_op_reduce_max = {.name = "reduce_max",
                                     .infer = infer_reduce_max,
                                     .evaluate = evaluate_reduce_max,
                                     .gradient = differentiate_reduce_max};

ir_value *tpk_ir_reduce_max(ir_value *x, int64_t axis) {
    return tpk_ir_apply(&tpk_op_reduce_max, &(ir_attributes){.axis = axis}, &x, 1);
}

static const char *infer_all_finite(const ir_op *op, ir_type *results) {
    results[0] = (ir_type){.element = IR_BOOL};
    const ir_type *x = operand_type(op, 0);
    return x->element == IR_F32 && x->rows == ROWS_FIXED ? NULL : "it takes floats without a batch";
}

static tpk_status evaluate_all_finite(const ir_evaluation *e) {
    const int64_t count = element_count(operand_type(e->op, 0));
    int64_t finite = 0;
    const double *x = e->operands[0];
    while (finite < count &&
           isfinite(has_flag(e->op, FINITE_SQUARES) ? (double)(float)(x[finite] * x[finite]) : x[finite]))
        finite++;
    e->results[0][0] = finite == count;
    return TPK_OK;
}

const ir_op_def tpk_op_all_finite = {.name = "all_finite",
                                     .flag_names = {"squares"},
                                     .infer = infer_all_finite,
                                     .evaluate = evaluate_all_finite};

ir_value *tpk_ir_all_finite(ir_value *x, unsigned flags) {
    return tpk_ir_apply(&tpk_op_all_finite, &(ir_attributes){.flags = flags}, &x, 1);
}

static const char *infer_all_reduce(const ir_op *op, ir_type *results) {
    results[0] = *operand_type(op, 0);
    return results->element == IR_F32 && !is_batched(results) ? NULL : "it takes floats without a batch";
}

static ir_scope all_reduce_scope(const ir_op *op) {
    (void)op;
    return SCOPE_STEP;
}

/* The interpreter calls this once for each replica, on the same result. */
static tpk_status add_replica(const ir_evaluation *e) {
    const int64_t count = element_count(operand_type(e->op, 0));
    for (int64_t i = 0; i < count; i++)
        e->results[0][i] += e->operands[0][i];
    return TPK_OK;
}

/* It has no gradient, because sharding adds it after differentiation. */
const ir_op_def tpk_op_all_reduce = {
    .name = "all_reduce", .infer = infer_all_reduce, .scope = all_reduce_scope, .evaluate = add_replica};

ir_value *tpk_ir_all_reduce(ir_value *x) {
    return tpk_ir_apply(&tpk_op_all_reduce, NULL, &x, 1);
}
