/* Passing the tiles that an op makes to its epilogue, or to its result. */
#include "cpu/epilogue.h"

#include "passes/passes.h"

static const char *infer_fused_product(const ir_op *op, ir_type *results) {
    return tpk_op_fused.infer(op, results);
}

const ir_op_def tpk_op_fused_product = {.name = "fused_product", .infer = infer_fused_product};

const ir_op *tpk_producer_in(const ir_op *op) {
    for (int i = 0; op->def == &tpk_op_fused_product && i < op->attributes.body->op_count; i++)
        if (tpk_makes_tiles(op->attributes.body->ops[i]->def))
            return op->attributes.body->ops[i];
    return op;
}

void tpk_add_tile_step(lowering *lower, step added, size_t scratch_bytes) {
    size_t epilogue_bytes = 0;
    double epilogue_cost = 0;
    if (lower->op->def == &tpk_op_fused_product)
        added.epilogue = tpk_plan_fused(lower, &epilogue_bytes, &epilogue_cost);
    added.cost += epilogue_cost;
    tpk_add_step(lower, added, epilogue_bytes + scratch_bytes);
}

tile_sink tpk_open_sink(const task *t, carver *scratch, int64_t longest) {
    if (!t->step->epilogue)
        return (tile_sink){task_result(t, 0), {.kernels = task_kernels(t)}};
    return (tile_sink){NULL, tpk_begin_fused(t, t->step->epilogue, scratch, longest)};
}

void tpk_write_tile(const tile_sink *sink, tile_place place, const float *tile, int64_t tile_stride) {
    if (sink->result) {
        sink->epilogue.kernels->copy_rows(&(row_copy){sink->result + place.first,
                                                      {tile, false},
                                                      place.stride,
                                                      tile_stride,
                                                      place.rows,
                                                      place.count,
                                                      false});
    } else if (place.stride == place.count && tile_stride == place.count) {
        tpk_run_fused(&sink->epilogue, (range){place.first, place.rows * place.count}, tile);
    } else {
        for (int64_t row = 0; row < place.rows; row++)
            tpk_run_fused(&sink->epilogue, (range){place.first + row * place.stride, place.count},
                          tile + row * tile_stride);
    }
}
