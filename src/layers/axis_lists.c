/* Options that list axes. */
#include "layers/axis_lists.h"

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
