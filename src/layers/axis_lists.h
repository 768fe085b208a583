/* Options that list axes, which count the batch as 0 and may count from the end. */
#ifndef TPK_LAYERS_AXIS_LISTS_H
#define TPK_LAYERS_AXIS_LISTS_H

#include "layers/axes.h"

/* Refuses the batch, an axis that the shape lacks, and one that is listed twice. */
tpk_status tpk_check_axes(const tpk_shape *axes, const tpk_shape *shape);

/* Orders for tpk_ir_transpose. */
typedef struct {
    int64_t forward[TPK_MAX_RANK], back[TPK_MAX_RANK];
} axis_order;

/* The other axes as they come, then those listed, in the list's order. */
axis_order tpk_order_with_last(const tpk_shape *axes, int rank);

/* Makes one axis of `count` neighbours; with a count of 0 it inserts one of size 1. */
ir_value *tpk_join_axes(ir_value *x, int first, int count);

#endif
