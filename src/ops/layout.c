/* Ops that make or move elements without arithmetic. None of them moves an element to another row of a
 * batch. */
#include <string.h>

#include "ops/ops.h"

static const char *infer_constant(const ir_op *op, ir_type *results) {
    results[0] = op->attributes.type;
    return NULL;
}

static tpk_status evaluate_constant(const ir_evaluation *e) {
    const int64_t count = element_count(&e->op->results[0].type);
    for (int64_t i = 0; i < count; i++)
        e->results[0][i] = e->op->attributes.number;
    return TPK_OK;
}

const ir_op_def tpk_op_constant = {
    .name = "constant", .infer = infer_constant, .evaluate = evaluate_constant};

ir_value *tpk_ir_constant(ir_graph *graph, ir_type type, double number) {
    const ir_attributes attributes = {.type = type, .number = number};
    return result_of(tpk_ir_emit(graph, &tpk_op_constant, &attributes, NULL, 0, 1), 0);
}

ir_value *tpk_ir_constant_like(const ir_value *like, double number) {
    return tpk_ir_constant(graph_of(like), like->type, number);
}

static const char *infer_reshape(const ir_op *op, ir_type *results) {
    const ir_type *x = operand_type(op, 0);
    results[0] = with_element(op->attributes.type, x->element);
    if (element_count(x) != element_count(results))
        return "the number of elements would change";
    if (is_batched(x) && is_batched(results))
        return x->dims[0] * fold_of(results) == results->dims[0] * fold_of(x) ? NULL
                                                                              : "the rows would change";
    if (x->rows != results->rows || (x->rows != ROWS_FIXED && x->dims[0] != results->dims[0]))
        return "the rows would change";
    return NULL;
}

static tpk_status evaluate_reshape(const ir_evaluation *e) {
    memcpy(e->results[0], e->operands[0], (size_t)element_count(operand_type(e->op, 0)) * sizeof(double));
    return TPK_OK;
}

static void differentiate_reshape(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] = tpk_ir_reshape(d_results[0], *operand_type(op, 0));
}

const ir_op_def tpk_op_reshape = {.name = "reshape",
                                  .infer = infer_reshape,
                                  .evaluate = evaluate_reshape,
                                  .gradient = differentiate_reshape};

ir_value *tpk_ir_reshape(ir_value *x, ir_type type) {
    if (tpk_type_same_shape(&x->type, &type))
        return x;
    return tpk_ir_apply(&tpk_op_reshape, &(ir_attributes){.type = type}, &x, 1);
}

/* A broadcast's attributes are the result's type, and the axis and count of the new dimensions. */
static const char *infer_broadcast(const ir_op *op, ir_type *results) {
    const ir_attributes *a = &op->attributes;
    results[0] = with_element(a->type, operand_type(op, 0)->element);
    if (a->count < 1 || a->axis < 0 || a->axis + a->count > a->type.rank)
        return "the new dimensions are out of range";
    const ir_type kept = tpk_type_remove(a->type, a->axis, a->count);
    return tpk_type_same_shape(&kept, operand_type(op, 0)) ? NULL : "the other dimensions differ";
}

static tpk_status evaluate_broadcast(const ir_evaluation *e) {
    const ir_attributes *a = &e->op->attributes;
    const int64_t inner = span(&a->type, a->axis + a->count, a->type.rank);
    const int64_t block = span(&a->type, a->axis, a->type.rank), count = element_count(&a->type);
    for (int64_t i = 0; i < count; i++)
        e->results[0][i] = e->operands[0][i / block * inner + i % inner];
    return TPK_OK;
}

static void differentiate_broadcast(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] = has_flag(op, WITHIN_CORE)
                        ? tpk_ir_sum_within_core(d_results[0], op->attributes.count)
                        : tpk_ir_reduce_sum(d_results[0], op->attributes.axis, op->attributes.count);
}

const ir_op_def tpk_op_broadcast = {.name = "broadcast",
                                    .flag_names = {"within_core"},
                                    .infer = infer_broadcast,
                                    .evaluate = evaluate_broadcast,
                                    .gradient = differentiate_broadcast};

ir_value *tpk_ir_broadcast(ir_value *x, int64_t axis, ir_type type) {
    if (tpk_type_same_shape(&x->type, &type))
        return x;
    const ir_attributes attributes = {.type = type, .axis = axis, .count = type.rank - x->type.rank};
    return tpk_ir_apply(&tpk_op_broadcast, &attributes, &x, 1);
}

ir_value *tpk_ir_broadcast_within_core(ir_value *x, ir_type type) {
    const ir_attributes attributes = {.type = type, .count = type.rank - x->type.rank, .flags = WITHIN_CORE};
    return tpk_ir_apply(&tpk_op_broadcast, &attributes, &x, 1);
}

ir_value *tpk_ir_expand(ir_value *x, ir_type type) {
    const int added = type.rank - x->type.rank;
    if (added < 0)
        return tpk_ir_broadcast(x, 0, type); /* Which says what is wrong. */
    unsigned repeated = 0;
    ir_type kept = x->type;
    for (int axis = type.rank - 1; axis >= added; axis--)
        if (kept.dims[axis - added] == 1 && (axis > added || kept.rows == ROWS_FIXED) &&
            (type.dims[axis] != 1 || (axis == 0 && type.rows != ROWS_FIXED))) {
            repeated |= 1U << (unsigned)axis;
            kept = tpk_type_remove(kept, axis - added, 1);
        }
    repeated |= (1U << (unsigned)added) - 1;
    x = tpk_ir_reshape(x, kept);
    /* Each run of repeated axes is one broadcast, and the innermost comes first. */
    for (int end = type.rank, first = end; end > 0; end = first = first - 1) {
        kept = x->type;
        for (; first > 0 && (repeated >> (unsigned)(first - 1) & 1U); first--)
            kept = tpk_type_insert(kept, kept.rank - (type.rank - first), type.dims[first - 1]);
        kept.rows = first == 0 ? type.rows : kept.rows;
        x = tpk_ir_broadcast(x, x->type.rank - (type.rank - end), kept);
    }
    return x;
}

