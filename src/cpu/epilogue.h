/* Ops that make their result a tile at a time. The element-wise ops that alone read such a result can be its
 * epilogue: they take each tile while it is in cache, and the result itself is never stored. */
#ifndef TPK_CPU_EPILOGUE_H
#define TPK_CPU_EPILOGUE_H

#include "cpu/fused.h"

/* The op itself or, in a fused product, the one that makes the tiles. Their first operands are the same. */
const ir_op *tpk_producer_in(const ir_op *op);

/* As tpk_add_step, for a step whose tasks open a sink. */
void tpk_add_tile_step(lowering *lower, step added, size_t scratch_bytes);

/* Where a task's tiles go. */
typedef struct {
    float *result; /* NULL if there is an epilogue. Otherwise a tile may as well be written here directly. */
    fused_run epilogue;
} tile_sink;

/* Takes the start of the scratch, beyond what the step asked for. No run will be longer than `longest`. */
tile_sink tpk_open_sink(const task *t, carver *scratch, int64_t longest);

/* Elements of the result: `rows` runs of `count`, `stride` apart, from `first` on. */
typedef struct {
    int64_t first, stride, rows, count;
} tile_place;

void tpk_write_tile(const tile_sink *sink, tile_place place, const float *tile, int64_t tile_stride);

#endif
