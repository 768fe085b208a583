/* What the walks forward and backward share. */
#include "cpu/recurrent_walk.h"

#include <string.h>

walk tpk_carve_walk(carver *scratch, const ir_op *op, int64_t rows, bool masked) {
    const cell_shape shape = shape_of(op);
    walk self = {.shape = shape,
                 .rows = rows,
                 .steps = op->attributes.sequences,
                 .record = record_parts(shape.cell) * shape.width,
                 .reverse = has_flag(op, RNN_REVERSE)};
    self.positions = masked ? tpk_carve(scratch, rows * self.steps, sizeof(int32_t)) : NULL;
    self.factors =
        shape.dropout ? tpk_carve(scratch, rows * gate_count(shape.cell) * shape.width, sizeof(float)) : NULL;
    self.kernel_scratch = tpk_carve(scratch, cell_scratch_floats(&shape, rows), sizeof(float));
    return self;
}

void tpk_follow_mask(const walk *self, const float *mask, row_start *starts) {
    for (int32_t row = 0; row < self->rows; row++) {
        int32_t turn = (int32_t)self->steps;
        for (int32_t position = turn - 1; position >= 0; position--)
            if (mask[place_at(self, row, position)] != 0)
                self->positions[row * self->steps + --turn] = position;
        if (starts)
            starts[row] = (row_start){row, turn};
    }
    if (starts)
        tpk_sort_starts(starts, self->rows);
}

void tpk_load_rows(const walk *self, float *to, int64_t stride, const float *batch, int64_t parts) {
    const int64_t units = self->shape.units, width = self->shape.width;
    for (int64_t i = 0; i < self->rows; i++, to += stride) {
        memset(to, 0, (size_t)(parts * width) * sizeof *to);
        for (int64_t part = 0; batch && part < parts; part++)
            memcpy(to + part * width, batch + (self->starts[i].row * parts + part) * units,
                   (size_t)units * sizeof *to);
    }
}

void tpk_store_rows(const walk *self, float *batch, const float *from, int64_t stride) {
    const int64_t units = self->shape.units;
    for (int64_t i = 0; batch && i < self->rows; i++)
        memcpy(batch + self->starts[i].row * units, from + i * stride, (size_t)units * sizeof *batch);
}