static const char *infer_same(const ir_op *op, ir_type *results) {
    results[0] = *operand_type(op, 0);
    return NULL;
}

static void decompose_to_operand(const ir_op *op, ir_value *const *operands, ir_value **results) {
    (void)op;
    results[0] = operands[0];
}

static void pass_nothing(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    (void)op;
    (void)d_results;
    d_operands[0] = NULL;
}

static const ir_op_def stop_gradient = {.name = "stop_gradient",
                                        .infer = infer_same,
                                        .decompose = decompose_to_operand,
                                        .gradient = pass_nothing};

ir_value *tpk_ir_stop_gradient(ir_value *x) {
    return tpk_ir_apply(&stop_gradient, NULL, &x, 1);
}

static const char *check_axis(const ir_type *type, int64_t axis) {
    if (axis < 0 || axis >= type->rank)
        return "the axis is out of range";
    return axis == 0 && type->rows != ROWS_FIXED ? "the axis is the batch" : NULL;
}

/* Copies between `part` and the places of `whole` that it covers, which start at `start` along `axis`. */
static void move_part(double *to, const double *from, const ir_type *part, const ir_type *whole, int64_t axis,
                      int64_t start, bool into_whole) {
    const int64_t part_block = span(part, axis, part->rank), whole_block = span(whole, axis, whole->rank);
    const int64_t offset = start * span(part, axis + 1, part->rank), count = element_count(part);
    for (int64_t i = 0; i < count; i++) {
        const int64_t in_whole = i / part_block * whole_block + offset + i % part_block;
        to[into_whole ? in_whole : i] = from[into_whole ? i : in_whole];
    }
}

static const char *infer_slice(const ir_op *op, ir_type *results) {
    const ir_attributes *a = &op->attributes;
    const ir_type *x = operand_type(op, 0);
    const char *complaint = check_axis(x, a->axis);
    if (complaint)
        return complaint;
    results[0] = with_dim(as_read(*x), a->axis, a->size);
    return a->start < 0 || a->size < 1 || a->start + a->size > x->dims[a->axis] ? "the slice is out of range"
                                                                                : NULL;
}

static tpk_status evaluate_slice(const ir_evaluation *e) {
    const ir_op *op = e->op;
    move_part(e->results[0], e->operands[0], &op->results[0].type, operand_type(op, 0), op->attributes.axis,
              op->attributes.start, false);
    return TPK_OK;
}

static void differentiate_slice(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    const ir_attributes *a = &op->attributes;
    const ir_type *x = operand_type(op, 0);
    const int64_t after = x->dims[a->axis] - a->start - a->size;
    ir_value *parts[3];
    int count = 0;
    if (a->start > 0)
        parts[count++] = tpk_ir_constant(op->graph, with_dim(*x, a->axis, a->start), 0);
    parts[count++] = d_results[0];
    if (after > 0)
        parts[count++] = tpk_ir_constant(op->graph, with_dim(*x, a->axis, after), 0);
    d_operands[0] = tpk_ir_concatenate(parts, count, a->axis);
}

const ir_op_def tpk_op_slice = {
    .name = "slice", .infer = infer_slice, .evaluate = evaluate_slice, .gradient = differentiate_slice};

ir_value *tpk_ir_slice(ir_value *x, int64_t axis, int64_t start, int64_t size) {
    return tpk_ir_apply(&tpk_op_slice, &(ir_attributes){.axis = axis, .start = start, .size = size}, &x, 1);
}

static const char *infer_concatenate(const ir_op *op, ir_type *results) {
    const int64_t axis = op->attributes.axis;
    const char *complaint = check_axis(operand_type(op, 0), axis);
    if (complaint)
        return complaint;
    results[0] = with_dim(as_read(*operand_type(op, 0)), axis, 0);
    for (int i = 0; i < op->operand_count; i++) {
        const ir_type others = with_dim(as_read(*operand_type(op, i)), axis, results->dims[axis]);
        if (!tpk_type_equal(&others, results))
            return "the other dimensions differ";
        results->dims[axis] += operand_type(op, i)->dims[axis];
    }
    return NULL;
}

static tpk_status evaluate_concatenate(const ir_evaluation *e) {
    const ir_op *op = e->op;
    int64_t start = 0;
    for (int i = 0; i < op->operand_count; i++) {
        move_part(e->results[0], e->operands[i], operand_type(op, i), &op->results[0].type,
                  op->attributes.axis, start, true);
        start += operand_type(op, i)->dims[op->attributes.axis];
    }
    return TPK_OK;
}

static void differentiate_concatenate(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    int64_t start = 0;
    for (int i = 0; i < op->operand_count; i++) {
        const int64_t size = operand_type(op, i)->dims[op->attributes.axis];
        d_operands[i] = tpk_ir_slice(d_results[0], op->attributes.axis, start, size);
        start += size;
    }
}

const ir_op_def tpk_op_concatenate = {.name = "concatenate",
                                      .infer = infer_concatenate,
                                      .evaluate = evaluate_concatenate,
                                      .gradient = differentiate_concatenate};

ir_value *tpk_ir_concatenate(ir_value *const *parts, int count, int64_t axis) {
    return tpk_ir_apply(&tpk_op_concatenate, &(ir_attributes){.axis = axis}, parts, count);
}
