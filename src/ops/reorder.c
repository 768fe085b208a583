/* Ops that put the elements of each row in another order, or number them. */
#include "ops/ops.h"

/* The order of the axes is the dimensions of the `type` attribute. */
static const char *infer_transpose(const ir_op *op, ir_type *results) {
    const ir_type *x = operand_type(op, 0), *order = &op->attributes.type;
    unsigned seen = 0;
    results[0] = *x;
    for (int i = 0; i < x->rank; i++) {
        if (order->dims[i] < 0 || order->dims[i] >= x->rank)
            return "an axis is out of range";
        seen |= 1U << (unsigned)order->dims[i];
        results->dims[i] = x->dims[order->dims[i]];
    }
    if (seen + 1 != 1U << (unsigned)x->rank)
        return "an axis is repeated";
    return x->rows != ROWS_FIXED && order->dims[0] != 0 ? "the batch would move" : NULL;
}

static tpk_status evaluate_transpose(const ir_evaluation *e) {
    const ir_type *x = operand_type(e->op, 0), *y = &e->op->results[0].type;
    const int64_t count = element_count(y);
    for (int64_t i = 0; i < count; i++) {
        int64_t from = 0, rest = i;
        for (int axis = y->rank - 1; axis >= 0; rest /= y->dims[axis--])
            from += rest % y->dims[axis] * span(x, e->op->attributes.type.dims[axis] + 1, x->rank);
        e->results[0][i] = e->operands[0][from];
    }
    return TPK_OK;
}

static void differentiate_transpose(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    int64_t back[TPK_MAX_RANK] = {0};
    for (int i = 0; i < op->attributes.type.rank; i++)
        back[op->attributes.type.dims[i]] = i;
    d_operands[0] = tpk_ir_transpose(d_results[0], back);
}

const ir_op_def tpk_op_transpose = {.name = "transpose",
                                    .infer = infer_transpose,
                                    .evaluate = evaluate_transpose,
                                    .gradient = differentiate_transpose};

ir_value *tpk_ir_transpose(ir_value *x, const int64_t *order) {
    ir_attributes attributes = {.type = {.rank = x->type.rank}};
    bool moves = false;
    for (int i = 0; i < x->type.rank; i++) {
        attributes.type.dims[i] = order[i];
        moves |= order[i] != i;
    }
    return moves ? tpk_ir_apply(&tpk_op_transpose, &attributes, &x, 1) : x;
}

static const char *check_inner_axis(const ir_type *type, int64_t axis) {
    return axis >= (type->rows != ROWS_FIXED) && axis < type->rank ? NULL
                                                                   : "the axis is the batch, or out of range";
}

static const char *infer_reverse(const ir_op *op, ir_type *results) {
    results[0] = *operand_type(op, 0);
    return check_inner_axis(results, op->attributes.axis);
}

static tpk_status evaluate_reverse(const ir_evaluation *e) {
    const ir_type *x = operand_type(e->op, 0);
    const int64_t axis = e->op->attributes.axis, size = x->dims[axis];
    const int64_t inner = span(x, axis + 1, x->rank), count = element_count(x);
    for (int64_t i = 0; i < count; i++)
        e->results[0][i] = e->operands[0][i + (size - 1 - 2 * (i / inner % size)) * inner];
    return TPK_OK;
}

static void differentiate_reverse(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] = tpk_ir_reverse(d_results[0], op->attributes.axis);
}

const ir_op_def tpk_op_reverse = {.name = "reverse",
                                  .infer = infer_reverse,
                                  .evaluate = evaluate_reverse,
                                  .gradient = differentiate_reverse};

ir_value *tpk_ir_reverse(ir_value *x, int64_t axis) {
    if (made_by(x, &tpk_op_reverse) && x->op->attributes.axis == axis)
        return x->op->operands[0];
    return tpk_ir_apply(&tpk_op_reverse, &(ir_attributes){.axis = axis}, &x, 1);
}

/* A float holds every whole number up to this one. */
enum { MAX_IOTA = 1 << 24 };

static const char *infer_iota(const ir_op *op, ir_type *results) {
    results[0] = (ir_type){.rank = 1, .dims = {op->attributes.size}};
    return op->attributes.size <= MAX_IOTA ? NULL : "it would count past 2^24";
}

static tpk_status evaluate_iota(const ir_evaluation *e) {
    for (int64_t i = 0; i < e->op->attributes.size; i++)
        e->results[0][i] = (double)i;
    return TPK_OK;
}

const ir_op_def tpk_op_iota = {.name = "iota", .infer = infer_iota, .evaluate = evaluate_iota};

ir_value *tpk_ir_iota(ir_graph *graph, ir_type type, int64_t axis) {
    const ir_attributes attributes = {.size = type.dims[axis]};
    ir_value *numbers = result_of(tpk_ir_emit(graph, &tpk_op_iota, &attributes, NULL, 0, 1), 0);
    type.element = IR_F32;
    return tpk_ir_broadcast(tpk_ir_broadcast(numbers, 1, tpk_type_remove(type, 0, axis)), 0, type);
}
