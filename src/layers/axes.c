/* Checks and tracing that several layers share: of axes, shapes and masks. */
#include "layers/axes.h"

#include <string.h>

tpk_status tpk_check_axis(int64_t axis, const tpk_shape *shape) {
    const int64_t place = axis_within(axis, shape->rank);
    if (place > 0 && place < shape->rank)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_SHAPE, "axis %lld is %s the shape %s", (long long)axis,
                    place == 0 ? "the batch of" : "outside", tpk_shape_text(shape).text);
}

tpk_status tpk_check_rank(const tpk_shape *shape, int rank, const char *meaning) {
    return shape->rank == rank ? TPK_OK
                               : TPK_FAIL(TPK_ERROR_SHAPE, "it takes %s, but its input has the shape %s",
                                          meaning, tpk_shape_text(shape).text);
}

bool tpk_is_channels_first(const char *name) {
    return strcmp(name, "channels_first") == 0;
}

tpk_status tpk_check_data_format(const char *name) {
    static const char *const formats[] = {"channels_last", "channels_first"};
    return TPK_FIND_ROW(formats, name, "data_format") ? TPK_OK : TPK_ERROR_ARGUMENT;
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

bool tpk_trace_check(const ir_value *any, tpk_status status) {
    if (status != TPK_OK)
        tpk_ir_fail(graph_of(any)->module, status, "%s", tpk_last_error());
    return status == TPK_OK;
}

ir_value *tpk_trace_move_axis(ir_value *x, int64_t from, int64_t to) {
    int64_t order[TPK_MAX_RANK] = {0};
    for (int64_t i = 0, next = 0; i < x->type.rank; i++) {
        next += i != to && next == from;
        order[i] = i == to ? from : next++;
    }
    return from == to ? x : tpk_ir_transpose(x, order);
}

ir_value *tpk_trace_spread(ir_value *mask, ir_type type) {
    return tpk_ir_broadcast(mask, mask->type.rank, type);
}

ir_value *tpk_trace_either(ir_value *a, ir_value *b) {
    return a == b ? a : tpk_ir_select(a, a, b);
}

ir_value *tpk_trace_fill_masked(ir_value *x, ir_value *mask, double filler) {
    return mask ? tpk_ir_select(tpk_trace_spread(mask, x->type), x, tpk_ir_constant_like(x, filler)) : x;
}

ir_value *tpk_trace_numbers(ir_graph *graph, const double *numbers, int64_t count) {
    ir_value **parts = tpk_ir_value_list(graph->module, count);
    if (!parts)
        return &graph->module->no_value;
    for (int64_t i = 0; i < count; i++)
        parts[i] = tpk_ir_constant(graph, (ir_type){.rank = 1, .dims = {1}}, numbers[i]);
    return count == 1 ? parts[0] : tpk_ir_concatenate(parts, (int)count, 0);
}
