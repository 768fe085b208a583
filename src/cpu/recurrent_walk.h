/* How a group of rows walks through time, and what the walk forward leaves for the walk back.
 *
 * A walk has as many turns as the rows have steps. Each row joins at a turn of its own and runs to the last,
 * so those running are always the first few of `starts`. A row with a mask takes only its unmasked steps, and
 * joins so late that they fit; the kernels never see a mask.
 *
 * The tape has the starts, then the running rows' records for each turn, then those of the last states. So a
 * walk reads or writes it straight through, and what is shared or masked takes no room. */
#ifndef TPK_CPU_RECURRENT_WALK_H
#define TPK_CPU_RECURRENT_WALK_H

#include "cpu/prefix.h"
#include "cpu/recurrent.h"

typedef struct {
    const kernel_set *kernels;
    cell_shape shape;
    int64_t rows, steps, record; /* The last is the floats of one. */
    bool reverse;
    const row_start *starts;
    /* With a mask: by row and turn, how far along the direction of the walk its step is. */
    int32_t *positions;
    float *factors; /* With dropout: as the kernels take them, in the order of `starts`. */
    float *kernel_scratch;
} walk;

static inline cell_shape shape_of(const ir_op *op) {
    return (cell_shape){cell_of(op), op->attributes.size, op->attributes.count, has_flag(op, PRODUCT_BF16),
                        has_flag(op, RECURRENT_DROPOUT)};
}

/* For one row. It keeps the alignment, so a batch's tape can be cut into groups. */
static inline int64_t tape_floats(cell_shape shape, int64_t steps) {
    return LINE_FLOATS + round_up((steps + 1) * record_parts(shape.cell) * shape.width, LINE_FLOATS);
}

/* For one row and one step, forward; backward is about twice this. */
static inline double cell_cost(cell_shape shape) {
    return (double)(gate_count(shape.cell) * shape.width) * ((double)shape.width / 16 + 1.25);
}

/* Sets all but the kernels and the starts. */
walk tpk_carve_walk(carver *scratch, const ir_op *op, int64_t rows, bool masked);

/* Fills in the positions, and the starts that follow from them unless those are NULL. */
void tpk_follow_mask(const walk *self, const float *mask, row_start *starts);

/* Copies `parts` runs of the units for each row between its place in the batch and its place in `starts`,
 * where the rows are `stride` apart and each run is padded with zeros. A NULL batch is zeros, or is not
 * wanted. */
void tpk_load_rows(const walk *self, float *to, int64_t stride, const float *batch, int64_t parts);
void tpk_store_rows(const walk *self, float *batch, const float *from, int64_t stride);

/* The index among all the group's steps of the one at that position in a row's walk. */
static inline int64_t place_at(const walk *self, int64_t row, int64_t position) {
    return row * self->steps + (self->reverse ? self->steps - 1 - position : position);
}

static inline int64_t position_of(const walk *self, int64_t row, int64_t turn) {
    return self->positions && turn < self->steps ? self->positions[row * self->steps + turn] : turn;
}

/* For the row that is listed at `index`. */
static inline int64_t place_of(const walk *self, int64_t index, int64_t turn) {
    const int64_t row = self->starts[index].row;
    return place_at(self, row, position_of(self, row, turn));
}

#endif
