/* Checking and arranging axes. */
#include "layers/axes.h"

#include <string.h>

tpk_status tpk_check_axis(int64_t axis, const tpk_shape *shape) {
    const int64_t place = axis_within(axis, shape->rank);
    if (place > 0 && place < shape->rank)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_SHAPE, "axis %lld is %s the shape %s", (long long)axis,
                    place == 0 ? "the batch of" : "outside", tpk_shape_text(shape).text);
}

tpk_status tpk_check_axes(const tpk_shape *axes, const tpk_shape *shape) {
    bool listed[TPK_MAX_RANK] = {false};
    for (int i = 0; i < axes->rank; i++) {
        TPK_TRY(tpk_check_axis(axes->dims[i], shape));
        const int64_t axis = axis_within(axes->dims[i], shape->rank);
        if (listed[axis])
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "axis %lld is listed twice", (long long)axis);
        listed[axis] = true;
    }
    return TPK_OK;
}

tpk_status tpk_check_rank(const tpk_shape *shape, int rank, const char *meaning) {
    return shape->rank == rank ? TPK_OK
                               : TPK_FAIL(TPK_ERROR_SHAPE, "it takes %s, but its input has the shape %s",
                                          meaning, tpk_shape_text(shape).text);
}

bool tpk_fit_sizes(int64_t *sizes, int count, int64_t elements) {
    int64_t *open = NULL;
    for (int i = 0; i < count; i++)
        if (sizes[i] == TPK_ANY && !open)
            open = &sizes[i];
        else if (sizes[i] >= 1 && elements % sizes[i] == 0)
            elements /= sizes[i];
        else
            return false;
    if (open)
        *open = elements;
    return open || elements == 1;
}

bool tpk_is_permutation(const tpk_shape *list, int64_t first) {
    unsigned seen = 0;
    for (int i = 0; i < list->rank; i++)
        if (list->dims[i] >= first && list->dims[i] < first + list->rank)
            seen |= 1U << (unsigned)(list->dims[i] - first);
    return seen == (1U << (unsigned)list->rank) - 1;
}

tpk_shape tpk_shape_of_type(const ir_type *type) {
    tpk_shape shape = {.rank = type->rank};
    for (int i = 0; i < type->rank; i++)
        shape.dims[i] = i == 0 && is_batched(type) ? TPK_ANY : type->dims[i];
    return shape;
}

ir_type tpk_fixed_type(const tpk_shape *shape) {
    ir_type type = {.rank = shape->rank};
    memcpy(type.dims, shape->dims, (size_t)shape->rank * sizeof *type.dims);
    return type;
}

ir_type tpk_type_with_rows_of(const ir_type *batch, const tpk_shape *shape) {
    ir_type type = with_dim(tpk_fixed_type(shape), 0, batch->dims[0]);
    type.rows = batch->rows;
    return type;
}

ir_value *tpk_trace_move_axis(ir_value *x, int64_t from, int64_t to) {
    int64_t order[TPK_MAX_RANK] = {0};
    for (int64_t i = 0, next = 0; i < x->type.rank; i++) {
        next += i != to && next == from;
        order[i] = i == to ? from : next++;
    }
    return from == to ? x : tpk_ir_transpose(x, order);
}

axis_order tpk_order_with_last(const tpk_shape *axes, int rank) {
    axis_order order = {{0}, {0}};
    for (int i = 0; i < axes->rank; i++)
        order.back[axis_within(axes->dims[i], rank)] = rank - axes->rank + i;
    for (int axis = 1, others = 1; axis < rank; axis++) {
        if (order.back[axis] == 0)
            order.back[axis] = others++;
        order.forward[order.back[axis]] = axis;
    }
    return order;
}

ir_value *tpk_join_axes(ir_value *x, int first, int count) {
    if (graph_of(x)->module->status != TPK_OK) /* x may be a placeholder, without those axes. */
        return x;
    const int64_t size = span(&x->type, first, first + count);
    return tpk_ir_reshape(x, tpk_type_insert(tpk_type_remove(x->type, first, count), first, size));
}
