/* Reading and writing floats that may be narrow. */
#ifndef TPK_KERNELS_COPY_H
#define TPK_KERNELS_COPY_H

#include "kernels/vector.h"

INLINE vector load_stored(stored_floats x, int64_t index, int64_t count) {
    if (!x.narrow)
        return load_up_to((const float *)x.data + index, count);
    if (count >= LANES)
        return load_narrow((const uint16_t *)x.data + index);
    uint16_t halves[LANES] = {0};
    for (int64_t i = 0; i < count; i++)
        halves[i] = ((const uint16_t *)x.data)[index + i];
    return load_narrow(halves);
}

/* A row's last vector overlaps the one before, which is cheaper than a short one. */
INLINE void copy_rows_as(row_copy call, bool narrow, bool bf16) {
    const stored_floats from = {call.from.data, narrow};
    const int64_t last = max64(0, call.count - LANES);
    for (int64_t row = 0, at = 0; row < call.rows; row++, at += call.from_stride, call.to += call.to_stride) {
        for (int64_t i = 0; i < last; i += LANES) {
            const vector x = load_stored(from, at + i, LANES);
            store(call.to + i, bf16 ? round_operand(x) : x);
        }
        const vector x = load_stored(from, at + last, call.count);
        store_up_to(call.to + last, bf16 ? round_operand(x) : x, call.count);
    }
}

static void copy_rows(const row_copy *call) {
    row_copy rows = *call;
    if (rows.to_stride == rows.count && rows.from_stride == rows.count) {
        rows.count *= rows.rows;
        rows.rows = 1;
    }
    if (rows.count == 0)
        return;
    if (rows.from.narrow)
        copy_rows_as(rows, true, false);
    else if (rows.bf16)
        copy_rows_as(rows, false, true);
    else
        copy_rows_as(rows, false, false);
}

/* A NaN must keep a bit of its fraction. */
INLINE vector quieted(vector x) {
    return choose(is_equal(x, x), x, (vector)((vector_bits)x | 0x00400000U));
}

static void narrow_floats(uint16_t *to, const float *from, int64_t count) {
    int64_t at = 0;
    for (; at + LANES <= count; at += LANES)
        store_narrow(to + at, quieted(load(from + at)));
    if (at < count) {
        uint16_t halves[LANES];
        store_narrow(halves, quieted(load_first(from + at, count - at)));
        memcpy(to + at, halves, (size_t)(count - at) * sizeof *to);
    }
}

#endif
