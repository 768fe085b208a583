/* Joining an op that makes tiles to its epilogue, and passing the tiles on. */
#include "cpu/epilogue.h"

#include "ir/rewrite.h"
#include "passes/passes.h"

static const char *infer_fused_product(const ir_op *op, ir_type *results) {
    return tpk_op_fused.infer(op, results);
}

const ir_op_def tpk_op_fused_product = {.name = "fused_product", .infer = infer_fused_product};

/* The operand that the fused op can make for itself, or -1. */
static int find_product(const ir_rewriter *rewriter, const ir_op *fused) {
    const ir_value *result = &fused->results[0];
    for (int i = fused->operand_count - 1; i >= 0; i--) {
        const ir_value *product = fused->operands[i];
        if (tpk_makes_tiles(product->op->def) && rewriter->uses[product->id].only_user == fused &&
            product->scope == result->scope && tpk_type_same_shape(&product->type, &result->type))
            return i;
    }
    return -1;
}

static ir_value *pass_in(const ir_rewriter *rewriter, ir_graph *body, const ir_value *value,
                         ir_value **operands) {
    operands[body->parameter_count] = tpk_ir_mapped(rewriter, value);
    return tpk_ir_parameter(body, NULL, value->type, value->scope);
}

static bool fuse_product(ir_rewriter *rewriter, const ir_op *op) {
    const int chosen = op->def == &tpk_op_fused ? find_product(rewriter, op) : -1;
    if (chosen < 0)
        return false;
    ir_module *module = op->graph->module;
    const ir_op *product = op->operands[chosen]->op;
    ir_graph *body = tpk_ir_graph_new(module);
    ir_value **operands = tpk_ir_value_list(module, op->operand_count + product->operand_count);
    ir_value **factors = tpk_ir_value_list(module, product->operand_count);
    ir_value **arguments = tpk_ir_value_list(module, op->operand_count);
    ir_value **results = tpk_ir_value_list(module, op->result_count);
    if (!operands || !factors || !arguments || !results)
        return false;
    for (int i = 0; i < product->operand_count; i++)
        factors[i] = pass_in(rewriter, body, product->operands[i], operands);
    arguments[chosen] = tpk_ir_apply(product->def, &product->attributes, factors, product->operand_count);
    for (int i = 0; i < op->operand_count; i++)
        if (i != chosen)
            arguments[i] = pass_in(rewriter, body, op->operands[i], operands);
    tpk_ir_inline(body, op->attributes.body, arguments, results);
    for (int i = 0; i < op->result_count; i++)
        tpk_ir_output(body, results[i], UPDATES_NOTHING);
    const ir_op *joined = tpk_ir_emit(rewriter->target, &tpk_op_fused_product, &(ir_attributes){.body = body},
                                      operands, body->parameter_count, op->result_count);
    tpk_ir_replace_all(rewriter, op, joined);
    return true;
}

const ir_graph *tpk_fuse_products(const ir_graph *graph) {
    return tpk_ir_rewrite(tpk_ir_rewrite(graph, fuse_product, NULL), NULL, NULL);
}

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
