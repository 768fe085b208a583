/* Checking and arranging the axes of a shape or a value. The batch is axis 0. */
#ifndef TPK_LAYERS_AXES_H
#define TPK_LAYERS_AXES_H

#include "layers/layer.h"

/* A negative axis counts from the end. */
static inline int64_t axis_within(int64_t axis, int rank) {
    return axis < 0 ? axis + rank : axis;
}

/* Refuses an axis that the shape lacks, or that is its batch. */
tpk_status tpk_check_axis(int64_t axis, const tpk_shape *shape);

/* The same for each of a list, and refuses one that is listed twice. */
tpk_status tpk_check_axes(const tpk_shape *axes, const tpk_shape *shape);

/* Refuses an input of another rank. `meaning` is such as "(batch, steps, features)". */
tpk_status tpk_check_rank(const tpk_shape *shape, int rank, const char *meaning);

/* Whether the sizes, of which one may be TPK_ANY, can hold `elements`. If so, that one is worked out. */
bool tpk_fit_sizes(int64_t *sizes, int count, int64_t elements);

/* Whether the list has each number from `first` on once. */
bool tpk_is_permutation(const tpk_shape *list, int64_t first);

/* With TPK_ANY for a batch. */
tpk_shape tpk_shape_of_type(const ir_type *type);

/* The reverse: floats in that shape, without a batch or with the first dimension of `batch`. */
ir_type tpk_fixed_type(const tpk_shape *shape);
ir_type tpk_type_with_rows_of(const ir_type *batch, const tpk_shape *shape);

/* The other axes keep their order. */
ir_value *tpk_trace_move_axis(ir_value *x, int64_t from, int64_t to);

/* Orders for tpk_ir_transpose. */
typedef struct {
    int64_t forward[TPK_MAX_RANK], back[TPK_MAX_RANK];
} axis_order;

/* The other axes as they come, then those listed, in the list's order. */
axis_order tpk_order_with_last(const tpk_shape *axes, int rank);

/* Makes one axis of `count` neighbours; with a count of 0 it inserts one of size 1. */
ir_value *tpk_join_axes(ir_value *x, int first, int count);

#endif
