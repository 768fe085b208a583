/* The types of the IR's values. */
#include "ir/type.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

ir_type tpk_type_insert(ir_type type, int64_t axis, int64_t size) {
    if (type.rank == TPK_MAX_RANK)
        return with_dim(type, 0, -1);
    for (int i = type.rank++; i > axis; i--)
        type.dims[i] = type.dims[i - 1];
    if (axis == 0)
        type.rows = ROWS_FIXED;
    return with_dim(type, axis, size);
}

ir_type tpk_type_remove(ir_type type, int64_t axis, int64_t count) {
    for (int64_t i = axis; i < type.rank; i++)
        type.dims[i] = i + count < type.rank ? type.dims[i + count] : 0;
    type.rank -= (int)count;
    if (axis == 0 && count > 0)
        type.rows = ROWS_FIXED;
    return type;
}

bool tpk_type_same_shape(const ir_type *a, const ir_type *b) {
    return a->rows == b->rows && a->rank == b->rank &&
           memcmp(a->dims, b->dims, (size_t)a->rank * sizeof a->dims[0]) == 0;
}

bool tpk_type_equal(const ir_type *a, const ir_type *b) {
    return a->element == b->element && tpk_type_same_shape(a, b);
}

type_text tpk_type_text(const ir_type *type) {
    static const char *const elements[] = {
        [IR_F32] = "f32", [IR_I32] = "i32", [IR_BOOL] = "bool", [IR_BF16] = "bf16"};
    type_text out;
    const char *rows = type->rows == ROWS_FIXED ? "" : is_batched(type) ? "batch " : "<=";
    size_t used = (size_t)snprintf(out.text, sizeof out.text, "%s[%s", elements[type->element], rows);
    for (int i = 0; i < type->rank; i++)
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%" PRId64, i ? "," : "",
                                 type->dims[i]);
    snprintf(out.text + used, sizeof out.text - used, "]");
    return out;
}
